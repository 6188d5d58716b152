"""What a validation needs of the derivation and of each sample, and is slow to work out."""

from dataclasses import dataclass
from typing import Self

from ..options import Uncertainty
from ..stats.calibration import calibrate
from ..stats.estimate import Estimate
from ..stats.metrics import METRICS
from ..stats.rates import RATES, Proportion
from ..study import Scored
from .areas import Areas, areas_of, auc_evidence_of, reported
from .between_rows import AucOnRows
from .calibration import Probabilities, as_fractions, why_not_probabilities
from .goals import Goals
from .new_data import expected_rates, is_worth_checking, resample_rule
from .point import Point
from .section import Cost, Job, Section
from .threshold import Basis, basis_of


@dataclass(frozen=True)
class SampleAreas(Section):
    """The figures that no threshold affects, for each value of the split column."""

    areas: list[dict[str, Estimate]]  # empty for a prediction
    calibrations: list[dict[str, Estimate]]  # empty unless the scores are said to be probabilities
    aucs: tuple[AucOnRows, AucOnRows] | None  # of all the validation rows, and of the derivation

    asks = (Uncertainty, Probabilities)
    needs = (Areas,)
    cost = Cost.SLOW

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        return job.study.split is not None

    @classmethod
    def of(cls, job: Job) -> Self:
        assert job.study.split
        samples = job.study.split.samples.scores[job.score.index].groups
        whole = job.needed_for(Areas, job.score)
        if whole is None:
            return cls([{} for _ in samples], [{} for _ in samples], None)
        confidence = job.asked(Uncertainty).certainty
        evidence = [auc_evidence_of(sample) for sample in samples]
        areas = [reported(areas_of(sample, own, confidence)) for sample, own in zip(samples, evidence, strict=True)]
        place = job.study.split.samples.derivation_place
        assert place is not None
        aucs = (
            AucOnRows.of(job.score, whole.areas["roc_auc"], whole.auc_evidence),
            AucOnRows.of(samples[place], areas[place]["roc_auc"], evidence[place]),
        )
        return cls(areas, [_calibration_of(sample, job) for sample in samples], aucs)


def _calibration_of(sample: Scored, job: Job) -> dict[str, Estimate]:
    asked = job.asked(Probabilities)
    if not asked.probabilities or not sample.design.cases or why_not_probabilities(job.score):
        return {}
    ranking, rows = as_fractions(sample, job.score.is_percentage)
    low, high = ranking.extremes()
    if low < 0 or high > 1:
        return {}
    prevalence = None if sample.steps.absent_class else asked.prevalence
    return dict(calibrate(ranking, sample.design, rows, prevalence, job.asked(Uncertainty).certainty).measures)


@dataclass(frozen=True)
class Promise(Section):
    """The rates that the derivation led one to expect on new data, where the threshold was tuned on it."""

    expected: dict[str, float | None]  # empty if they could not be worked out
    rates: dict[str, Proportion]  # recall and specificity, each as uncertain as it was over the resamples
    resamples: int
    reason: str

    asks = (Goals,)
    needs = (Point,)
    cost = Cost.SLOW

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        threshold = job.needed(Point)[0].threshold
        if not (threshold and threshold.chosen_on):
            return False
        derivation = job.study.choosing(job.score)
        return basis_of(threshold.rule, derivation, threshold.value) is Basis.TUNED and is_worth_checking(derivation)

    @classmethod
    def of(cls, job: Job) -> Self:
        threshold = job.needed(Point)[0].threshold
        assert threshold
        derivation = job.study.choosing(job.score)
        resampled = resample_rule(threshold.rule, derivation, job.asked(Goals))
        if not resampled:
            return cls({}, {}, 0, resampled.reason)
        rates = {}
        for key, class_ in zip(RATES, derivation.design.classes, strict=True):
            left_out = METRICS[key].quotient(resampled.left_out)
            mean = float(left_out.mean())
            variance = float(left_out.var())
            # The threshold moves from one resample to the next, so its rate is less sure than a fixed one's.
            size = min(mean * (1 - mean) / variance, class_.effective) if variance else class_.effective
            rates[key] = Proportion(mean, size)
        return cls(expected_rates(resampled, derivation, None), rates, len(resampled), "")
