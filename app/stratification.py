"""Re-weights the labelled cases to stand for those with no label, within strata of the tests' results."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from .cases import Cases
from .stats.counts import Floats
from .stats.estimate import exact_text
from .stats.labelled_share import LabelledShare
from .stats.strata import Strata
from .text import listed, quoted

_CLEAR_CHANGE = 25  # a chi-squared that the best of all cuts reaches by chance less than once in 1,000
_MOST_CUTS = 8

Codes = NDArray[np.intp]


@dataclass(frozen=True)
class Cut:
    """Divides a stratum, within which a score still decided who was labelled."""

    stratum: int
    test: int
    score: float  # the cases with this or more make a new stratum


@dataclass(frozen=True)
class Reweighting:
    """What was done to one set of cases."""

    cases: int  # with those that have no label
    cuts: tuple[Cut, ...]
    strata: tuple[Strata, ...] = ()  # for each test. Empty with sampling weights or subjects, or with a gap.
    gap: str | None = None  # says which cases have no labelled one to stand for them. Then nothing can be estimated.


@dataclass(frozen=True)
class Stratification:
    """The first strata are the tests' joint results: bit k of the number is test k's. Each cut adds one more."""

    limits: tuple[float, ...]
    signs: tuple[int, ...]
    cuts: tuple[Cut, ...] = ()

    @classmethod
    def of(cls, cases: Cases, limits: Sequence[float], signs: Sequence[int]) -> "Stratification":
        """With cuts, since the threshold in use may not be the one that decided who was labelled."""
        found = cls(tuple(limits), tuple(signs))
        while len(found.cuts) < _MOST_CUTS and (cut := found._clearest_cut(cases)):
            found = replace(found, cuts=(*found.cuts, cut))
        return found

    def reweighted(self, cases: Cases) -> tuple[Cases, Reweighting]:
        """The labelled cases with their new weights, or none of them if a stratum has no label at all."""
        unlabelled = cases.unlabelled or cases.taking(slice(0))
        done = Reweighting(int(_counts_of(cases).sum() + _counts_of(unlabelled).sum()), self.cuts)
        codes = self._codes(cases)
        other_codes = self._codes(unlabelled)
        labelled = self._totals(codes, _mass_of(cases))
        sizes = labelled + self._totals(other_codes, _mass_of(unlabelled))
        if len(gaps := np.flatnonzero((sizes > 0) & (labelled == 0))):
            gap = self._gap_in_words(int(gaps[0]), unlabelled.taking(np.flatnonzero(other_codes == gaps[0])))
            return cases.taking(slice(0)), replace(done, gap=gap)

        weight = sizes[codes] / labelled[codes]
        if cases.weight is not None:
            weight *= cases.weight
        if cases.weight is not None or cases.cluster is not None:
            return replace(cases, weight=weight), done
        used = np.flatnonzero(sizes)
        positives = self._totals(codes[cases.truth], _counts_of(cases)[cases.truth])[used]
        strata = []
        for test in range(len(self.limits)):
            is_flagged = np.array([self._flags(test, stratum) for stratum in used.tolist()], bool)
            strata.append(Strata(sizes[used], positives, labelled[used] - positives, is_flagged))
        return replace(cases, weight=weight), replace(done, strata=tuple(strata))

    @property
    def _joint_results(self) -> int:
        return 1 << len(self.limits)

    def _codes(self, cases: Cases) -> Codes:
        codes = np.zeros(len(cases.truth), np.intp)
        for test, (score, limit, sign) in enumerate(zip(cases.scores, self.limits, self.signs, strict=True)):
            codes[sign * score.values >= sign * limit] += 1 << test
        for stratum, cut in enumerate(self.cuts, self._joint_results):
            codes[(codes == cut.stratum) & (cases.scores[cut.test].values >= cut.score)] = stratum
        return codes

    def _flags(self, test: int, stratum: int) -> bool:
        while stratum >= self._joint_results:
            stratum = self.cuts[stratum - self._joint_results].stratum
        return bool(stratum >> test & 1)

    def _totals(self, codes: Codes, amounts: Floats) -> Floats:
        return np.bincount(codes, amounts, self._joint_results + len(self.cuts)).astype(np.float64)

    def _clearest_cut(self, cases: Cases) -> Cut | None:
        assert cases.unlabelled
        both = (cases, cases.unlabelled)
        codes = np.concatenate([self._codes(part) for part in both])
        count = np.concatenate([_counts_of(part) for part in both])
        has_label = np.arange(len(codes)) < len(cases.truth)
        mixed_strata = np.intersect1d(codes[has_label], codes[~has_label]).tolist()
        clearest = None
        to_beat: float = _CLEAR_CHANGE
        for test, score in enumerate(cases.scores):
            if score.is_prediction:
                continue
            values = np.concatenate([part.scores[test].values for part in both])
            for stratum in mixed_strata:
                rows = codes == stratum
                change = LabelledShare.of(values[rows], has_label[rows], count[rows]).clearest_change()
                if change and change.chi_squared > to_beat:
                    clearest = Cut(stratum, test, change.score)
                    to_beat = change.chi_squared
        return clearest

    def _gap_in_words(self, stratum: int, members: Cases) -> str:
        results = []
        for test, score in enumerate(members.scores):
            result = "positive" if self._flags(test, stratum) else "negative"
            if not score.is_prediction:
                ends = dict.fromkeys(exact_text(end) for end in (score.values.min(), score.values.max()))
                result += f", at {' to '.join(ends)}"
            results.append(f"{quoted(score.name)} is {result}")
        return f"no case has a label where {listed(results)} ({int(_counts_of(members).sum()):,} in all)"


def _counts_of(cases: Cases) -> Floats:
    return np.ones(len(cases.truth)) if cases.count is None else cases.count


def _mass_of(cases: Cases) -> Floats:
    return _counts_of(cases) if cases.weight is None else _counts_of(cases) * cases.weight
