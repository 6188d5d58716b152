"""The measures in which tests and groups are compared, and a difference in one as JSON and as words."""

from ..render.json_values import Json, of_interval
from ..render.prose import Prose
from ..render.style import Kind, Style
from ..stats.differences import Difference

NAMES = {
    "recall": "recall",
    "specificity": "specificity",
    "roc_auc": "ROC AUC",
    "average_precision_step": "average precision",
}
KINDS: dict[str, Kind] = {"recall": "rate", "specificity": "rate", "roc_auc": "area", "average_precision_step": "area"}


def difference_json(difference: Difference) -> Json:
    figures = {name: value for name, value in vars(difference).items() if name != "interval"}
    return figures | of_interval(difference.interval)


def say_difference(prose: Prose, key: str, name: str, difference: Difference, whose: str = "the difference") -> str:
    """As in “5.0 percentage points (95% CI 1.0–9.0; p = 0.010) in recall”."""
    unit = " percentage points" if KINDS[key] == "rate" else ""
    said = prose.figure(f"{whose} in {name}", difference.estimate, KINDS[key], unit)
    if difference.p is not None:
        said = f"{said.removesuffix(')')}; {p_in_words(difference, prose.style)})"
    elif difference.difference is not None:
        said += " (not tested)"
    return f"{said} in {name}"


def p_in_words(difference: Difference, style: Style) -> str:
    """Its p, and its adjusted p where that differs."""
    said = _p_statement("p", difference.p, style)
    if difference.p_holm != difference.p:
        said += ", " + _p_statement("adjusted p", difference.p_holm, style)
    return said


def _p_statement(name: str, p: float | None, style: Style) -> str:
    """As in “p = 0.010”, or “p < 0.001” where p is shown as a bound."""
    shown = style.journal.show(p, "p")
    for sign in "<>":
        if shown.startswith(sign):
            return f"{name} {sign} {shown.removeprefix(sign)}"
    return f"{name} = {shown}"


def range_in_words(key: str, difference: Difference, style: Style) -> str:
    """As in “−3.0 to 9.0 percentage points”."""
    assert difference.interval
    ends = " to ".join(style.journal.ends(difference.interval, KINDS[key], difference.difference))
    return f"{ends.replace('%', '')} percentage points" if KINDS[key] == "rate" else ends
