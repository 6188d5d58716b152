"""The Check your data screen: what it offers, and the reading that its form asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from werkzeug.datastructures import MultiDict

from ..cases import LabelCount
from ..errors import Given, Problem, likely_options
from ..reading.options import MOST_SCORES, NONE, SEPARATORS
from ..reading.proposal.propose import Heading, Proposal
from ..reading.proposal.roles import OPTIONAL_ROLES, ROLES
from ..text import quoted
from .forms import Texts

LOWER = "score_column lower"
ROLE_TITLES = {
    "": "Not used",
    "label_column": "True label",
    "score_column": "Score",
    LOWER: "Score, lower is positive",
    "prediction_column": "Yes/no prediction",
    "group_column": "Group",
    "cluster_column": "Subject",
    "weight_column": "Sampling weight",
    "count_column": "Count of cases",
    "score_is_confidence_in": "Class that the score is confident in",
    "positives_column": "Positives' scores",
    "negatives_column": "Negatives' scores",
}
_SEVERAL = ("", "score_column", LOWER, "prediction_column")
# The options that give each side, for labels and for predictions.
_SIDES = {
    "label": {"positive": "positive", "left out": "ignore_label"},
    "prediction": {"positive": "predicted_positive", "negative": "predicted_negative", "left out": "ignore_prediction"},
}
_LAYOUT = ("sheet", "header", "separator")
_WAIVERS = (
    "exact_labels",
    "skip_bad_rows",
    "beyond_limit",
    "decimal_mark",
)  # answers that hold only for the columns asked about


@dataclass
class Check:
    """The screen for one proposal. Given what its form sent, it shows that instead, with `errors` by field."""

    proposal: Proposal
    reading: Texts
    directions: Sequence[str]
    sent: MultiDict[str, str] = field(default_factory=MultiDict)
    errors: dict[str, str] = field(default_factory=dict)

    @property
    def questions(self) -> list[tuple[str, Problem]]:
        """The doubts that have radio buttons of their own, by their field's name."""
        return [(f"doubt-{place}", one) for place, one in enumerate(self.proposal.doubts) if not self._kind_of(one)]

    def doubts_about(self, kind: str) -> list[Problem]:
        """Those that the table of labels, or of predictions, answers."""
        return [doubt for doubt in self.proposal.doubts if self._kind_of(doubt) == kind]

    def _kind_of(self, doubt: Problem) -> str | None:
        return next(
            (kind for kind, options in _SIDES.items() if doubt.field in options.values() and self.values(kind)), None
        )

    def values(self, kind: str) -> Sequence[LabelCount]:
        return self.proposal.labels if kind == "label" else self.proposal.predictions

    def side(self, kind: str, place: int) -> str:
        """Blank where the data give no evidence."""
        value = self.values(kind)[place]
        open_ = [doubt for doubt in self.doubts_about(kind) if not doubt.likely]
        is_open = any(
            value.label in texts
            for doubt in open_
            for answer in doubt.answers[: None if "positive" in doubt.field else 1]
            for texts in answer.options.values()
        )
        is_waiting = kind == "prediction" and self.side_of_labels_is_open and value.side != "left out"
        return self.sent.get(f"{kind}-{place}", "" if is_open or is_waiting else value.side)

    @property
    def side_of_labels_is_open(self) -> bool:
        return any(doubt.field == "positive" and not doubt.likely for doubt in self.proposal.doubts)

    def answer(self, name: str, doubt: Problem) -> int | None:
        usual = doubt.answers.index(doubt.likely) if doubt.likely else None
        return place if (place := self.sent.get(name, usual, type=int)) in range(len(doubt.answers)) else None

    def roles_set_by(self, options: Given) -> dict[int, str]:
        places = {column.reference: place for place, column in enumerate(self.proposal.columns)}
        return {
            places[text]: role for role, texts in options.items() if role in ROLES for text in texts if text in places
        }

    def _roles(self, answers: Given) -> dict[int, str]:
        """As proposed, with some answers applied."""
        taken = {role: texts for role, texts in self.proposal.roles.items() if role not in answers}
        tests = [*self.proposal.roles["score_column"]]
        lower = {text for place, text in enumerate(tests) if self.directions[place % len(self.directions)] == "lower"}
        is_all_lower = set(self.directions) == {"lower"}
        roles = self.roles_set_by(taken) | self.roles_set_by(answers)
        columns = self.proposal.columns
        return {
            place: LOWER if role == "score_column" and (is_all_lower or columns[place].reference in lower) else role
            for place, role in roles.items()
        }

    @cached_property
    def _shown(self) -> dict[int, str]:
        """The roles that the screen opens with."""
        return self._roles(likely_options(self.proposal.doubts))

    def role(self, place: int) -> str:
        return self.sent.get(f"role-{place}", self._shown.get(place, ""))

    def role_titles(self, column: Heading) -> dict[str, str]:
        """Those that the column could have."""
        of_numbers = ("score_column", LOWER, "weight_column", "count_column", "positives_column", "negatives_column")
        return {
            role: title
            for role, title in ROLE_TITLES.items()
            if column.is_numeric or column.role in of_numbers or not any(column.cells) or role not in of_numbers[2:]
        }

    def layout(self, name: str) -> str:
        proposal = self.proposal
        separator = next((word for word, mark in SEPARATORS.items() if mark == proposal.separator), "")
        return {"sheet": proposal.sheet or "", "header": str(proposal.header_line or NONE), "separator": separator}[
            name
        ]

    def answered(self) -> tuple[Texts, list[str]]:
        """The reading and the directions that the form asks for. See `errors` before using them."""
        if changed := {
            name: [text] for name in _LAYOUT if (text := self.sent.get(name, "").strip()) and text != self.layout(name)
        }:
            kept = () if "sheet" in changed else _LAYOUT
            return Texts({name: texts for name, texts in self.reading.items() if name in kept} | changed), []
        answers: dict[str, tuple[str, ...]] = {}
        for name, doubt in self.questions:
            if (place := self.answer(name, doubt)) is not None:
                answers |= {
                    option: (*answers.get(option, ()), *texts) if option == "where" else texts
                    for option, texts in doubt.answers[place].options.items()
                }
        shown, roles = self._shown, self._roles(answers)
        # A role that the user changed overrules an answer. The script puts each answer in the menus, so there all do.
        for place in range(len(self.proposal.columns)):
            is_stated = (role := self.role(place)) != shown.get(place, "") or "menus_rule" in self.sent
            if is_stated and role in ROLE_TITLES:
                roles[place] = role
        roles = self._in_order({place: role for place, role in roles.items() if role})
        taken = {
            name: [self.proposal.columns[place].reference for place, role in roles.items() if role.split()[0] == name]
            for name in ROLES
        }
        self._check(roles, taken)
        reading = Texts({name: texts for name, texts in self.reading.items() if name not in ROLES})
        if self._replaces_columns(taken):
            reading = Texts({name: texts for name, texts in reading.items() if name not in _WAIVERS})
        reading |= {"where": self.sent.getlist("where")} | {
            name: list(texts) or ["yes"] for name, texts in answers.items() if name not in ROLES
        }
        was_offered = {
            role
            for role in OPTIONAL_ROLES
            if self.proposal.roles[role] or role in self.reading or role in answers or role in shown.values()
        }
        reading |= {role: texts or [NONE] for role, texts in taken.items() if texts or role in was_offered}
        self._add_sides(reading, taken)
        directions = [
            "lower" if role == LOWER else "higher" for role in roles.values() if role in (LOWER, "score_column")
        ]
        return Texts({name: texts for name, texts in reading.items() if texts}), directions + ["higher"] * len(
            taken["prediction_column"]
        )

    def _replaces_columns(self, taken: dict[str, list[str]]) -> bool:
        """Whether the label, scores or predictions are others than those that the doubts were about."""
        return any(taken[role] != list(self.proposal.roles[role]) != [] for role in ROLES[:3])

    def _in_order(self, roles: dict[int, str]) -> dict[int, str]:
        """Scores that were in use keep their order, and new ones follow."""
        before = list(self.roles_set_by(self.proposal.roles))
        return dict(
            sorted(
                roles.items(), key=lambda item: (before.index(item[0]) if item[0] in before else len(before), item[0])
            )
        )

    def _check(self, roles: dict[int, str], taken: dict[str, list[str]]) -> None:
        tests, classes = (
            taken["score_column"] + taken["prediction_column"],
            taken["positives_column"] + taken["negatives_column"],
        )
        for name, doubt in self.questions:
            is_settled = (
                taken.get(doubt.field)
                or (doubt.field in ROLES[1:3] and tests)
                or (doubt.field == "positives_column" and taken["label_column"])
            )
            is_moot = doubt.field not in ROLES and self._replaces_columns(taken)
            if doubt.answers and self.answer(name, doubt) is None and not (is_settled or is_moot):
                self.errors[name] = "Choose an answer."
        for place, role in roles.items():
            if role not in _SEVERAL and len(taken[role]) > 1:
                self.errors[f"role-{place}"] = f"Only one column can be {quoted(ROLE_TITLES[role])}."
        if len(tests) > MOST_SCORES:
            self.errors["columns"] = f"Choose at most {MOST_SCORES} scores and predictions."
        elif classes and (len(classes) != 2 or tests or taken["label_column"]):
            self.errors["columns"] = (
                "Choose the positives' scores and the negatives' scores, or else a true label and a score."
            )
        elif not (classes or self.errors) and not (
            taken["label_column"] and (tests or not self.proposal.roles["label_column"])
        ):
            self.errors["columns"] = "Choose one column as the true label, and at least one as a score or a prediction."

    def _add_sides(self, reading: Texts, taken: dict[str, list[str]]) -> None:
        """Sides hold only for the columns whose values were shown."""
        same = {role: taken[role] == list(self.proposal.roles[role]) for role in ROLES}
        holds = {
            "label": same["label_column"],
            "prediction": same["label_column"] and same["prediction_column"] and same["score_is_confidence_in"],
        }
        for kind, options in _SIDES.items():
            values = self.values(kind)
            if values or (not holds[kind] and self.proposal.roles["label_column"]):
                reading |= {option: [] for option in options.values()}
            if not (values and holds[kind]):
                continue
            sides = [self.side(kind, place) for place in range(len(values))]
            sides = self._following_labels(sides) if kind == "prediction" else sides
            if kind == "prediction" and not all(sides) and self.side_of_labels_is_open:
                continue  # they follow the labels, or are asked about next
            if kind == "label" and "positive" not in sides and (len(values) > 1 or not sides[0]):
                self.errors[kind] = "Choose at least one positive label."
            elif kind == "prediction" and sides.count("") > ("positive" in sides and "negative" not in sides):
                self.errors[kind] = "Choose how each prediction counts."
            for side, option in options.items():
                reading[option] = [
                    one.label for one, own in zip(values, sides, strict=True) if (own or "negative") == side
                ]
            if kind == "label":
                reading["exact_labels"] = ["yes"]
                reading["positive"] = reading["positive"] or ["(no label)"]

    def _following_labels(self, sides: list[str]) -> list[str]:
        """A prediction in a label's own words changes sides with that label, unless the user has moved it."""
        moved = {
            (one.label.casefold(), one.side): self.side("label", place)
            for place, one in enumerate(self.proposal.labels)
        }
        return [
            moved.get((one.label.casefold(), side)) or side if side == one.side else side
            for one, side in zip(self.proposal.predictions, sides, strict=True)
        ]
