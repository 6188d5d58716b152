"""Calibration and net benefit."""

from ...stats.calibration import CALIBRATION_MEASURES, Calibration
from ...stats.estimate import exact_text
from ..document import Cell, Column, Row, Table
from .results import measured

SHORT_LIST = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


def measures(calibration: Calibration) -> Table:
    rows = measured(calibration.measures, CALIBRATION_MEASURES, explained=True)
    return Table("calibration", "Calibration", "Measure", [Column("value", "Value")], rows)


def reliability(calibration: Calibration) -> Table:
    columns = [Column("predicted", "Mean probability"), Column("observed", "Observed", detail_title="Counts")]
    rows = [
        Row(
            "group",
            str(number),
            [Cell(one.mean_probability, "rate"), Cell.of(one.observed, detail=f"{one.positives:,} of {one.cases:,}")],
        )
        for number, one in enumerate(calibration.groups, 1)
    ]
    note = (
        "Cases are grouped by probability, in tenths that are cut again at 0.2, 0.4, 0.6 and 0.8. Small groups merge."
    )
    return Table("reliability", "Predicted against observed", "Group", columns, rows, [note])


def net_benefit(calibration: Calibration, complete: bool = False) -> Table:
    found = calibration.net_benefit
    rows = [
        Row("threshold", exact_text(threshold), [Cell(model, "number"), Cell(treat_all, "number")])
        for threshold, model, treat_all in zip(found.thresholds, found.model, found.treat_all, strict=True)
        if complete or threshold in SHORT_LIST
    ]
    notes = ["Treating no one has a net benefit of 0. The model helps where it beats both that and treating all."]
    notes += [] if complete else ["The CSV report lists every threshold from 0.01 to 0.99."]
    columns = [Column("model", "Model"), Column("treat_all", "Treat all")]
    return Table("net_benefit", "Net benefit", "Threshold", columns, rows, notes)
