"""What went in: the account of how the data were read."""

from collections.abc import Iterator, Sequence

from ..cases import BY_COLUMN, Summary
from ..errors import Notice
from ..render.document import Medium, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..stats.design import Design
from ..study import Study
from ..text import counted, listed, quoted
from .input_tables import reason_by_class, summary_tables
from .point import Point
from .section import Context, Section

_GIVEN_ELSEWHERE = ("notices", "has_scores_beyond_limit", "understood")  # so JSON's `input` leaves out these fields


class Inputs(Section):
    reads = (Point,)
    is_per_score = False

    def notices(self, context: Context) -> Sequence[Notice]:
        summary = context.study.summary
        if not summary:
            return ()
        if not (summary.join and summary.join.unmatched_labels):
            return summary.notices
        message = (
            f"Labels in {quoted(summary.join.labels_from.file)} that match no row: {summary.join.unmatched_labels:,}."
            " They are not in any figure. If the test failed on those cases, the figures flatter it."
        )
        return (*summary.notices, Notice("unmatched_labels", message))

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        summary = context.study.summary
        if summary:
            yield from summary_tables(summary, context.study, is_complete=medium == "complete")

    def json(self, context: Context) -> Json:
        return {"input": account_of(context.study, context[Point].counts(context.score).total)}

    def write(self, context: Context, prose: Prose) -> None:
        """The numbers of cases come before anything else in the results."""
        summary = context.study.summary
        sentences = [_say_analysed(context.study.design)]
        if context.study.split:
            sentences = [_say_split(context.study), f"there {sentences[0]}"]
        if summary:
            prose.design += _say_design(summary)
            sentences.append(_say_left_out(summary))
            if summary.join and summary.join.unmatched_labels:
                sentences.append(
                    f"there was no test result for {counted(summary.join.unmatched_labels, 'further label')}"
                )
        prose.opening = sentences + prose.opening


def account_of(study: Study, total: float) -> Json:
    """JSON's `input`. `total` is that of the four counts, which with weights is not the number of cases."""
    design = study.design
    summary = study.summary
    positives, _ = design.classes
    account: Json = {"rows": design.cases, "positives": positives.cases, "left_out": summary.left_out if summary else 0}
    if summary:
        account |= {name: value for name, value in vars(summary).items() if name not in _GIVEN_ELSEWHERE}
        account["group_column"] = summary.group_column
        account["sheet"] = summary.sheet
        account["clusters"] = design.subjects
        account["total_weight"] = total if design.unit else None
    return account


def _say_split(study: Study) -> str:
    assert study.split
    assert study.summary
    derivation = study.split.derivation
    assert derivation.summary
    size = f"{derivation.design.classes[0].cases:,} positive"
    if derivation.summary.unlabelled:
        size += f", and {derivation.summary.unlabelled:,} more with no label"
    if derivation.summary.left_out:
        size += f", and {derivation.summary.left_out:,} more left out"
    return (
        f"the derivation was the {counted(derivation.design.cases, 'case')} in which"
        f" {quoted(study.summary.split_column or '')} was {quoted(study.split.name)} ({size});"
        f" unless stated, the results are those of the validation, {quoted(study.summary.samples)}, alone"
    )


def _say_analysed(design: Design) -> str:
    positives, negatives = design.classes
    cases = counted(design.cases, "case")
    if design.subjects:
        cases += f" from {counted(design.subjects, 'subject')}"
    by_class = f"{positives.cases:,} positive and {negatives.cases:,} negative"
    return f"we analysed {cases}, {by_class} by the reference standard"


def _say_left_out(summary: Summary) -> str:
    if not summary.left_out:
        return "no rows were left out"
    left_out = counted(summary.left_out, "case" if summary.count_column else "row")
    reasons = "; ".join(f"{reason_by_class(omission)}: {omission.cases:,}" for omission in summary.pooled_omissions)
    return f"we left out {left_out} ({reasons})"


def _say_design(summary: Summary) -> Iterator[str]:
    """The first sentences of the methods."""
    yield _say_reference_standard(summary)
    if summary.join:
        how = f"by {quoted(summary.join.on)}" if summary.join.on else "in order"
        yield f"its labels were kept apart, and matched to the test results {how}"
    if summary.kept_rows:
        yield f"we kept the rows in which {listed(summary.kept_rows)}"
    predicted = [prediction.label for prediction in summary.predictions if prediction.side == "positive"]
    if predicted and summary.prediction_columns:
        yield f"for {quoted(summary.prediction_columns)}, a result of {quoted(predicted, joint='or')} was test-positive"
    if summary.confidence_column:
        yield (
            f"the score was the confidence in the class given by {quoted(summary.confidence_column)},"
            " and was subtracted from 1 where that was negative"
        )
    if summary.has_scores_beyond_limit:
        yield "scores below or above a detection limit were taken as half or twice the limit"
    if summary.weight_column:
        yield (
            f"estimates were weighted by the sampling weights in {quoted(summary.weight_column)},"
            " with linearised variances from the rows observed (Fay 1999 for proportions)"
        )
    if summary.cluster_column:
        yield (
            f"intervals and tests allowed for clustering by {quoted(summary.cluster_column)} (Korn and Graubard 1998;"
            " Obuchowski 1997)"
        )


def _say_reference_standard(summary: Summary) -> str:
    if summary.label_column == BY_COLUMN:
        standard = "given by the column of each score"
    else:
        standard = quoted(summary.label_column)
    sides = []
    for side in ("positive", "negative"):
        labels = summary.named(side)
        if labels:
            sides.append(f"{quoted(labels)} as {side}")
    return f"the reference standard was {standard}, with {listed(sides)}"
