"""Whole jobs, from the arrays to the verdict: how often a report claims a difference, with and without a real one."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from benchmarks.studies import Cohort, generator_for


@dataclass(frozen=True)
class Workflow:
    """`cohort` has no difference of any kind. The real one is in the first score.

    It is better throughout, or worse in the last group, or worse on validation.
    """

    title: str
    cohort: Cohort
    options: dict[str, Any] = field(default_factory=dict)
    better_auc: float | None = None
    last_group_auc: float | None = None
    validation_auc: float | None = None
    looks_within_groups: bool = False  # for the last group's better score, and not for a worse group

    @property
    def with_difference(self) -> Cohort:
        aucs = (self.better_auc or self.cohort.aucs[0], *self.cohort.aucs[1:])
        return replace(self.cohort, aucs=aucs, last_group_auc=self.last_group_auc, validation_auc=self.validation_auc)

    @property
    def difference(self) -> str:
        return f"{self.better_auc or self.last_group_auc or self.validation_auc:.2f} against {self.cohort.aucs[0]:.2f}"


_ALPHA = 0.05
_TWO = (0.8, 0.8)
_BEST_J = {"threshold": "youden"}
_WEEKS = (1, 1, 1, 1)
_SITES = (3, 2, 1)
_SAMPLES = (2, 1)
_VALIDATED = _BEST_J | {"choose_on": "1"}
_DOWNSAMPLED = "one negative in 50 kept"


def _at_fpr(target: float) -> dict[str, Any]:
    return {"threshold": "max_fpr", "max_fpr": target}


WORKFLOWS = [
    Workflow("Paper: two markers at their best J, 110 cases", Cohort(110, 0.36, _TWO), _BEST_J, 0.92),
    Workflow("The same, 1,000 cases", Cohort(1000, 0.5, _TWO), _BEST_J, 0.85),
    Workflow("The same, 60 patients with 3 rows each", Cohort(60, 0.35, _TWO, rows=3), _BEST_J, 0.92),
    Workflow("The same, 200 cases with tied scores", Cohort(200, 0.4, _TWO, is_tied=True), _BEST_J, 0.9),
    Workflow("Four markers at their best J, 200 cases", Cohort(200, 0.4, _TWO * 2), _BEST_J, 0.92),
    Workflow("Two markers at fixed cut-offs, 400 cases", Cohort(400, 0.4, _TWO), {"threshold": 0.5}, 0.87),
    Workflow("Two yes/no tests, 400 cases", Cohort(400, 0.4, _TWO, is_yes_no=True), {}, 0.9),
    Workflow(
        "Two markers, a tenth of 2,000 test-negatives verified",
        Cohort(2000, 0.08, _TWO, "one test-negative in 10 verified"),
        {"threshold": 0.5},
        0.95,
    ),
    Workflow(
        "Two markers at their best J at 4 sites, 600 cases", Cohort(600, 0.35, _TWO, groups=_WEEKS), _BEST_J, 0.86
    ),
    Workflow("The same at fixed cut-offs", Cohort(600, 0.35, _TWO, groups=_WEEKS), {"threshold": 0.5}, 0.86),
    Workflow("Two models at an FPR of 5%, 400 cases", Cohort(400, 0.5, _TWO), _at_fpr(0.05), 0.92),
    Workflow("The same with tied scores", Cohort(400, 0.5, _TWO, is_tied=True), _at_fpr(0.05), 0.92),
    Workflow("Two models at an FPR of 0.1%, 22,000 cases", Cohort(22_000, 0.09, (0.95, 0.95)), _at_fpr(0.001), 0.97),
    Workflow(
        "Two models at a recall of 90%, 150 subjects with 3 rows each",
        Cohort(150, 0.4, _TWO, rows=3, has_easy_subjects=True),
        {"threshold": "min_recall", "min_recall": 0.9},
        0.93,
    ),
    Workflow(
        "Weekly export: two models at an FPR of 1%, weighted, 4 weeks, 6,000 rows",
        Cohort(6000, 0.15, (0.9, 0.9), _DOWNSAMPLED, groups=_WEEKS),
        _at_fpr(0.01),
        0.93,
    ),
    Workflow(
        "The same, looking for a bad week",
        Cohort(6000, 0.15, (0.9, 0.9), _DOWNSAMPLED, groups=(1.2, 1, 1, 1)),
        _at_fpr(0.01),
        last_group_auc=0.8,
    ),
    Workflow(
        "Scorecard: best J on one sample, validated on another, 1,500 cases",
        Cohort(1500, 0.15, (0.8,), groups=(2, 1)),
        _VALIDATED,
        last_group_auc=0.68,
    ),
    Workflow(
        "The same at an FPR of 10%",
        Cohort(1500, 0.15, (0.8,), groups=(2, 1)),
        _at_fpr(0.1) | {"choose_on": "1"},
        last_group_auc=0.68,
    ),
    Workflow(
        "19 sites of 140 cases against one of 1,300",
        Cohort(3960, 0.27, (0.9,), groups=(1300, *[140] * 19)),
        last_group_auc=0.7,
    ),
    Workflow("30 groups with about 10 positives each", Cohort(1000, 0.3, (0.9,), groups=(1,) * 30), last_group_auc=0.5),
    Workflow(
        "12 groups, 1,500 cases with log-normal weights",
        Cohort(1500, 0.3, (0.85,), "log-normal", groups=(3, *[1] * 11)),
        _BEST_J,
        last_group_auc=0.55,
    ),
    Workflow(
        "4 groups that share 80 subjects, with 6 rows each",
        Cohort(80, 0.4, (0.85,), rows=6, groups=(1.3, 1, 1, 1), share_subjects=True),
        last_group_auc=0.62,
    ),
    Workflow(
        "Two models at fixed cut-offs, by 8 weeks and by 3 sites, 4,000 cases",
        Cohort(4000, 0.2, (0.85, 0.85), groups=_WEEKS * 2, sites=_SITES),
        {"threshold": 0.5},
        0.88,
    ),
    Workflow(
        "The same at an FPR of 1%, looking for the week in which one model is worse",
        Cohort(4000, 0.2, (0.85, 0.85), groups=_WEEKS * 2, sites=_SITES),
        _at_fpr(0.01),
        last_group_auc=0.73,
        looks_within_groups=True,
    ),
    Workflow(
        "Two yes/no tests in 20 weeks of 60 cases, looking for that week",
        Cohort(1200, 0.3, (0.9, 0.9), is_yes_no=True, groups=_WEEKS * 5),
        last_group_auc=0.3,
        looks_within_groups=True,
    ),
    Workflow(
        "Two models in 20 weeks of 60 cases, looking for that week",
        Cohort(1200, 0.3, (0.9, 0.9), groups=_WEEKS * 5),
        last_group_auc=0.5,
        looks_within_groups=True,
    ),
    Workflow(
        "Split column: a scorecard at its best J, 300 cases",
        Cohort(300, 0.3, (0.8,), samples=_SAMPLES),
        _VALIDATED,
        validation_auc=0.6,
    ),
    Workflow("The same, 1,500 cases", Cohort(1500, 0.15, (0.8,), samples=_SAMPLES), _VALIDATED, validation_auc=0.68),
    Workflow("The same, 12,000 cases", Cohort(12_000, 0.08, (0.8,), samples=_SAMPLES), _VALIDATED, validation_auc=0.74),
    Workflow(
        "The same, 1,500 cases with 3 sites within the validation",
        Cohort(1500, 0.3, (0.8,), sites=_SITES, samples=_SAMPLES),
        _VALIDATED,
        validation_auc=0.68,
    ),
    Workflow(
        "The same, 1,500 cases with two markers",
        Cohort(1500, 0.3, _TWO, samples=_SAMPLES),
        _VALIDATED,
        validation_auc=0.68,
    ),
    Workflow(
        "The same, 1,500 cases with log-normal weights",
        Cohort(1500, 0.3, (0.8,), "log-normal", samples=_SAMPLES),
        _VALIDATED,
        validation_auc=0.68,
    ),
    Workflow(
        "The same, 200 subjects with 4 rows each, in both samples",
        Cohort(200, 0.3, (0.8,), rows=4, share_subjects=True, samples=_SAMPLES),
        _VALIDATED,
        validation_auc=0.66,
    ),
]


def claims_anything(report: dict[str, Any]) -> bool:
    pairs = list(report.get("comparisons", []))
    verdicts = []
    for score in report.get("scores", [report]):
        verdicts.append(score.get("validation_verdict"))
        for grouping in score.get("groupings", []):
            verdicts += [grouping["group_verdict"], grouping.get("within_groups_verdict")]
            pairs += [pair for group in grouping["groups"] for pair in group.get("comparisons", [])]
    if "derivation" in report:
        # Two thresholds that were chosen on other rows are not alike, so the rates at them truly differ.
        p_values = [pair["average_precision_step"]["p_holm"] for pair in pairs]
        if any(p is not None and p < _ALPHA for p in p_values):
            return True
    else:
        verdicts += [pair["verdict"] for pair in pairs]
    return any(pair["better"] for pair in pairs) or any("evidence that" in (verdict or "") for verdict in verdicts)


def finds_the_difference(report: dict[str, Any], workflow: Workflow) -> bool:
    if workflow.better_auc:
        return bool(report["comparisons"][0]["better"] == "a")
    if workflow.validation_auc:
        return "a lower" in (report.get("validation_verdict") or "")
    if workflow.looks_within_groups:
        return bool(report["groups"][-1]["comparisons"][0]["better"] == "b")
    return f"“{len(workflow.cohort.groups)}” has a lower" in report["group_verdict"]


def false_claims(workflow: Workflow, studies: int) -> float:
    rng = generator_for(workflow.cohort)
    reports = (workflow.cohort.draw(rng).evaluate(**workflow.options).to_dict() for _ in range(studies))
    return sum(map(claims_anything, reports)) / studies


def power(workflow: Workflow, studies: int) -> float:
    cohort = workflow.with_difference
    rng = generator_for(cohort)
    reports = (cohort.draw(rng).evaluate(**workflow.options).to_dict() for _ in range(studies))
    return sum(finds_the_difference(report, workflow) for report in reports) / studies


def simulate(workflow: Workflow, studies: int) -> tuple[float, float]:
    """Power needs less precision, so it gets a fifth of the studies."""
    return false_claims(workflow, studies), power(workflow, max(studies // 5, 1))


def table(results: list[tuple[float, float]]) -> Iterator[str]:
    yield "| Job | False claims | A real difference in AUC | Found |"
    yield "|---|--:|---|--:|"
    for workflow, (claims, found) in zip(WORKFLOWS, results, strict=True):
        yield f"| {workflow.title} | {claims:.1%} | {workflow.difference} | {found:.0%} |"
