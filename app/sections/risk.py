"""How a report's risk of a false claim is shared among the families of tests in it."""

from ..study import Study

# Comparing several tests takes most of a report's risk of a false claim. The validation and the groups each get this.
_SHARE_BESIDE_TESTS = 1 / 8


def share_of_the_validation(study: Study) -> float:
    """For each test. However many group columns there are, they take no more of it than one would."""
    if len(study.scores) > 1:
        return _SHARE_BESIDE_TESTS / len(study.scores)
    return 1 / 2 if _families_of_groups(study) else 1


def share_of_a_family(study: Study) -> float:
    """Of each family of tests between or within groups."""
    for_all_groups = 1 / 2 if study.split else 1
    if len(study.scores) > 1:
        for_all_groups = _SHARE_BESIDE_TESTS
    return for_all_groups / max(_families_of_groups(study), 1)


def share_for_each_test(study: Study) -> float:
    """Of a family that is tested once for each test."""
    return share_of_a_family(study) / len(study.scores)


def _families_of_groups(study: Study) -> int:
    """A column's are the differences in a test's figures, the tests within groups, and the corrected prevalences."""
    families = 0
    for grouping in study.groupings:
        repeats_the_validation = grouping.derivation_place is not None and len(grouping.groups) <= 2
        groups_with_labels = [group for group in grouping.scores[0].groups if group.design.cases]
        if len(groups_with_labels) > 1 and not repeats_the_validation:
            families += 2 if len(study.scores) > 1 else 1
        if study.unlabelled:
            families += 1
    return families


def multiplied_in_words(share: float) -> str:
    """What a Methods sentence adds after Holm's adjustment. Empty where the family has all of the risk."""
    return (
        "" if share == 1 else f", and that was multiplied by {round(1 / share)} since the report tests other things too"
    )
