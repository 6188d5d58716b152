"""Every option and its rules, declared once. The pages, the command line and the API all validate with these."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any, TypeVar

from wtforms import Form, ValidationError

from .form_fields import (
    Allowed,
    ChoiceField,
    ChoicesField,
    NumberField,
    OptionField,
    SwitchField,
    TextField,
    TextsField,
)
from .options import Options
from .reading.options import MOST_SCORES, ReadOptions
from .stats.counts import MAX_COUNT, Counts
from .stats.intervals import PROPORTION_METHODS

CELLS = ("tp", "fp", "fn", "tn")
COUNT = Allowed("a whole number from 0 to 10^15", lambda n: 0 <= n <= MAX_COUNT, whole=True)
AMOUNT = Allowed("a whole number from 1 to 10^15", lambda n: 1 <= n <= MAX_COUNT, whole=True)
COST = Allowed("a number from 0 to 10^15", lambda n: 0 <= n <= MAX_COUNT)
SHARE = Allowed("above 0 and at most 1, such as 0.9 or 90%", lambda n: 0 < n <= 1)

Filled = TypeVar("Filled", Options, ReadOptions)


class Values(dict[str, list[str]]):
    """Form data from somewhere other than a request."""

    def getlist(self, name: str) -> list[str]:
        return self.get(name, [])


class OptionsForm(Form):
    def option_fields(self) -> Iterator[OptionField]:
        return (field for field in self if isinstance(field, OptionField))

    def filled(self, kind: type[Filled]) -> Filled:
        return kind(**{field.name: self[field.name].data for field in fields(kind) if field.name in self})

    def changed(self, among: type[Form] | None = None) -> Values:
        """The valid options that differ from their defaults, as text: all, or those that another form declares."""
        kept = (field for field in self.option_fields() if not field.errors and field.data != field.default)
        return Values({field.name: field.texts for field in kept if hasattr(among or self, field.name)})


class CommonForm(OptionsForm):
    beta = NumberField(
        "Beta (β)",
        Allowed("above 0 and at most 1,000,000", lambda n: 0 < n <= 1e6),
        default=Options.beta,
        description="For F-beta. Above 1 favours recall.",
    )
    decimals = NumberField(
        "Decimals",
        Allowed("a whole number from 0 to 10", lambda n: 0 <= n <= 10, whole=True),
        description="From 0 to 10, for display only.",
    )
    confidence = NumberField(
        "Confidence level",
        Allowed("at least 0.5 and below 1, such as 0.95 or 95%", lambda n: 0.5 <= n < 1),
        default=Options.confidence,
        description="Such as 0.95 or 95%.",
    )
    interval = ChoiceField(
        "Interval method", PROPORTION_METHODS, default=Options.interval, description="For proportions."
    )
    prevalence = NumberField(
        "Real prevalence",
        Allowed("above 0 and below 1, such as 0.02 or 2%", lambda n: 0 < n < 1),
        description="The share of positives where the test will be used, such as 2%.",
    )
    volume = NumberField("Volume", AMOUNT, description="Cases in a period, such as a day.")


class CountsForm(CommonForm):
    tp = NumberField("True positives (TP)", COUNT, required=True)
    fp = NumberField("False positives (FP)", COUNT, required=True)
    fn = NumberField("False negatives (FN)", COUNT, required=True)
    tn = NumberField("True negatives (TN)", COUNT, required=True)

    def counts(self) -> Counts[int]:
        return Counts(self.tp.data, self.fp.data, self.fn.data, self.tn.data)


class AnalysisForm(CommonForm):
    threshold = NumberField(
        "Threshold",
        Allowed("a number, such as 0.5"),
        default=Options.threshold,
        description="A score equal to it is predicted positive.",
    )
    direction = ChoicesField(
        "Direction",
        {"higher": "Higher scores mean positive", "lower": "Lower scores mean positive"},
        default=Options.direction,
        description="Which scores mean positive.",
    )
    cost_fp = NumberField("Cost of a false positive", COST, description="In any unit.")
    cost_fn = NumberField("Cost of a false negative", COST, description="In the same unit.")
    min_recall = NumberField("Required recall", SHARE, description="The share of positives to find, such as 90%.")
    min_specificity = NumberField("Required specificity", SHARE, description="The share of negatives to clear.")
    min_precision = NumberField("Required precision", SHARE, description="The share of alerts that must be real.")
    max_flagged = NumberField("Largest share flagged", SHARE, description="Of all cases, such as 1%.")
    capacity = NumberField("Review capacity", AMOUNT, description="Alerts you can review in the volume's period.")
    bootstrap = SwitchField(
        "Check the best thresholds by resampling",
        default=False,
        description="Shows how much best F1 and best J flatter themselves. Takes up to about 5 seconds.",
    )
    max_fpr = NumberField("Largest FPR", SHARE, description="For the partial ROC AUC, such as 0.1 or 10%.")
    probabilities = SwitchField(
        "The scores are probabilities of the positive class",
        default=False,
        description="Adds calibration and the decision curve.",
    )

    def validate_cost_fp(self, field: Any) -> None:
        if field.is_blank and self.cost_fn.data is not None:
            raise ValidationError("Give the cost of a false positive too, or neither cost.")

    def validate_cost_fn(self, field: Any) -> None:
        if field.is_blank and self.cost_fp.data is not None:
            raise ValidationError("Give the cost of a false negative too, or neither cost.")
        if field.data == self.cost_fp.data == 0:
            raise ValidationError("At least one of the two costs must be above 0.")

    def validate_volume(self, field: Any) -> None:
        if field.is_blank and self.capacity.data is not None:
            raise ValidationError("Give the volume too: a review capacity is a number of alerts out of so many cases.")


class ReadingForm(OptionsForm):
    positive = TextsField("Positive label", default=ReadOptions.positive, description="Every other label is negative.")
    ignore_label = TextsField("Label to leave out", default=(), description="Rows with this label are not used.")
    exact_labels = SwitchField(
        "Match labels exactly", default=False, description="Count look-alikes of the positive label as negative."
    )
    label_column = TextField("Label column", description="A name, or a position from 1.")
    score_column = TextsField("Score column", default=(), description="A name, or a position from 1.")
    count_column = TextField("Count column", description="How many cases each row stands for, or “none”.")
    sheet = TextField("Sheet", description="Of a workbook: a name, or a position from 1.")
    decimal_mark = ChoiceField("Decimal mark", {".": "Point", ",": "Comma"}, description="Settles what 1,234 means.")
    skip_bad_rows = SwitchField(
        "Leave out rows that cannot be read", default=False, description="They are counted and listed."
    )

    def validate_score_column(self, field: Any) -> None:
        if len(field.data) > MOST_SCORES:
            raise ValidationError(f"Choose at most {MOST_SCORES} score columns.")


class AnalyzeForm(ReadingForm, AnalysisForm):
    """Everything that can be said about a file."""
