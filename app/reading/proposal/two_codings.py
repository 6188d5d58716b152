"""Labels that come in two codings at once, such as 0/1 in one file and yes/no in another."""

from collections.abc import Sequence

from ...errors import Answer, Problem
from ...text import quoted
from .. import names
from ..numbers import is_number
from .sides import likeness

_USUAL_POSITIVES = {positive for positive, _ in names.LABEL_PAIRS}
_USUAL_NEGATIVES = {negative for _, negative in names.LABEL_PAIRS}


def ask_about_two_codings(labels: Sequence[str], stated: Sequence[str]) -> Problem | None:
    """A doubt if the labels are a usual pair, and beside it what looks like another. `stated` are positive."""
    present = {likeness(label) for label in labels}
    pair = next((pair for pair in names.LABEL_PAIRS if present.issuperset(pair)), None)
    if pair is None:
        return None
    others = sorted(present - set(pair))
    like_stated = {likeness(label) for label in stated}
    known_positives = [other for other in others if other in like_stated or _is_usual_positive(other)]
    is_another_pair = len(others) == 2 and len(known_positives) == 1 and not all(map(is_number, present))
    is_half_of_one = len(others) == 1 and others[0] in (_USUAL_POSITIVES | _USUAL_NEGATIVES) - {"-1"}
    if not (is_another_pair or is_half_of_one):
        return None

    usual = [label for label in labels if likeness(label) in (pair[0], *known_positives)]
    if set(usual) <= set(stated) and not any(map(is_number, present)):  # the user has named them all
        return None
    rest = [label for label in labels if label not in usual]
    answers = [
        Answer(
            f"{quoted(positive)} are positive, and {quoted(negative)} negative",
            {"positive": tuple(positive), "negative": tuple(negative)},
            is_likely,
        )
        for positive, negative, is_likely in ((usual, rest, set(stated) <= set(usual)), (rest, usual, False))
    ]
    return Problem(f"The labels are written in two ways: {quoted(labels)}. Which are positive?", "positive", answers)


def _is_usual_positive(label: str) -> bool:
    return label in _USUAL_POSITIVES or names.is_usually_positive(label)
