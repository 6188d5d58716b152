"""What the rows with no label add: the share of cases that are truly positive, in all and in each group."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

from ..errors import Notice
from ..options import Level, Uncertainty
from ..render.document import Cell, Headline, Medium, Row, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..stats.estimate import Estimate, exact_text
from ..text import capitalised, counted, listed, quoted
from .corrected_figures import ByClass, ByResult, CorrectedShare
from .corrected_groups import SHARE_COLUMNS, CorrectedGroups, cells_of
from .groups import Reference, references_of
from .point import Point
from .risk import share_for_each_test
from .section import Context, Cost, Job, Section

_BY_RESULT = (
    "cases with no reference standard were allowed for by Begg and Greenes' method, which weights each labelled case by"
    " the inverse of the labelled share among those with the same test results, and assumes that nothing else decided"
    " which were labelled"
)
_BY_CLASS = (
    "the prevalence among the cases with no label was corrected for the test's errors by Rogan and Gladen's method,"
    " which assumes that the sensitivity and specificity in all the labelled cases carry over to them"
)


@dataclass(frozen=True)
class Corrected(Section):
    method: ByClass | ByResult
    share: CorrectedShare
    by_column: list[CorrectedGroups]

    asks = (Uncertainty, Reference)
    needs = (Point,)
    cost = Cost.SLOW

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        return job.study.unlabelled is not None

    @classmethod
    def of(cls, job: Job) -> Self:
        study = job.study
        assert study.unlabelled
        (point,) = job.needed(Point)
        confidence = job.asked(Uncertainty).certainty
        method = ByResult(point.limit, confidence) if study.is_reweighted else ByClass.of(point, confidence)
        references = references_of(study, job.asked(Reference).reference_group)
        by_column = [
            CorrectedGroups.of(grouping, job.score, method, reference, share_for_each_test(study))
            for grouping, reference in zip(study.groupings, references, strict=True)
        ]
        return cls(method, method.find(job.score, study.unlabelled.scores[job.score.index]).share, by_column)

    @property
    def _whose(self) -> str:
        if isinstance(self.method, ByResult):
            return f"all {counted(self.share.rows, 'case')}"
        return f"the {counted(self.share.rows, 'case')} with no label"

    @property
    def _method_in_words(self) -> str:
        return _BY_RESULT if isinstance(self.method, ByResult) else _BY_CLASS

    def estimates(self) -> Mapping[str, Estimate]:
        return {"corrected_prevalence": self.share.prevalence}

    def headlines(self, context: Context) -> Iterator[Headline]:
        cell = Cell.of(self.share.prevalence, detail=f"{context.style.show(self.share.flagged)} are flagged")
        yield Headline("corrected", "Truly positive", f"Of {self._whose}", cell)

    def notices(self, context: Context) -> Iterator[Notice]:
        if isinstance(self.method, ByResult):
            yield from self._gaps()
        elif not self.method.test:
            message = f"{context.whose}the rows with no label give no estimate, since {self.method.reason}."
            yield Notice("not_corrected", capitalised(message))
        elif beyond := self._beyond_the_test():
            message = (
                f"{context.whose}the share that is flagged among {beyond} is beyond what the test would give even if"
                " all or none were positive. That may be chance, or its error rates may not carry over to those rows."
            )
            yield Notice("rates_may_differ", capitalised(message))

    def _gaps(self) -> Iterator[Notice]:
        for groups in self.by_column:
            shares = zip(groups.names, groups.shares, strict=True)
            if names := [name for name, share in shares if share.rows and share.flagged is None]:
                message = (
                    f"There are no figures for {quoted(names)} in {quoted(groups.column)}: with some test result, no"
                    " case there has a label, so nothing can be corrected."
                )
                yield Notice("group_not_corrected", message)

    def _beyond_the_test(self) -> str:
        """Whose flagged share no prevalence could explain, if anyone's."""
        assert isinstance(self.method, ByClass)
        test = self.method.test

        def is_beyond(share: CorrectedShare) -> bool:
            return test is not None and share.flagged is not None and not test.could_flag(share.flagged)

        if is_beyond(self.share):
            return self._whose
        names = []
        for groups in self.by_column:
            names += [name for name, share in zip(groups.names, groups.shares, strict=True) if is_beyond(share)]
        return f"the cases with no label in {quoted(names)}" if names else ""

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        row = Row("all", capitalised(self._whose), cells_of(self.share))
        notes = [f"{capitalised(self._method_in_words)}."]
        yield Table("corrected", "How many are truly positive", "Rows", SHARE_COLUMNS, [row], notes, is_joined=True)
        level = context.asked(Level).confidence
        for number, groups in enumerate(self.by_column, 1):
            key = "corrected_groups" if number == 1 else f"corrected_grouping{number}"
            yield groups.table(key, level, context.style, medium)

    def json(self, context: Context) -> Json:
        described: Json = {"corrected": self.share}
        if not self.by_column:
            return described
        groupings = [groups.json(context.asked(Level).confidence, context.style) for groups in self.by_column]
        return described | groupings[0] | {"groupings": groupings}

    def write(self, context: Context, prose: Prose) -> None:
        prose.methods += [self._method_in_words, _cuts_in_words(context)]
        assert context.study.unlabelled
        prose.opening.append(f"another {context.study.unlabelled.design.cases:,} had a test result but no label")
        flagged = prose.style.show(self.share.flagged)
        prevalence = prose.figure("the corrected prevalence", self.share.prevalence)
        prose.results.append(
            f"{context.whose}of {self._whose}, {flagged} were test-positive, and the corrected prevalence was"
            f" {prevalence}"
        )
        for groups in self.by_column:
            groups.write(context.asked(Level).confidence, prose)


def _cuts_in_words(context: Context) -> str:
    """Empty unless the strata were cut again."""
    reweighting = context.score.reweighting
    if not (reweighting and reweighting.cuts):
        return ""
    cuts = [f"{quoted(context.study.scores[cut.test].name)} = {exact_text(cut.score)}" for cut in reweighting.cuts]
    return f"the labelled share also changed at {listed(cuts)}, so the cases on each side of that were weighted apart"
