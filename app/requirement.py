"""A requirement such as `recall.low >= 90%`: how it is written, and whether a figure meets it."""

import difflib
import operator
import re
from dataclasses import dataclass
from fractions import Fraction

from .options import OptionSet, option
from .rules import Text, Unfit
from .stats.areas import AREAS
from .stats.estimate import Number, as_typed
from .stats.measure import Measure
from .stats.metrics import METRICS
from .text import quoted

PSI = "stability.psi"
CORRECTED = "corrected.prevalence"
GROUP = "group"
DIFFERENCE = "difference"
MEASURES: dict[str, Measure] = {
    **METRICS,
    **AREAS,
    PSI: Measure(key=PSI, name="Population stability index", short="PSI", formula="", meaning="", scale="number"),
    CORRECTED: Measure(key=CORRECTED, name="Corrected prevalence", short="", formula="", meaning=""),
}
COMPARISONS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
DIFFERENCES_WITH_LIMITS = ("recall", "specificity", "fnr", "fpr", "roc_auc", "average_precision_step")

_OTHER_NAMES = {
    "sensitivity": "recall",
    "tpr": "recall",
    "tnr": "specificity",
    "ppv": "precision",
    "auc": "roc_auc",
    "psi": PSI,
    "corrected_prevalence": CORRECTED,
}
_UNBOUNDED = ("lr_positive", "lr_negative", "dor")
_SIGNED = ("mcc", "youden_j", "kappa", "gini", "partial_auc_standardized")
_NEVER_WITH_LIMITS = ("average_precision", "pr_auc", "ks", "partial_auc", "partial_auc_standardized", PSI)
_PLAIN_SIGNS = str.maketrans({"≥": ">=", "≤": "<=", "−": "-"})
_SHAPE = re.compile(r"\s*([\w.]+)\s*(>=|<=|>|<)\s*([^<>=\s][^<>=]*)")
_DECIMAL = re.compile(r"[+-]?([0-9]{1,20}\.?[0-9]{0,30}|\.[0-9]{1,30})(e[+-]?[0-9]{1,2})?")
_RATIO = re.compile(r"[+-]?[0-9]{1,20}/[1-9][0-9]{0,19}")
FLOAT_NOISE = 4e-15  # as in 0.9 − 0.91, which is not quite −0.01 in floats


class UnfitRequirement(Unfit):
    """Its `advice` makes sense alone, for someone who picked from menus and never saw the text."""

    def __init__(self, text: str, advice: str) -> None:
        super().__init__(f"{quoted(text)} cannot be used. {advice}")
        self.advice = advice


@dataclass(frozen=True)
class Requirement:
    text: str  # as it was written
    whose: str  # GROUP, DIFFERENCE, or empty for the first test on all the rows that are judged
    key: str  # among MEASURES
    end: str  # "low", "high", or empty for the estimate itself
    comparison: str
    number: str  # as it was written
    bound: Fraction

    @classmethod
    def of(cls, text: str) -> "Requirement":
        """Raises `Unfit` if the text is not one."""
        parts = _SHAPE.fullmatch(text.lower().translate(_PLAIN_SIGNS))
        if not parts:
            raise Unfit(
                f"must be a measure, one of >=, >, <= and <, and a number, as in “recall.low >= 90%”, not"
                f" {quoted(text)}. In a shell, put it in quotes."
            )
        path, comparison, number = parts.groups()
        number = number.strip()
        try:
            requirement = cls(text, *_parts_of(path), comparison, number, _read_number(number))
            requirement._check_measure()
            requirement._check_bound()
        except Unfit as error:
            raise UnfitRequirement(text, str(error)) from None
        return requirement

    @property
    def is_minimum(self) -> bool:
        return self.comparison.startswith(">")

    def is_met_by(self, figure: Number | None) -> bool:
        if figure is None:
            return False
        exact = as_typed(figure)
        if isinstance(figure, float) and not self.end and abs(exact - self.bound) < FLOAT_NOISE:
            exact = self.bound
        return bool(COMPARISONS[self.comparison](exact, self.bound))

    def _check_measure(self) -> None:
        name = MEASURES[self.key].name
        if self.whose == DIFFERENCE and self.key in (PSI, CORRECTED, "prevalence"):
            raise Unfit(f"{name} is not compared between tests.")
        if self.whose == GROUP and self.key in (PSI, "partial_auc", "partial_auc_standardized"):
            raise Unfit(f"{name} is not worked out for each group.")
        if self.end and self.key in _NEVER_WITH_LIMITS:
            raise Unfit(f"{name} has no confidence limits, so ask it of the estimate.")
        if self.end and self.whose == DIFFERENCE and self.key not in DIFFERENCES_WITH_LIMITS:
            raise Unfit(
                "A difference has confidence limits only in recall, specificity, their complements, the ROC AUC and"
                " step average precision."
            )

    def _check_bound(self) -> None:
        """Refuses a number that would make the outcome certain, as a percentage without its sign would."""
        may_be_negative = self.whose == DIFFERENCE or self.key in _SIGNED
        if self.bound < 0 and not may_be_negative:
            raise Unfit("That measure is never negative.")
        if self.key in _UNBOUNDED:
            return
        is_bare = "%" not in self.number and "/" not in self.number
        is_at_the_easy_end = self.bound == (-1 if self.is_minimum else 1)
        if is_bare and (1 < abs(self.bound) <= 100 or is_at_the_easy_end):
            raise Unfit(f"A number without a % sign is a share of 1. Write {self.number}% if that is what you mean.")
        if abs(self.bound) > 1:
            raise Unfit(f"The number must be from {'−1' if may_be_negative else '0'} to 1, or a percentage.")


def _parts_of(path: str) -> tuple[str, str, str]:
    """Whose figure, its key and its end, from a path such as group.recall.low."""
    names = path.split(".")
    whose = names.pop(0) if len(names) > 1 and names[0] in (GROUP, DIFFERENCE) else ""
    end = names.pop() if len(names) > 1 and names[-1] in ("low", "high") else ""
    name = ".".join(names)
    key = _OTHER_NAMES.get(name, name)
    if key not in MEASURES:
        raise Unfit(f"There is no measure {quoted(name)}. {_suggestion(path)}")
    return whose, key, end


def _suggestion(path: str) -> str:
    paths = [
        start + name + end
        for name in (*MEASURES, *_OTHER_NAMES)
        for start in ("", f"{GROUP}.", f"{DIFFERENCE}.")
        for end in ("", ".low", ".high")
    ]
    if close := difflib.get_close_matches(path, paths, 1):
        return f"Did you mean {quoted(close)}?"
    return "Use a key of the metrics, such as recall, precision or roc_auc."


def _read_number(text: str) -> Fraction:
    if _RATIO.fullmatch(text):
        return Fraction(text)
    digits = text.removesuffix("%").rstrip()
    if not _DECIMAL.fullmatch(digits):
        raise Unfit(f"Write the number as 90%, 0.9 or 9/10, not {quoted(text)}.")
    return Fraction(digits) / 100 if text.endswith("%") else Fraction(digits)


class RequirementText(Text):
    """Its value stays the text, so that it can be saved and copied as it was written."""

    placeholder = "REQUIREMENT"

    def accept(self, given: object) -> str:
        return Requirement.of(super().accept(given)).text


@dataclass(frozen=True)
class Required(OptionSet):
    require: tuple[str, ...] = option(
        "Requirement", RequirementText(), 'Such as "recall.low >= 90%". The report says whether it is met.', ()
    )

    @property
    def requirements(self) -> list[Requirement]:
        return [Requirement.of(text) for text in self.require]
