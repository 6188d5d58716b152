"""What may be concluded from a pair's differences, in words."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..render.style import Style
from ..text import listed, quoted
from .at_target import name_at_target
from .goals import Goals
from .measures import KINDS, NAMES, p_in_words, range_in_words
from .pairs import Pair


def measure_name(pair: Pair, key: str, goals: Goals) -> str:
    if pair.matched_rule and pair.is_at_target(key):
        return name_at_target(pair.matched_rule, goals)
    return NAMES[key]


@dataclass(frozen=True)
class Verdict:
    """It claims only what survives Holm's method, and owns up to whatever else looks real in the table."""

    pair: Pair
    goals: Goals
    style: Style

    def __str__(self) -> str:
        sentences = (self._on_what_decides(), self._on_the_rest(), self._on_what_could_be_chance())
        return self.style.words(" ".join(sentence for sentence in sentences if sentence))

    def _on_what_decides(self) -> str:
        pair = self.pair
        tested = [key for key in pair.rests_on if pair.differences[key].p is not None]
        if not tested:
            return self._on_why_nothing_decides()
        clear = [key for key in tested if self._is_clear(key)]
        unclear = [key for key in tested if not pair.differences[key].is_suggestive(self.goals.confidence)]
        first = quoted(pair.first.name)
        second = quoted(pair.second.name)
        sentences = []
        if clear:
            sentences.append(f"There is evidence that {self._claims(clear)}.")
        if not pair.better(self.goals.confidence):
            sentences.append(f"These data do not show whether {first} or {second} is better.")
        for key in pair.rests_on:
            if key not in tested:
                sentences.append(f"They cannot be tested in {self._name(key)}: {pair.differences[key].reason}.")
        if unclear:
            ranges = [
                f"in {self._name(key)} from {range_in_words(key, pair.differences[key], self.style)}" for key in unclear
            ]
            caution = "" if clear else "That does not make them equal: "
            sentences.append(f"{caution}{first} minus {second} could lie {listed(ranges)}.")
        return " ".join(sentences)

    def _on_why_nothing_decides(self) -> str:
        pair = self.pair
        key = pair.rests_on[0]
        reason = pair.differences[key].reason
        if pair.needs_fixed_threshold(key):
            reason = "a threshold was chosen on these rows. Give one that was fixed beforehand"
        both = f"{quoted(pair.first.name)} and {quoted(pair.second.name)}"
        return f"{both} cannot be tested in {self._names(pair.rests_on)}: {reason}."

    def _on_the_rest(self) -> str:
        clear = [key for key in self.pair.compared if key not in self.pair.rests_on and self._is_clear(key)]
        return f"Apart from that, there is evidence that {self._claims(clear)}." if clear else ""

    def _on_what_could_be_chance(self) -> str:
        confidence = self.goals.confidence
        doubtful = []
        for key, difference in self.pair.compared.items():
            if difference.is_suggestive(confidence) and not self._is_clear(key):
                evidence = p_in_words(difference, self.style)
                if (difference.p or 0) >= 1 - confidence:
                    evidence += ", by an exact test that is stricter than the interval"
                doubtful.append(f"in {self._name(key)} ({evidence})")
        return f"Chance could still explain the difference {listed(doubtful)}." if doubtful else ""

    def _claims(self, keys: Sequence[str]) -> str:
        """As in: “a” has a higher recall than “b”, and that “b” has a higher specificity than “a”."""
        claims = []
        for leader in (self.pair.first, self.pair.second):
            ahead_in = [key for key in keys if self.pair.leader_in(key) is leader]
            if ahead_in:
                other = self.pair.other_than(leader)
                claims.append(f"{quoted(leader.name)} has a higher {self._names(ahead_in)} than {quoted(other.name)}")
        return ", and that ".join(claims)

    def _is_clear(self, key: str) -> bool:
        return self.pair.differences[key].is_clear(self.goals.confidence)

    def _names(self, keys: Sequence[str]) -> str:
        return listed([self._name(key) for key in keys])

    def _name(self, key: str) -> str:
        name = measure_name(self.pair, key, self.goals)
        is_incidental_rate = KINDS[key] == "rate" and key not in self.pair.rests_on
        return f"{name} at these thresholds" if is_incidental_rate else name
