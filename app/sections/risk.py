"""How a report's risk of a false claim is shared among the families of tests in it."""

from ..study import Study

# Comparing several tests takes most of a report's risk of a false claim. This is the part left for everything else.
_SHARE_BESIDE_TESTS = 1 / 8


def share_of_a_family(study: Study) -> float:
    """The share of each family, apart from the comparison of the tests on all the rows.

    The families are the validation and, for each group column, the differences in the test's figures, the tests'
    comparisons within the groups, and the differences in the corrected prevalence.
    """
    has_several_tests = len(study.scores) > 1
    families = 1 if study.split else 0
    for grouping in study.groupings:
        repeats_the_validation = grouping.derivation_place is not None and len(grouping.groups) <= 2
        groups_with_labels = [group for group in grouping.scores[0].groups if group.design.cases]
        if len(groups_with_labels) > 1 and not repeats_the_validation:
            families += 2 if has_several_tests else 1
        if study.unlabelled:
            families += 1
    return (_SHARE_BESIDE_TESTS if has_several_tests else 1) / max(families, 1)


def share_for_each_test(study: Study) -> float:
    """Of a family that is tested once for each test."""
    return share_of_a_family(study) / len(study.scores)


def multiplied_in_words(share: float) -> str:
    """What a Methods sentence adds after Holm's adjustment. Empty where the family has all of the risk."""
    return (
        "" if share == 1 else f", and that was multiplied by {round(1 / share)} since the report tests other things too"
    )
