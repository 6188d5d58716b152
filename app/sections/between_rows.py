"""One score's figures on two sets of rows, such as two groups, which may share subjects."""

from dataclasses import dataclass

from ..stats import influence, unpaired
from ..stats.area_intervals import AucEvidence
from ..stats.counts import Counts, Floats
from ..stats.differences import Difference
from ..stats.estimate import Estimate
from ..stats.intervals import Confidence
from ..stats.metrics import METRICS
from ..study import Scored


@dataclass(frozen=True)
class AucOnRows:
    estimate: Estimate
    evidence: AucEvidence | None
    subject_totals: Floats | None  # each subject's influence on it. None without subjects, or without evidence.

    @classmethod
    def of(cls, score: Scored, estimate: Estimate, evidence: AucEvidence | None) -> "AucOnRows":
        if score.design.subject is None or score.slots is None or evidence is None:
            return cls(estimate, evidence, None)
        influences = influence.by_row(influence.on_auc(score.steps, evidence.value), score.slots)
        return cls(estimate, evidence, score.design.subject_totals(influences))


def auc_difference(
    scores: tuple[Scored, Scored], aucs: tuple[AucOnRows, AucOnRows], confidence: Confidence
) -> Difference:
    """The first minus the second."""
    first, second = aucs
    if first.estimate.value is None or second.estimate.value is None:
        return Difference(None, reason=first.estimate.reason or second.estimate.reason)
    designs = (scores[0].design, scores[1].design)
    if not (first.evidence and second.evidence):
        return Difference(first.estimate.value - second.estimate.value, reason=designs[0].too_few or designs[1].too_few)
    shared = correlation(scores, (first.subject_totals, second.subject_totals))
    if confidence.is_conventional:
        return unpaired.of_aucs_by_delong(first.evidence, second.evidence, designs, shared, confidence)
    return unpaired.of_aucs(first.evidence, second.evidence, shared, confidence)


def rate_totals(score: Scored, key: str, counts: Counts[int], limit: float) -> Floats | None:
    """Each subject's influence on a rate at a threshold. None without subjects, or if the rate is undefined."""
    if score.design.subject is None or METRICS[key].why_undefined(counts):
        return None
    influence_by_cell = METRICS[key].gradient(list(counts))
    return score.design.subject_totals(influence_by_cell[score.cells(limit)])


def correlation(scores: tuple[Scored, Scored], subject_totals: tuple[Floats | None, Floats | None]) -> float:
    """That of two figures, through the subjects that their rows share."""
    first, second = subject_totals
    if first is None or second is None:
        return 0.0
    return scores[0].design.correlation(first, scores[1].design, second)
