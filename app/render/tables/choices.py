"""Suggested thresholds side by side, and how well the best ones hold up."""

from ...forms import CELLS
from ...options import Options
from ...report import DataReport, Report, Suggestion
from ...stats.best import Choice
from ...stats.counts import Counts
from ...stats.estimate import Interval, exact_text
from ...stats.prevalence import Outlook
from ..document import BLANK, Cell, Column, Row, Table
from ..style import counted, stated_percent

COUNT_COLUMNS = [Column(key, key.upper()) for key in CELLS]
OUTLOOK_TITLES = {
    "recall": "Recall",
    "specificity": "Specificity",
    "precision": "Precision",
    "flagged": "Share flagged",
    "alerts": "Alerts",
    "false_alarms": "False alarms",
    "misses": "Misses",
}
# The rules that seek a highest or lowest value. The others meet a target, which has a column of its own.
_OPTIMISED = ("f1", "youden", "f_beta", "cost")
_REWEIGHTED = ("precision", "flagged")


def goals(options: Options) -> dict[str, str]:
    """What each rule seeks, in words."""
    recall, specificity, precision, share = (
        stated_percent(target or 0)
        for target in (options.min_recall, options.min_specificity, options.min_precision, options.max_flagged)
    )
    limits = [f"{share} flagged"] if options.max_flagged else []
    limits += [counted(options.capacity, "alert")] if options.capacity else []
    return {
        "f1": "Best F1",
        "youden": "Best J",
        "f_beta": f"Best F-beta (β = {exact_text(options.beta)})",
        "cost": "Lowest total cost",
        "min_recall": f"Recall of at least {recall}",
        "assured_recall": f"Assured recall of {recall}",
        "min_specificity": f"Specificity of at least {specificity}",
        "min_precision": f"Precision of at least {precision}",
        "max_flagged": f"At most {' and '.join(limits)}",
    }


def shown(report: Report, data: DataReport) -> dict[str, Suggestion]:
    return {key: one for key, one in data.suggestions.items() if key != "f_beta" or report.options.beta != 1}


def suggestions(report: Report, data: DataReport) -> Table:
    options, titles, ties = report.options, goals(report.options), list[str]()
    columns = [Column("threshold", "Threshold"), Column("value", "Best value"), *COUNT_COLUMNS]
    for key in (*report.outlook.rates, *report.outlook.expected):
        if options.prevalence and key in _REWEIGHTED:
            columns.append(
                Column(f"{key}_at_prevalence", f"{OUTLOOK_TITLES[key]} at {stated_percent(options.prevalence)}")
            )
        else:
            columns.append(Column(key, OUTLOOK_TITLES[key], in_guide=key in report.metrics))
    rows = [
        Row("in_use", "In use", [Cell(options.threshold, "exact"), BLANK, *_effects(report.counts, report.outlook)])
    ]
    for key, suggestion in shown(report, data).items():
        choice = suggestion.shown
        if not (choice.counts and suggestion.outlook):
            rows.append(Row(key, titles[key], [Cell(None, reason=choice.reason), *[BLANK] * (len(columns) - 1)]))
            continue
        threshold = Cell("flag nothing" if choice.threshold is None else choice.threshold, "exact")
        value = Cell(choice.value, "number") if key in _OPTIMISED else BLANK
        cells = [threshold, value, *_effects(choice.counts, suggestion.outlook)]
        note = f"Not met: {suggestion.choice.reason}. This is the nearest." if suggestion.choice.nearest else ""
        applied = data.score.table.flagging_nothing if choice.threshold is None else choice.threshold
        rows.append(Row(key, titles[key], cells, note, threshold=applied, is_current=applied == options.threshold))
        if key in _OPTIMISED and choice.tie_count > 1:
            ties.append(f"{titles[key]} is reached at {_ties(choice)}.")
    return Table("best", "Best thresholds", "Goal", columns, rows, ties + _notes(options, data))


def _effects(counts: Counts[int], outlook: Outlook) -> list[Cell]:
    return [
        *(Cell(count, "count") for count in counts),
        *map(Cell.of, outlook.rates.values()),
        *(Cell.of(amount, "amount") for amount in outlook.expected.values()),
    ]


def _ties(choice: Choice) -> str:
    ties = ", ".join("flag nothing" if tie is None else exact_text(tie) for tie in choice.ties)
    more = choice.tie_count - len(choice.ties)
    return f"{choice.tie_count:,} thresholds, strictest first: {ties}" + (f" and {more:,} more" if more else "")


def _notes(options: Options, data: DataReport) -> list[str]:
    notes = ["A threshold picked on these data usually does a little worse on new data."]
    if "cost" in data.suggestions:
        notes.append(f"The total cost is for {counted(data.summary.rows, 'case')}.")
    if "assured_recall" in data.suggestions:
        notes.append(
            f"Assured recall is the strictest threshold that, with {stated_percent(options.confidence)} confidence,"
            f" will find at least {stated_percent(options.min_recall or 0)} of new positives,"
            " provided that cases are independent and the data do not drift."
        )
    if options.prevalence is not None:
        notes.append(
            f"Cost, precision and share flagged are for a prevalence of {stated_percent(options.prevalence)}."
            " The four counts, F1 and J are those of the data."
        )
    if options.volume is not None:
        notes.append(f"Alerts, false alarms and misses are the numbers expected in {counted(options.volume, 'case')}.")
    return notes


def optimism(report: Report, data: DataReport) -> Table | None:
    titles, rows, resamples = goals(report.options), [], 0
    for key, suggestion in data.suggestions.items():
        if found := suggestion.optimism:
            resamples = found.resamples
            picked = Interval("percentiles", found.threshold_low, found.threshold_high)
            cells = [Cell(suggestion.choice.value, "number"), Cell(found.out_of_bag, "number", reason=found.reason)]
            cells += [Cell(suggestion.choice.threshold, "exact"), Cell.ends(picked, "exact")]
            rows.append(Row(key, titles[key], cells))
    columns = [
        Column("apparent", "On these data"),
        Column("out_of_bag", "On cases left out"),
        Column("threshold", "Threshold"),
        Column("picked", f"Central {stated_percent(report.options.confidence)} of thresholds picked"),
    ]
    note = (
        f"Stratified bootstrap with {counted(resamples, 'resample')}. Each picks its own best threshold, which is then"
        " scored on the cases that it left out. That mean is the fairer guide to new data."
    )
    return Table("bootstrap", "Do the best thresholds hold up?", "Goal", columns, rows, [note]) if rows else None
