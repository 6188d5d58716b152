"""What the Check your data screen offers and shows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from werkzeug.datastructures import MultiDict

from ..analysis import Analysis
from ..cases import LabelCount, sheets_of
from ..errors import Given, Problem, likely_options
from ..reading.options import LABEL_LISTS, NONE, SEPARATORS
from ..reading.proposal.propose import Heading, Proposal
from ..reading.proposal.roles import ROLES
from .fitting import PREDICTION_LISTS

LOWER = "score_column lower"
ROLE_TITLES = {
    "": "Not used",
    "label_column": "True label",
    "score_column": "Score",
    LOWER: "Score, lower is positive",
    "prediction_column": "Yes/no prediction",
    "group_column": "Group",
    "split_column": "Derivation or validation",
    "cluster_column": "Subject",
    "weight_column": "Sampling weight",
    "count_column": "Count of cases",
    "score_is_confidence_in": "Class that the score is confident in",
    "positives_column": "Positives' scores",
    "negatives_column": "Negatives' scores",
}
# The screen has a table of sides for each of these two kinds of value.
LISTS = {"label": LABEL_LISTS, "prediction": PREDICTION_LISTS}
_NEED_NUMBERS = ("weight_column", "count_column", "positives_column", "negatives_column")


@dataclass
class CheckScreen:
    """The screen for one proposal. Given what its form sent, it shows that instead, with `errors` by field."""

    proposal: Proposal
    analysis: Analysis
    sent: MultiDict[str, str] = field(default_factory=MultiDict)
    errors: dict[str, str] = field(default_factory=dict)

    # The doubts

    @property
    def questions(self) -> list[tuple[str, Problem]]:
        """The doubts that have radio buttons of their own, by their field's name."""
        in_tables = [doubt for kind in LISTS for doubt in self.doubts_about(kind)]
        return [(f"doubt-{place}", doubt) for place, doubt in enumerate(self.proposal.doubts) if doubt not in in_tables]

    def doubts_about(self, kind: str) -> list[Problem]:
        """Those that the table of labels, or of predictions, answers."""
        if not self.values(kind):
            return []
        return [doubt for doubt in self.proposal.doubts if doubt.field in LISTS[kind].values()]

    def answer(self, name: str, doubt: Problem) -> int | None:
        """The place of the answer that is ticked."""
        likely = doubt.answers.index(doubt.likely) if doubt.likely else None
        place = self.sent.get(name, likely, type=int)
        return place if place in range(len(doubt.answers)) else None

    # The sides

    def values(self, kind: str) -> Sequence[LabelCount]:
        return self.proposal.labels if kind == "label" else self.proposal.predictions

    def side(self, kind: str, place: int) -> str:
        """Blank where the data give no evidence."""
        value = self.values(kind)[place]
        waits_for_labels = kind == "prediction" and self.positive_label_is_open and value.side != "left out"
        proposed = "" if waits_for_labels or value.label in self._in_doubt[kind] else value.side
        return self.sent.get(f"{kind}-{place}", proposed)

    @property
    def positive_label_is_open(self) -> bool:
        return any(doubt.field == "positive" and not doubt.likely for doubt in self.proposal.doubts)

    @cached_property
    def _in_doubt(self) -> dict[str, set[str]]:
        """For each table, the values that a doubt with no likely answer is about."""
        found: dict[str, set[str]] = {}
        for kind, lists in LISTS.items():
            found[kind] = set()
            for doubt in self.doubts_about(kind):
                if doubt.likely:
                    continue
                # Any answer to “which is positive?” is a candidate. Other doubts name their values in the first.
                answers = doubt.answers if doubt.field == lists["positive"] else doubt.answers[:1]
                named = {text for answer in answers for texts in answer.options.values() for text in texts}
                if doubt.field != lists["positive"]:
                    named -= {text for name in lists.values() for text in self.analysis.value(name)}
                found[kind] |= named
        return found

    # The roles

    def role(self, place: int) -> str:
        return self.sent.get(f"role-{place}", self.first_roles.get(place, ""))

    @cached_property
    def first_roles(self) -> dict[int, str]:
        """The roles that the screen opens with, by the column's place."""
        return self.roles_after(likely_options(self.proposal.doubts))

    def roles_after(self, answers: Given) -> dict[int, str]:
        """The proposed roles, with some answers applied."""
        unanswered = {role: references for role, references in self.proposal.roles.items() if role not in answers}
        return self.roles_set_by(unanswered) | self.roles_set_by(answers)

    def roles_set_by(self, options: Given) -> dict[int, str]:
        """What some options would put in the menus. A score has the direction that was chosen for it."""
        places = {column.reference: place for place, column in enumerate(self.proposal.columns)}
        roles = {}
        for role, references in options.items():
            for reference in references:
                if role in ROLES and reference in places:
                    is_lower = role == "score_column" and self.analysis.value("direction", reference) == "lower"
                    roles[places[reference]] = LOWER if is_lower else role
        return roles

    def role_titles(self, column: Heading) -> dict[str, str]:
        """Those that the column could have."""
        could_be_numbers = column.is_numeric or column.role in ("score_column", *_NEED_NUMBERS) or not any(column.cells)
        return {role: title for role, title in ROLE_TITLES.items() if could_be_numbers or role not in _NEED_NUMBERS}

    @property
    def layout(self) -> dict[str, list[str]]:
        """As the screen's controls give it. It is blank where the files differ."""
        proposal = self.proposal
        separator = next((word for word, mark in SEPARATORS.items() if mark == proposal.separator), "")
        has_no_header = all(column.reference.isdigit() for column in proposal.own_columns)
        header = proposal.header_line or (NONE if has_no_header else "")
        encodings = {part.encoding for part in proposal.parts if part.encoding}
        return {
            "sheet": sheets_of(proposal.parts),
            "header": [str(header)],
            "separator": [separator],
            "encoding": [encodings.pop() if len(encodings) == 1 else ""],
        }
