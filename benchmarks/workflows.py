"""Whole jobs, from the arrays to the verdict: how often a report claims a difference, with and without a real one."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from benchmarks.studies import Cohort, generator_for


@dataclass(frozen=True)
class Workflow:
    """`cohort` has no difference of any kind. The real one is a better first score, or a worse last group."""

    title: str
    cohort: Cohort
    options: dict[str, Any] = field(default_factory=dict)
    better_auc: float | None = None
    last_group_auc: float | None = None

    @property
    def with_difference(self) -> Cohort:
        aucs = (self.better_auc or self.cohort.aucs[0], *self.cohort.aucs[1:])
        return replace(self.cohort, aucs=aucs, last_group_auc=self.last_group_auc)

    @property
    def difference(self) -> str:
        return f"{self.better_auc or self.last_group_auc:.2f} against {self.cohort.aucs[0]:.2f}"


_TWO = (0.8, 0.8)
_BEST_J = {"threshold": "youden"}
_WEEKS = (1, 1, 1, 1)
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
        _BEST_J | {"choose_on": "1"},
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
]


def claims_anything(report: dict[str, Any]) -> bool:
    pairs = report.get("comparisons", [])
    verdicts = [pair["verdict"] for pair in pairs]
    verdicts += [score.get("group_verdict") or "" for score in report.get("scores", [report])]
    return any(pair["better"] for pair in pairs) or any("evidence that" in verdict for verdict in verdicts)


def finds_the_difference(report: dict[str, Any], workflow: Workflow) -> bool:
    if workflow.better_auc:
        return bool(report["comparisons"][0]["better"] == "a")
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
