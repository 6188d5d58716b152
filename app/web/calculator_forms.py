"""The forms of the calculators that need no data. Some have several, as tabs, each with a worked example."""

from collections.abc import Mapping
from dataclasses import dataclass

from .forms import Texts


@dataclass(frozen=True)
class Tab:
    key: str
    title: str
    example: Mapping[str, str]  # which also says what its fields are


# The first of each is the usual one.
TABS = {
    "counts": [Tab("counts", "Four counts", {"tp": "80", "fp": "20", "fn": "20", "tn": "80"})],
    "rates": [
        Tab("rates", "Sensitivity and specificity", {"sensitivity": "90%", "specificity": "91%", "prevalence": "1%"}),
        Tab("ratios", "Likelihood ratios", {"lr_positive": "6", "lr_negative": "0.2", "prevalence": "25%"}),
    ],
    "plan": [
        Tab(
            "estimate",
            "Estimate a rate",
            {"sensitivity": "90%", "specificity": "85%", "margin": "5%", "prevalence": "10%"},
        ),
        Tab(
            "exceed",
            "Exceed a minimum",
            {
                "sensitivity": "95%",
                "sensitivity_above": "85%",
                "specificity": "90%",
                "specificity_above": "80%",
                "power": "90%",
                "prevalence": "20%",
            },
        ),
        Tab("auc", "Estimate an AUC", {"auc": "0.8", "margin": "0.05", "prevalence": "25%"}),
    ],
}


def tab_for(tabs: list[Tab], given: Texts) -> Tab:
    """The one that the query names, or else the one that its options belong to."""
    usual, *others = tabs
    named = [tab for tab in tabs if [tab.key] == given.getlist("form")]
    implied = [tab for tab in others if given.keys() & (tab.example.keys() - usual.example.keys())]
    return [*named, *implied, usual][0]


def fields_of(tabs: list[Tab]) -> set[str]:
    return {name for tab in tabs for name in tab.example}
