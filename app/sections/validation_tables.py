"""The tables of a validation: the changes from the derivation, and each sample by itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..options import Prevalence
from ..render.document import BLANK, Cell, Column, Row, Table
from ..render.style import stated_percent
from ..stats.areas import AREAS
from ..stats.calibration import CALIBRATION_MEASURES
from ..stats.counts import Counts
from ..stats.differences import Difference
from ..stats.estimate import Estimate, undefined
from ..stats.measure import Measure
from ..stats.metrics import METRICS
from ..text import clipped, quoted
from .section import Context

_MEASURES: Mapping[str, Measure] = METRICS | AREAS | CALIBRATION_MEASURES
_OF_SCORES = ("roc_auc", "gini", "ks")
_AT_THRESHOLD = ("recall", "specificity", "precision")
_OF_CALIBRATION = ("brier", "intercept", "slope")
_SAMPLES_NAMED = 3


@dataclass(frozen=True)
class SampleFigures:
    """One sample's figures at the threshold in use."""

    name: str
    rows: int
    counts: Counts[int]
    metrics: Mapping[str, Estimate]
    calibration: Mapping[str, Estimate]
    psi: float | None

    def estimate(self, key: str) -> Estimate:
        if not self.rows:
            return undefined("no case has a label")
        return self.calibration[key] if key in _OF_CALIBRATION else self.metrics[key]


def _keys_shown(samples: Sequence[SampleFigures], context: Context) -> list[str]:
    keys = ["prevalence"]
    if not context.score.is_yes_no:
        keys += _OF_SCORES
    keys += _AT_THRESHOLD
    if all(sample.calibration for sample in samples if sample.rows):
        keys += _OF_CALIBRATION
    return keys


def _title(key: str) -> str:
    return "Share positive" if key == "prevalence" else _MEASURES[key].short


def table_of_changes(
    derivation: SampleFigures,
    validation: SampleFigures,
    promised: Mapping[str, float | None],
    changes: Mapping[str, Difference],
    notes: Sequence[str],
    context: Context,
) -> Table:
    """A row for each measure. `promised` is empty unless the threshold was tuned on the derivation."""
    assert context.study.summary
    columns = [
        Column("derivation", f"Derivation: {quoted(derivation.name)}"),
        Column("promised", "Promised on new data"),
        Column("validation", f"Validation: {quoted(context.study.summary.samples, _SAMPLES_NAMED)}"),
        Column("change", "Change"),
        Column("p_holm", "Adjusted p"),
    ]
    rows = [
        Row(
            "cases",
            _cases_title(context),
            [Cell(derivation.rows, "count"), BLANK, Cell(validation.rows, "count"), BLANK, BLANK],
        )
    ]
    for key in _keys_shown([derivation, validation], context):
        kind = _MEASURES[key].scale
        before = derivation.estimate(key)
        after = validation.estimate(key)
        change = _change(key, promised.get(key, before.value), after.value, changes)
        cells = [
            Cell.of(before, kind),
            Cell(promised[key], kind) if key in promised else BLANK,
            Cell.of(after, kind),
            Cell.of(change.estimate, kind),
            Cell(change.p_holm, "p", reason=change.reason) if key in changes else BLANK,
        ]
        rows.append(Row(key, _title(key), cells, in_guide=True))
    if not promised:
        del columns[1]
        rows = [replace(row, cells=[row.cells[0], *row.cells[2:]]) for row in rows]
    title = "Did it hold on validation?"
    notes = [*notes, *_notes_on_prevalence(derivation, context)]
    return Table("validation", title, "Measure", columns, rows, notes, is_joined=True, is_for_paper=True)


def _cases_title(context: Context) -> str:
    return "Cases with a label" if context.study.cases else "Cases"


def _notes_on_prevalence(sample: SampleFigures, context: Context) -> list[str]:
    """Where a prevalence is stated, which figures are at it."""
    prevalence = context.asked(Prevalence).prevalence
    if not prevalence:
        return []
    notes = [context.style.words("Precision is at each sample's own prevalence.")]
    if sample.calibration:
        notes.append(f"Brier, intercept and slope are at the stated one, {stated_percent(prevalence)}.")
    return notes


def _change(key: str, before: float | None, after: float | None, changes: Mapping[str, Difference]) -> Difference:
    """The one that was tested, or else the bare difference."""
    if key in changes:
        return changes[key]
    return Difference(None if before is None or after is None else after - before)


def table_of_samples(samples: Sequence[SampleFigures], derivation: SampleFigures, context: Context) -> Table:
    """A row for each value of the split column."""
    keys = _keys_shown(samples, context)
    columns = [
        Column("cases", _cases_title(context)),
        *(Column(key, _title(key)) for key in keys),
        Column("psi", "PSI"),
    ]
    rows = []
    for sample in samples:
        figures = [Cell.of(sample.estimate(key), _MEASURES[key].scale) for key in keys]
        psi = BLANK if sample is derivation else Cell(sample.psi, "number")
        note = "Derivation." if sample is derivation else ""
        rows.append(Row("sample", clipped(sample.name), [Cell(sample.rows, "count"), *figures, psi], note))
    return Table(
        "samples",
        "Each sample",
        "Sample",
        columns,
        rows,
        _notes_on_prevalence(derivation, context),
        has_users_titles=True,
        is_joined=True,
    )
