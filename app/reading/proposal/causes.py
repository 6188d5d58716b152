"""Why a row is left out, and the words for it."""

from dataclasses import dataclass

from ...cases import OmissionKind
from ...text import quoted
from .columns import DataColumn

_REASONS = {
    OmissionKind.CLOSING: "a closing total or note",
    OmissionKind.HIDDEN: "hidden in the workbook",
    OmissionKind.NOT_KEPT: "not among the rows to keep",
    OmissionKind.RAGGED: "the fields do not make a whole row or record",
    OmissionKind.UNREADABLE_SCORE: "the score is not a finite number",
    OmissionKind.UNREADABLE_COUNT: "the count is not a whole number from 0 to 10^15",
    OmissionKind.UNREADABLE_WEIGHT: "the weight is not a number of 0 or more",
    OmissionKind.MISSING_LABEL: "missing label",
    OmissionKind.MISSING_SCORE: "missing score",
    OmissionKind.MISSING_PREDICTION: "missing prediction",
    OmissionKind.MISSING_COUNT: "missing count",
    OmissionKind.MISSING_WEIGHT: "missing weight",
    OmissionKind.MISSING_SPLIT: "in neither the derivation nor the validation",
    OmissionKind.ZERO_WEIGHT: "a weight of 0",
    OmissionKind.IGNORED_LABEL: "label left out on request",
}
_FAULTS = (
    OmissionKind.RAGGED,
    OmissionKind.UNREADABLE_SCORE,
    OmissionKind.UNREADABLE_COUNT,
    OmissionKind.UNREADABLE_WEIGHT,
)
_NOT_OF_ANY_GROUP = (OmissionKind.CLOSING, OmissionKind.NOT_KEPT, OmissionKind.HIDDEN)


@dataclass(frozen=True)
class Cause:
    kind: OmissionKind
    column: DataColumn | None = None
    prediction: str = ""  # the result, such as “Indeterminate”, where one is left out

    @property
    def is_fault(self) -> bool:
        """Whether the rows cannot be read. Such rows are left out only on request."""
        return self.kind in _FAULTS

    @property
    def is_of_a_group(self) -> bool:
        """Whether the rows count among those that their group has lost."""
        return self.kind not in _NOT_OF_ANY_GROUP

    @property
    def reason(self) -> str:
        if self.kind is OmissionKind.IGNORED_PREDICTION:
            return f"prediction of {quoted(self.prediction)}"
        return _REASONS[self.kind]
