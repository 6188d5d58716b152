"""Labels where the negative ones are listed too, so that nothing is assumed about a label on no list."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations

from ...cases import Side
from ...errors import Answer, Problem
from ...text import counted, quoted
from .. import names
from ..options import LabelOptions
from .sides import likeness, matching, sides_by_likeness, usual_positives

_OPTION_OF: dict[Side, str] = {"positive": "positive", "negative": "negative", "left out": "ignore_label"}
_MOST_ASKED_SINGLY = 10


class LabelLists:
    """The lists of positive labels, negative labels and labels to leave out, as they apply to some labels."""

    def __init__(self, labels: Collection[str], options: LabelOptions) -> None:
        self._options = options
        self._matches = {side: matching(getattr(options, option), labels) for side, option in _OPTION_OF.items()}
        self._side_of_text = {text: side for side, matches in self._matches.items() for text in matches}
        self._side_of_twins = sides_by_likeness(self._side_of_text)

    def side(self, label: str) -> Side | None:
        """The side of the list that has a label. Without an exact match, only one list may have it apart from case."""
        if label in self._side_of_text:
            return self._side_of_text[label]
        near = {text: side for text, side in self._side_of_text.items() if text.casefold() == label.casefold()}
        if len(set(near.values())) != 1:
            return None
        for text, side in near.items():
            # A text that matches another label exactly, or several alike, does not speak for this one.
            if self._matches[side][text] == [label]:
                return side
        return None

    def likely_side(self, label: str) -> Side | None:
        """The side that a label on no list probably belongs to."""
        if likeness(label) in self._side_of_twins:
            return self._side_of_twins[likeness(label)]
        if names.means_unknown(label):
            return "left out"
        if not self._options.positive and self._is_usual_positive(label):
            return "positive"
        return None

    def _is_usual_positive(self, label: str) -> bool:
        pairs = ([label, negative] for negative in self._matches["negative"])
        return names.is_usually_positive(label) or any(usual_positives(pair) == [label] for pair in pairs)

    def clashes(self) -> Iterator[Problem]:
        """A fault for each two lists that share a label."""
        for first, second in combinations(_OPTION_OF, 2):
            shared = [text for text in self._matches[first] if text in self._matches[second]]
            if shared:
                yield Problem(f"{quoted(shared)} cannot be both {first} and {second}.", "negative")

    def doubts(self, unlisted: Sequence[str], cases: Mapping[str, int]) -> list[Problem]:
        """A doubt for each label on no list or, where there are many, for those with each likely side."""
        if len(unlisted) <= _MOST_ASKED_SINGLY:
            return [self._ask([label], self.likely_side(label), cases) for label in unlisted]
        by_likely_side: dict[Side | None, list[str]] = {}
        for label in unlisted:
            by_likely_side.setdefault(self.likely_side(label), []).append(label)
        return [self._ask(labels, side, cases) for side, labels in by_likely_side.items()]

    def _ask(self, labels: Sequence[str], likely: Side | None, cases: Mapping[str, int]) -> Problem:
        answers = []
        for side in sorted(_OPTION_OF, key=lambda side: side != likely):
            option = _OPTION_OF[side]
            text = f"Leave out {quoted(labels)}" if side == "left out" else f"Count {quoted(labels)} as {side}"
            longer_list = (*getattr(self._options, option), *labels)
            answers.append(Answer(text, {option: longer_list}, is_likely=side == likely))
        their_cases = counted(sum(cases[label] for label in labels), "case")
        pronoun = "it" if len(labels) == 1 else "they"
        message = f"No list of labels has {quoted(labels)} ({their_cases}). How should {pronoun} count?"
        return Problem(message, "negative", answers)
