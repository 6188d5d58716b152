"""Whether the share of cases that have a label depends on a test's result, and where it changes."""

import math
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from .counts import Floats
from .differences import two_sided_p


@dataclass(frozen=True)
class Change:
    """The labelled share differs between the scores below `score` and the rest."""

    score: float
    chi_squared: float  # the likelihood ratio's, which a single odd case at either end cannot inflate


@dataclass(frozen=True)
class LabelledShare:
    """The cases at each distinct score, ascending, and how many of them have a label."""

    scores: Floats
    cases: Floats
    labelled: Floats

    @classmethod
    def of(cls, values: Floats, has_label: NDArray[np.bool_], count: Floats) -> "LabelledShare":
        scores, places = np.unique(values, return_inverse=True)
        cases = np.bincount(places, count, len(scores))
        labelled = np.bincount(places[has_label], count[has_label], len(scores))
        return cls(scores, cases.astype(np.float64), labelled.astype(np.float64))

    def p(self) -> float:
        """That of the rank-sum test with ties (Wilcoxon 1945). For two values it is the N − 1 chi-squared test's."""
        total = self.cases.sum()
        labelled = self.labelled.sum()
        if len(self.scores) < 2 or not 0 < labelled < total:
            return 1.0
        centred_ranks = np.cumsum(self.cases) - self.cases / 2 - total / 2
        variance = labelled * (total - labelled) / (total * (total - 1)) * (self.cases @ centred_ranks**2)
        return two_sided_p(float(self.labelled @ centred_ranks) / math.sqrt(variance))

    def clearest_change(self) -> Change | None:
        """None if all the scores are the same."""
        if len(self.scores) < 2:
            return None
        total = self.cases.sum()
        labelled = self.labelled.sum()
        cases_below = np.cumsum(self.cases)[:-1]
        labelled_below = np.cumsum(self.labelled)[:-1]
        below = _log_likelihood(labelled_below, cases_below)
        above = _log_likelihood(labelled - labelled_below, total - cases_below)
        gains = below + above - _log_likelihood(labelled, total)
        best = int(gains.argmax())
        return Change(float(self.scores[best + 1]), 2 * float(gains[best]))


def _log_likelihood(labelled: Floats, cases: Floats) -> Floats:
    """The binomial's, at its best share."""
    share = labelled / cases
    fitted: Floats = scipy.special.xlogy(labelled, share) + scipy.special.xlogy(cases - labelled, 1 - share)
    return fitted
