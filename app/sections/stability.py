"""How far the scores have moved between the derivation and the validation, whatever their labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..render.document import VALUE, Cell, Medium, Row, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..stats.counts import Floats
from ..study import Scored, Study
from ..text import counted
from .banding import Banding, totals_by_band
from .section import Context, Cost, Job, Section


@dataclass(frozen=True)
class Stability(Section):
    """The population stability index of all the validation rows, and of each sample."""

    psi: float
    by_chance: float | None  # its mean where nothing has moved. None with weights or clusters.
    bands: int
    by_sample: list[float | None]  # None for one with no cases

    asks = (Banding,)
    cost = Cost.SLOW

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        return job.study.split is not None

    @classmethod
    def of(cls, job: Job) -> Self:
        study = job.study
        if study.cases:  # a score has moved or not whether or not its row has a label
            study = Study.of(study.cases.with_unlabelled(), [score.direction for score in study.scores])
        assert study.split
        validation = study.scores[job.score.index]
        derivation = study.choosing(validation)
        cuts = job.asked(Banding).cuts_on(derivation)
        samples = study.split.samples.scores[validation.index].groups
        by_sample = [_psi(cuts, derivation, sample) if sample.design.cases else None for sample in samples]
        bands = int(np.count_nonzero(totals_by_band(cuts, derivation) + totals_by_band(cuts, validation)))
        by_chance = None
        if derivation.design.is_plain and validation.design.is_plain:
            # Scaled by these sizes, the index is about chi-squared with one degree of freedom fewer than the bands.
            by_chance = (bands - 1) * (1 / derivation.design.cases + 1 / validation.design.cases)
        return cls(_psi(cuts, derivation, validation), by_chance, bands, by_sample)

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        reason = "it cannot allow for weights or clusters" if self.by_chance is None else None
        rows = [
            Row("psi", "Population stability index (PSI)", [Cell(self.psi, "number")]),
            Row("by_chance", "What chance alone would give", [Cell(self.by_chance, "number", reason=reason)]),
        ]
        note = (
            f"It is over {counted(self.bands, 'band')}. Lenders often read under 0.1 as stable and over 0.25 as a"
            " large shift, but small samples reach those by chance."
        )
        if context.study.cases:
            note += " The cases with no label are included."
        yield Table("stability", "Have the scores moved?", "Measure", [VALUE], rows, [note])

    def json(self, context: Context) -> Json:
        return {"stability": {"psi": self.psi, "by_chance": self.by_chance, "bands": self.bands}}

    def write(self, context: Context, prose: Prose) -> None:
        prose.methods.append(
            "the population stability index was Σ (v − d) ln(v / d) over the shares of validation and derivation cases"
            " in the derivation's bands, with half a case in an empty band"
        )
        psi = prose.style.show(self.psi, "number")
        said = f"the population stability index over {counted(self.bands, 'band')} was {psi}"
        if self.by_chance is not None:
            said += f", where chance alone would give about {prose.style.show(self.by_chance, 'number')}"
        prose.results.append(context.whose + said)


def _psi(cuts: Floats, derivation: Scored, sample: Scored) -> float:
    in_derivation = totals_by_band(cuts, derivation)
    in_sample = totals_by_band(cuts, sample)
    is_used = (in_derivation + in_sample) > 0
    expected = _shares(in_derivation[is_used], derivation.design.cases)
    actual = _shares(in_sample[is_used], sample.design.cases)
    return float((actual - expected) @ np.log(actual / expected))


def _shares(totals: Floats, cases: int) -> Floats:
    """An empty band gets half a case, of average weight."""
    return np.where(totals > 0, totals / totals.sum(), 0.5 / cases)
