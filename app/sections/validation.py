"""The derivation and the validation side by side, and whether the test held up."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

from ..options import Level, Uncertainty
from ..render.document import Medium, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..stats import unpaired
from ..stats.differences import Difference, by_inversion, interval_of, square_and_add, with_holm
from ..stats.estimate import Estimate
from ..stats.intervals import Confidence
from ..stats.metrics import Metrics
from ..stats.rates import RATES, proportion_of
from ..study import Scored
from ..text import capitalised, listed, quoted
from .areas import Areas
from .between_rows import auc_difference, correlation, rate_totals
from .calibration import Calibration
from .inputs import account_of
from .measures import KINDS, NAMES, difference_json, say_difference
from .new_data import reported_rates
from .optimism import resampling_in_words
from .point import Point, metrics_at
from .risk import multiplied_in_words, share_of_the_validation
from .section import Context, Job, Section
from .stability import Stability
from .validation_samples import Promise, SampleAreas
from .validation_tables import SampleFigures, table_of_changes, table_of_samples

_WHAT_WAS_PROMISED = (
    "The derivation's own rates flatter a threshold that was chosen there, so the change is from the promise."
    " That is the rule's average, and may be higher in one rate and lower in the other."
)


@dataclass(frozen=True)
class Validation(Section):
    derivation: SampleFigures
    samples: list[SampleFigures]  # every value of the split column that has cases, the derivation too
    changes: dict[str, Difference]  # the validation minus what the derivation promised, by the measure's key

    asks = (Uncertainty,)
    needs = (Point, Areas, Calibration, SampleAreas, Promise, Stability)

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        return job.study.split is not None

    @classmethod
    def of(cls, job: Job) -> Self:
        assert job.study.split
        (point,) = job.needed(Point)
        (slow,) = job.needed(SampleAreas)
        (stability,) = job.needed(Stability)
        confidence = job.asked(Uncertainty).certainty
        by_sample = job.study.split.samples
        samples = {}
        rates = {}
        for place, score in enumerate(by_sample.scores[job.score.index].groups):
            if stability.by_sample[place] is not None:  # it has cases, though perhaps none with a label
                rates[place] = metrics_at(score, point.limit, point.metrics.beta, confidence)
                metrics: Mapping[str, Estimate] = ChainMap(slow.areas[place], rates[place])  # type: ignore[arg-type]
                samples[place] = SampleFigures(
                    name=by_sample.groups[place].name,
                    rows=score.design.cases,
                    counts=score.amounts(rates[place].counts),
                    metrics=metrics,
                    calibration=slow.calibrations[place],
                    psi=stability.by_sample[place],
                )
        assert by_sample.derivation_place is not None
        scores = (job.score, job.study.choosing(job.score))
        promise = job.needed_for(Promise, job.score)
        changes = {}
        if slow.aucs and not job.score.is_yes_no:
            changes["roc_auc"] = auc_difference(scores, slow.aucs, confidence)
        for key in RATES:
            changes[key] = _change_in(key, scores, point, rates[by_sample.derivation_place], promise, confidence)
        tested = with_holm(changes, share_of_the_validation(job.study))
        return cls(samples[by_sample.derivation_place], list(samples.values()), tested)

    def verdict(self, context: Context) -> str:
        confidence = context.asked(Level).confidence
        against = quoted(self.derivation.name)
        if all(change.p is None for change in self.changes.values()):
            return f"The validation cannot be tested against {against}."
        clear = {key: change.difference or 0 for key, change in self.changes.items() if change.is_clear(confidence)}
        lower = [NAMES[key] for key, difference in clear.items() if difference < 0]
        higher = [NAMES[key] for key, difference in clear.items() if difference > 0]
        ways = [f"a {word} {listed(names)}" for word, names in (("lower", lower), ("higher", higher)) if names]
        if ways:
            said = f"Against what {against} promised, there is evidence that the validation has {', and '.join(ways)}."
        else:
            said = f"These data do not show a change from what {against} promised, which does not rule one out."
        changes = self.changes.items()
        if doubtful := [NAMES[key] for key, change in changes if change.is_suggestive(confidence) and key not in clear]:
            said += f" Chance could still explain the change in {listed(doubtful)}."
        return context.style.words(said)

    def _method(self, context: Context) -> str:
        said = "the validation was compared with the derivation"
        promise = context.get(Promise)
        if promise and promise.expected:
            resampling = resampling_in_words(promise.resamples, context.study.choosing(context.score))
            said += (
                ", whose recall and specificity were taken as those promised on new data: the mean, and the spread,"
                f" among the cases left out when the threshold was chosen again in each resample ({resampling})"
            )
        if context.asked(Uncertainty).conventional:
            said += (
                "; the tests were DeLong's unpaired test and, for rates that were not tuned, the N − 1 chi-squared test"
            )
        else:
            said += "; two-sided p was the level at which a change's interval reaches 0"
        multiplied = multiplied_in_words(share_of_the_validation(context.study))
        return f"{said}; Holm's method adjusted p over the measures{multiplied}"

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        point = context[Point]
        areas = context.get(Areas)
        calibration = context.get(Calibration)
        validation = SampleFigures(
            name="",
            rows=context.study.design.cases,
            counts=point.counts(context.score),
            metrics=ChainMap(areas.areas if areas else {}, point.metrics),  # type: ignore[arg-type]
            calibration=calibration.found.measures if calibration else {},
            psi=context[Stability].psi,
        )
        promise = context.get(Promise)
        promised = promise.expected if promise else {}
        notes = [self.verdict(context), point.rule_in_words(context)]
        if promised:
            notes.append(_WHAT_WAS_PROMISED)
        notes.append(f"{capitalised(self._method(context))}.")
        yield table_of_changes(self.derivation, validation, promised, self.changes, list(filter(None, notes)), context)
        if len(self.samples) > 2:
            yield table_of_samples(self.samples, self.derivation, context)

    def json(self, context: Context) -> Json:
        assert context.study.split
        promise = context.get(Promise)
        derivation = _json_of(self.derivation)
        derivation["input"] = account_of(context.study.split.derivation, self.derivation.counts.total)
        derivation["on_new_data"] = reported_rates(promise.expected) if promise else None
        return {
            "derivation": derivation,
            "samples": [_json_of(sample) for sample in self.samples if sample is not self.derivation],
            "changes": {key: difference_json(change) for key, change in self.changes.items()},
            "validation_verdict": self.verdict(context),
        }

    def write(self, context: Context, prose: Prose) -> None:
        prose.methods.append(self._method(context))
        name = quoted(self.derivation.name)
        figures = [
            (f"the {prose.style.words(NAMES[key])}", self.derivation.metrics[key], KINDS[key]) for key in self.changes
        ]
        with prose.about(name):
            said = f"in the derivation, {name}, {prose.say(*figures)}"
        promise = context.get(Promise)
        if promise and promise.expected:
            rates = [f"a {key} of {prose.style.show(promise.expected[key])}" for key in RATES]
            said += f", which promised {listed(rates)} on new data"
        changes = [say_difference(prose, key, NAMES[key], change, "the change") for key, change in self.changes.items()]
        prose.results.append(context.whose + said)
        prose.results.append(f"{context.whose}from that to the validation, the change was {listed(changes)}")


def _change_in(
    key: str,
    scores: tuple[Scored, Scored],
    point: Point,
    derived: Metrics,
    promise: Promise | None,
    confidence: Confidence,
) -> Difference:
    """Of recall or specificity. `scores` are on the validation rows and on the derivation's."""
    validation, derivation = scores
    totals = (
        rate_totals(validation, key, point.metrics.counts, point.limit),
        rate_totals(derivation, key, derived.counts, point.limit),
    )
    shared = correlation(scores, totals)
    as_seen = unpaired.of_rates(key, point.metrics, derived, shared, confidence)
    if not promise or as_seen.p is None:
        return as_seen
    if not promise.rates:
        return Difference(as_seen.difference, reason=f"the derivation's rate is optimistic, and {promise.reason}")
    found = proportion_of(key, point.metrics.counts, point.metrics.spread, confidence)
    assert found
    change = found.value - promise.rates[key].value
    # Shared subjects would narrow the interval, but they say nothing of the spread over the resamples.
    reach = square_and_add(found, promise.rates[key], min(shared, 0.0))
    interval = interval_of(change, reach, confidence, "square-and-add of each rate's Jeffreys limits")
    return replace(by_inversion(change, reach, interval.allowing(found.allowances), confidence), z=None)


def _json_of(sample: SampleFigures) -> Json:
    return {
        "name": sample.name,
        "input": {"rows": sample.rows},
        "counts": sample.counts,
        "metrics": sample.metrics,
        "calibration": sample.calibration or None,
        "psi": sample.psi,
    }
