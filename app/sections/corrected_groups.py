"""Each group's corrected share of positives, and whether it really differs from another group's."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..reading.proposal.groups import MISSING_GROUP
from ..render.document import BLANK, Cell, Column, Medium, Row, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..render.style import Style
from ..stats.differences import Difference, with_holm
from ..study import Scored, Study
from ..text import capitalised, clipped, listed, quoted
from .corrected_figures import ByClass, ByResult, CorrectedShare
from .group_tables import MOST_PRINTED
from .measures import difference_json, p_in_words
from .risk import multiplied_in_words

SHARE_COLUMNS = [Column("rows", "Cases"), Column("flagged", "Flagged"), Column("prevalence", "Truly positive")]
_IS_THE_REFERENCE = "it is the group that the others are set against"
_MOST_NAMED = 3


def cells_of(share: CorrectedShare) -> list[Cell]:
    flagged = Cell(share.flagged, "rate", reason=share.prevalence.reason if share.flagged is None else None)
    return [Cell(share.rows, "count"), flagged, Cell.of(share.prevalence)]


@dataclass(frozen=True)
class CorrectedGroups:
    """Those of one group column. Each list has an entry for every group."""

    column: str
    names: list[str]
    shares: list[CorrectedShare]
    differences: list[Difference]  # each group's share minus the reference's
    reference: int
    usual_reference: int  # of the groups' other figures, which may have no rows to give a share
    risk: float  # this family's share of the report's

    @classmethod
    def of(
        cls, grouping: Study, score: Scored, method: ByClass | ByResult, usual_reference: int, risk: float
    ) -> "CorrectedGroups":
        names = [group.name for group in grouping.groups]
        assert grouping.unlabelled
        labelled = grouping.scores[score.index].groups
        found = list(map(method.find, labelled, grouping.unlabelled.scores[score.index].groups))
        shares = [group.share for group in found]
        reference = usual_reference
        if shares[reference].flagged is None:
            places = [place for place, share in enumerate(shares) if share.flagged is not None] or [reference]
            reference = max(places, key=lambda place: (names[place] != MISSING_GROUP, shares[place].rows))
        differences = {place: method.difference(group, found[reference]) for place, group in enumerate(found)}
        differences[reference] = Difference(None, reason=_IS_THE_REFERENCE)
        adjusted = list(with_holm(differences, risk).values())
        return cls(grouping.group_column, names, shares, adjusted, reference, usual_reference, risk)

    @property
    def tested(self) -> list[int]:
        return [place for place, difference in enumerate(self.differences) if difference.p is not None]

    def json(self, level: float, style: Style) -> Json:
        """To be merged, place by place, with the groups' other figures."""
        comparisons = [
            {"group": name, "prevalence": difference_json(difference) | {"reference": self.names[self.reference]}}
            for place, (name, difference) in enumerate(zip(self.names, self.differences, strict=True))
            if place != self.usual_reference
        ]
        return {
            "groups": [{"name": name, "corrected": share} for name, share in zip(self.names, self.shares, strict=True)],
            "group_comparisons": comparisons,
            "prevalence_verdict": self.verdict(level, style) or None,
        }

    def table(self, key: str, level: float, style: Style, medium: Medium) -> Table:
        places = [place for place, share in enumerate(self.shares) if share.rows]
        shown = places[:MOST_PRINTED] if medium == "print" else places
        columns = list(SHARE_COLUMNS)
        rows = []
        for place in shown:
            cells = cells_of(self.shares[place])
            if self.tested:
                cells += self._cells_of_difference(place)
            rows.append(Row("group", clipped(self.names[place]), cells))
        notes = []
        if self.tested:
            columns += [Column("difference", "Difference"), Column("p_holm", "Adjusted p")]
            notes += [self.verdict(level, style), f"{capitalised(self._method())}."]
        if len(shown) < len(places):
            notes.append(f"The CSV report has the other {len(places) - len(shown):,} groups.")
        title = f"Truly positive, by {quoted(self.column)}"
        return Table(
            key, title, "Group", columns, rows, notes, has_users_titles=True, is_joined=True, is_for_paper=True
        )

    def verdict(self, level: float, style: Style) -> str:
        """Empty if nothing could be tested."""
        if not self.tested:
            return ""
        reference = quoted(self.names[self.reference])
        clear = [place for place in self.tested if self.differences[place].is_clear(level)]
        if not clear:
            others = "any other group" if len(self.tested) > 1 else quoted(self.names[self.tested[0]])
            return f"These data cannot tell whether the true share of positives in {others} differs from {reference}."
        phrases = [self._claim(place, style) for place in clear[:_MOST_NAMED]]
        if len(clear) > _MOST_NAMED:
            phrases.append(f"different in {len(clear) - _MOST_NAMED:,} more")
        return f"Compared with {reference}, the true share of positives was {listed(phrases)}."

    def write(self, level: float, prose: Prose) -> None:
        if not self.tested:
            return
        prose.methods.append(self._method())
        sentence = self.verdict(level, prose.style).removesuffix(".")
        if len(self.tested) == 1:
            difference = self.differences[self.tested[0]]
            figure = prose.figure("the difference in corrected prevalence", difference.estimate, "rate", " points")
            sentence += f"; the difference was {figure}, {p_in_words(difference, prose.style)}"
        prose.results.append(sentence)

    def _claim(self, place: int, style: Style) -> str:
        gap = self.differences[place].difference
        assert gap is not None
        points = style.journal.show(abs(gap)).removesuffix("%")
        return f"{points} percentage points {'higher' if gap > 0 else 'lower'} in {quoted(self.names[place])}"

    def _method(self) -> str:
        return (
            f"each group's corrected prevalence was compared with that of {quoted(self.names[self.reference])}, with p"
            f" from inverting the interval, adjusted by Holm's method{multiplied_in_words(self.risk)}"
        )

    def _cells_of_difference(self, place: int) -> Iterator[Cell]:
        difference = self.differences[place]
        if place == self.reference:
            yield from (Cell("Reference"), BLANK)
        else:
            yield from (Cell.of(difference.estimate), Cell(difference.p_holm, "p", reason=difference.reason))
