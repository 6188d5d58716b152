"""Groups in words: which of them differ, how they were compared, and their part of the results."""

from collections.abc import Iterator

from ..options import Level, Uncertainty
from ..render.prose import Prose
from ..stats.area_intervals import variance_method
from ..text import capitalised, counted, listed, quoted
from .group_results import GroupColumn, GroupComparison
from .measures import KINDS, NAMES, say_difference
from .risk import multiplied_in_words, share_for_each_test
from .section import Context

MOST_IN_PROSE = 3
MOST_IN_VERDICT = 5
_DIFFERENCE = "the groups' difference"
_JOURNAL_NAMES = NAMES | {"recall": "sensitivity"}
_WITH_ARTICLES = _JOURNAL_NAMES | {"roc_auc": "the ROC AUC"}


def has_only_validation_rows(column: GroupColumn, context: Context) -> bool:
    """Whether there is a split, and the derivation is not among this column's groups."""
    return context.study.split is not None and context.study.groupings[column.place].derivation_place is None


def opening_of(column: GroupColumn, context: Context) -> str:
    """The start of a sentence about a column's groups, which says whatever is not plain without it."""
    rows = "in the validation rows, " if has_only_validation_rows(column, context) else ""
    return rows + column.opening


def group_verdict(comparison: GroupComparison, context: Context) -> str:
    """Which of the other groups differ from the reference, by what survives the adjustment."""
    return f"{capitalised(_verdict_clause(comparison, context))}."


def _verdict_clause(comparison: GroupComparison, context: Context) -> str:
    """The verdict as prose takes it: with no capital to start it, and no full stop to end it."""
    confidence = context.asked(Level).confidence
    reference = quoted(comparison.reference.name)
    shown = [comparison.differences[key][place] for key in comparison.measures for place, _ in comparison.compared]
    if all(difference.p is None for difference in shown):
        return f"no group can be tested against {reference}"
    claims = _claims(comparison, confidence)
    if claims:
        said = f"against {reference}, there is evidence that {'; '.join(claims)}"
    else:
        said = f"these data do not show that any group differs from {reference}, which does not make them equal"
    doubtful = [
        difference
        for difference in shown
        if difference.is_suggestive(confidence) and not difference.is_clear(confidence)
    ]
    if doubtful:
        noun = "other difference" if claims else "difference"
        said += (
            f". Chance could still explain the {counted(len(doubtful), noun)}"
            f" whose interval leaves out 0, among the {len(shown):,} in the table"
        )
    return context.style.words(said)


def _claims(comparison: GroupComparison, confidence: float) -> list[str]:
    """A clause for each group that clearly differs. Where those are too many, the last counts the rest."""
    claims = []
    for place, group in enumerate(comparison.others):
        ways = _ways_of_differing(comparison, place, confidence)
        if ways:
            claims.append(f"{quoted(group.name)} has {', and '.join(ways)}")
    if len(claims) <= MOST_IN_VERDICT:
        return claims
    named = claims[: MOST_IN_VERDICT - 1]
    return [*named, f"{len(claims) - len(named):,} more groups differ"]


def _ways_of_differing(comparison: GroupComparison, place: int, confidence: float) -> list[str]:
    """As in “a lower recall” and “a higher specificity”, for the one of the other groups at this place."""
    lower = []
    higher = []
    for key in comparison.measures:
        difference = comparison.differences[key][place]
        if not difference.difference or not difference.is_clear(confidence):
            continue
        if difference.difference < 0:
            lower.append(NAMES[key])
        else:
            higher.append(NAMES[key])
    ways = []
    if lower:
        ways.append(f"a lower {listed(lower)}")
    if higher:
        ways.append(f"a higher {listed(higher)}")
    return ways


def group_method(comparison: GroupComparison, context: Context) -> str:
    """How the differences were tested, and how p was adjusted."""
    design = context.study.design
    said = f"{comparison.column.opening}groups were compared with {quoted(comparison.reference.name)}"
    if context.asked(Uncertainty).conventional:
        said += " by the N − 1 chi-squared test for recall and specificity"
        if "roc_auc" in comparison.measures:
            said += f" and {variance_method(design)}'s unpaired test for the ROC AUC"
    else:
        said += ", taking as two-sided p the level at which a difference's interval reaches 0"
    if not design.is_plain:
        said += ", with rates on effective counts"
    if design.is_clustered:
        said += " and the correlation that subjects in both groups give"
    said += "; Holm's method adjusted p over all the groups and measures"
    return said + multiplied_in_words(share_for_each_test(context.study))


def write_groups(comparison: GroupComparison, context: Context, prose: Prose) -> None:
    """Add the groups' figures, and then their differences."""
    opening = context.whose + opening_of(comparison.column, context)
    most = MOST_IN_PROSE if comparison.column.is_only else 1  # several columns would make it too long
    if len(comparison.with_cases) > most and len(comparison.averaged) > 1:
        _note_methods_of_figures(comparison, prose)
        prose.results.append(opening + _say_ranges(comparison, prose))
    else:
        prose.results += [opening + sentence for sentence in _say_each_group(comparison, prose)]

    if not comparison.compared:
        return
    prose.methods.append(group_method(comparison, context))
    _note_methods_of_differences(comparison, prose)
    if len(comparison.compared) == 1:
        prose.results.append(opening + _say_only_difference(comparison, prose))
    else:
        prose.results.append(opening + _verdict_clause(comparison, context))


def _note_methods_of_figures(comparison: GroupComparison, prose: Prose) -> None:
    """The methods must cover the table's intervals, even where the results do not quote them."""
    for key in comparison.measures:
        for group in comparison.groups:
            with prose.about(quoted(group.name)):
                prose.note_method(_JOURNAL_NAMES[key], group.metrics[key])


def _note_methods_of_differences(comparison: GroupComparison, prose: Prose) -> None:
    """The same, for the table of differences."""
    for key in comparison.measures:
        for group, difference in zip(comparison.others, comparison.differences[key], strict=True):
            with prose.about(quoted(group.name)):
                prose.note_method(f"{_DIFFERENCE} in {NAMES[key]}", difference.estimate)


def _say_ranges(comparison: GroupComparison, prose: Prose) -> str:
    """Each measure's lowest and highest value, apart from the derivation's."""
    groups = comparison.averaged if comparison.derivation else comparison.with_cases
    ranges = []
    for key in comparison.measures:
        estimates = [group.metrics[key] for group in groups]
        values = [estimate.value for estimate in estimates if estimate.value is not None]
        if values:
            lowest = prose.style.show(min(values), KINDS[key])
            highest = prose.style.show(max(values), KINDS[key])
            ranges.append(f"{_JOURNAL_NAMES[key]} from {lowest} to {highest}")
    noun = "validation groups" if comparison.derivation else "groups"
    return f"the {len(groups)} {noun} ranged in {listed(ranges)}"


def _say_each_group(comparison: GroupComparison, prose: Prose) -> Iterator[str]:
    for group in comparison.with_cases:
        figures = [(_WITH_ARTICLES[key], group.metrics[key], KINDS[key]) for key in comparison.measures]
        with prose.about(quoted(group.name)):
            said = prose.say(*figures)
        size = f"{counted(group.rows, 'case')}, {group.positives:,} positive"
        yield f"in {quoted(group.name)} ({size}), {said}"


def _say_only_difference(comparison: GroupComparison, prose: Prose) -> str:
    """The difference in each measure, where there are just two groups."""
    ((place, other),) = comparison.compared
    said = []
    with prose.about(quoted(other.name)):
        for key in comparison.measures:
            difference = comparison.differences[key][place]
            said.append(say_difference(prose, key, NAMES[key], difference, _DIFFERENCE))
    return f"for {quoted(other.name)} minus {quoted(comparison.reference.name)}, the difference was {listed(said)}"
