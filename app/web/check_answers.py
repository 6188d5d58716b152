"""The analysis that the Check your data form asks for. What is wrong with the form goes into the screen's `errors`."""

from ..analysis import TEST_ROLES, Analysis
from ..errors import Given
from ..reading.options import MOST_SCORES, NONE
from ..reading.proposal.roles import OPTIONAL_ROLES, ROLES
from ..text import quoted
from .check_screen import LISTS, LOWER, ROLE_TITLES, CheckScreen
from .fitting import WAIVERS

_FOR_SEVERAL_COLUMNS = ("score_column", LOWER, "prediction_column", "group_column")


def changed_layout(screen: CheckScreen) -> dict[str, list[str] | None]:
    """The layout options that the form changes. Another sheet has its own header."""
    changed: dict[str, list[str] | None] = {}
    for name, shown in screen.layout.items():
        sent = [text.strip() for text in screen.sent.getlist(name) if text.strip()]
        if sent and set(sent) != {text.strip() for text in shown}:
            changed[name] = sent
    return {"header": None} | changed if "sheet" in changed else changed


class CheckAnswers:
    def __init__(self, screen: CheckScreen, was_checked: bool) -> None:
        self._screen = screen
        self._proposal = screen.proposal
        self._was_checked = was_checked
        self._answers = self._ticked_answers()
        self._roles = self._chosen_roles()
        self._columns = {role: self._references_of(role) for role in ROLES}

    @property
    def has_unseen_values(self) -> bool:
        """Whether the label, or every prediction, is now another column than the one whose values were shown."""
        earlier_predictions = set(self._proposal.roles["prediction_column"])
        predictions = set(self._columns["prediction_column"])
        has_other_predictions = earlier_predictions and predictions and not earlier_predictions & predictions
        return self._has_other_label() or bool(has_other_predictions)

    def _has_other_label(self) -> bool:
        return bool(self._proposal.roles["label_column"]) and not self._is_unchanged("label_column")

    def analysis(self) -> Analysis:
        self._check_questions()
        self._check_roles()
        analysis = self._screen.analysis
        if self._replaces_columns():
            analysis = analysis.changing(**dict.fromkeys(WAIVERS))
        analysis = analysis.changing(where=self._screen.sent.getlist("where"))
        others = {name: texts or "yes" for name, texts in self._answers.items() if name not in ROLES}
        analysis = self._with_roles(analysis.changing(**others))
        return self._with_prediction_sides(self._with_label_sides(analysis))

    def _ticked_answers(self) -> Given:
        options: dict[str, tuple[str, ...]] = {}
        for name, doubt in self._screen.questions:
            place = self._screen.answer(name, doubt)
            if place is None:
                continue
            for option, texts in doubt.answers[place].options.items():
                earlier = options.get(option, ()) if option == "where" else ()
                options[option] = (*earlier, *texts)
        return options

    def _chosen_roles(self) -> dict[int, str]:
        """By the column's place. Those that were in use keep their order, and new ones follow."""
        screen = self._screen
        roles = screen.roles_after(self._answers)
        for place in range(len(self._proposal.columns)):
            role = screen.role(place)
            # A menu that the user changed overrules an answer. With script, which puts answers in the menus, all do.
            is_stated = role != screen.first_roles.get(place, "") or "menus_rule" in screen.sent
            if is_stated and role in ROLE_TITLES:
                roles[place] = role
        order = [*screen.roles_set_by(self._proposal.roles), *sorted(roles)]
        return {place: roles[place] for place in order if roles.get(place)}

    def _references_of(self, role: str) -> list[str]:
        menu_values = (role, LOWER) if role == "score_column" else (role,)
        return [self._proposal.columns[place].reference for place, own in self._roles.items() if own in menu_values]

    def _is_unchanged(self, role: str) -> bool:
        return self._columns[role] == list(self._proposal.roles[role])

    def _replaces_columns(self) -> bool:
        """Whether the label, scores or predictions are others than those that the doubts were about."""
        return any(
            self._proposal.roles[role] and not self._is_unchanged(role) for role in ("label_column", *TEST_ROLES)
        )

    def _check_questions(self) -> None:
        has_tests = any(self._columns[role] for role in TEST_ROLES)
        for name, doubt in self._screen.questions:
            if doubt.field in TEST_ROLES:
                is_settled = has_tests
            elif doubt.field == "positives_column":
                is_settled = bool(self._columns["positives_column"] or self._columns["label_column"])
            elif doubt.field in ROLES:
                is_settled = bool(self._columns[doubt.field])
            else:
                is_settled = self._replaces_columns()
            if doubt.answers and self._screen.answer(name, doubt) is None and not is_settled:
                self._screen.errors[name] = "Choose an answer."

    def _check_roles(self) -> None:
        errors = self._screen.errors
        for place, role in self._roles.items():
            if role not in _FOR_SEVERAL_COLUMNS and len(self._columns[role]) > 1:
                errors[f"role-{place}"] = f"Only one column can be {quoted(ROLE_TITLES[role])}."
        label = self._columns["label_column"]
        tests = self._columns["score_column"] + self._columns["prediction_column"]
        classes = self._columns["positives_column"] + self._columns["negatives_column"]
        # With a label newly chosen, the tests may still be proposed.
        is_complete = label and (tests or not self._proposal.roles["label_column"])
        if len(tests) > MOST_SCORES:
            errors["columns"] = f"Choose at most {MOST_SCORES} scores and predictions."
        elif classes and (len(classes) != 2 or tests or label):
            errors["columns"] = (
                "Choose the positives' scores and the negatives' scores, or else a true label and a score."
            )
        elif not (classes or errors or is_complete):
            errors["columns"] = "Choose one column as the true label, and at least one as a score or a prediction."

    def _with_roles(self, analysis: Analysis) -> Analysis:
        """An optional role that was offered and not taken is stated as “none”, so that it is not asked about again."""
        offered = {*self._answers, *self._screen.first_roles.values(), *analysis.entries}
        for role, references in self._columns.items():
            is_declined = role in OPTIONAL_ROLES and (role in offered or self._proposal.roles[role])
            analysis = analysis.changing(**{role: references or (NONE if is_declined else None)})
        if not self._columns["score_column"]:
            return analysis
        lower = [self._proposal.columns[place].reference for place, role in self._roles.items() if role == LOWER]
        return analysis.changing(direction=dict.fromkeys(lower, "lower"))

    def _with_label_sides(self, analysis: Analysis) -> Analysis:
        labels = self._proposal.labels
        if self._has_other_label():
            return analysis.changing(**dict.fromkeys(LISTS["label"].values()))
        if not labels:
            return analysis
        sides = [self._screen.side("label", place) for place in range(len(labels))]
        if "positive" not in sides and (len(labels) > 1 or not sides[0]):
            self._screen.errors["label"] = "Choose at least one positive label."
        elif "" in sides and not self._screen.positive_label_is_open:
            self._screen.errors["label"] = "Choose how each label counts."
        return self._with_lists(analysis.changing(exact_labels=None), "label", sides)

    def _with_prediction_sides(self, analysis: Analysis) -> Analysis:
        predictions = self._proposal.predictions
        cleared = analysis.changing(**dict.fromkeys(LISTS["prediction"].values()))
        if self.has_unseen_values or (predictions and not self._is_unchanged("score_is_confidence_in")):
            return cleared
        if not predictions:
            return analysis
        if not (self._columns["prediction_column"] or self._columns["score_is_confidence_in"]):
            return cleared
        sides = self._prediction_sides()
        if not all(sides) and self._screen.positive_label_is_open:
            return cleared  # they follow the labels, or are asked about next
        may_be_blank = 1 if "positive" in sides and "negative" not in sides else 0  # the one left is then negative
        if sides.count("") > may_be_blank:
            self._screen.errors["prediction"] = "Choose how each prediction counts."
        return self._with_lists(analysis, "prediction", sides)

    def _prediction_sides(self) -> list[str]:
        """A prediction in a label's own words changes sides with that label, unless the user has moved it."""
        sides = []
        for place, prediction in enumerate(self._proposal.predictions):
            side = self._screen.side("prediction", place)
            twins = [
                (label.label != prediction.label, label_place)
                for label_place, label in enumerate(self._proposal.labels)
                if label.label.casefold() == prediction.label.casefold() and label.side == prediction.side
            ]
            if twins and side == prediction.side:
                _, closest = min(twins)  # the one in the same case, if there is one
                side = self._screen.side("label", closest) or side
            sides.append(side)
        return sides

    def _with_lists(self, analysis: Analysis, kind: str, sides: list[str]) -> Analysis:
        """Confirming confirms only the values that were shown, beside those that were confirmed before."""
        shown = [value.label for value in self._screen.values(kind)]
        for side, name in LISTS[kind].items():
            earlier = [text for text in analysis.value(name) if text not in shown and self._was_checked]
            chosen = [text for text, own in zip(shown, sides, strict=True) if (own or "negative") == side]
            analysis = analysis.changing(**{name: [*chosen, *earlier]})
        return analysis
