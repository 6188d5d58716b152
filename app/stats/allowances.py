"""What Fourfold adds to a textbook method where that would be too sure of itself. A report names each that it used."""

from enum import Enum


class Allowance(Enum):
    """`subject` is what it allows for, and `recipe` is a sentence from which a statistician could redo it."""

    FEW_SUBJECTS = (
        "the number of subjects",
        "the allowance for the number of subjects was Student's t, with one degree of freedom fewer than the subjects"
        " in the smaller class involved (Korn and Graubard 1998)",
    )
    FEW_INFLUENTIAL = (
        "influential cases",
        "the allowance for influential cases was Student's t with (Σu²)²/Σu⁴ degrees of freedom, where u is each"
        " case's influence on the difference",
    )
    UNSEEN_CASE = (
        "an unseen case",
        "the allowance for an unseen case added one to the count that each limit favoured, as heavy as the heaviest"
        " case that could have stood in its place (after Fay 1999), or half of one to each count in finding an"
        " effective sample size",
    )
    UNSEEN_WEIGHT = (
        "unseen weight",
        "the allowance for unseen weight took cases as heavy as the heaviest that could have been missed, counted"
        " their weight beyond a typical case's, and added their effect on an area in squares: that of −0.6 ln(α/2)"
        " cases to a limit, and a third of that of one case to the standard error of a difference",
    )
    UNSEEN_OUTCOMES = (
        "unseen outcomes",
        "the allowance for unseen outcomes raised the sandwich variance to its expected value, were each weighted"
        " row's class drawn by the fitted line",
    )
    UNSEEN_AT_CHANCE = (
        "unseen cases at chance level",
        "the allowance for unseen cases at chance level kept the limits of a ROC AUC at least (1 − (α/2)^(1/k))/2"
        " away from a perfect one, for k cases in the smaller class",
    )
    NEAR_PERFECT = (
        "near-perfect scores",
        "the allowance for near-perfect scores raised the standard error of a difference in area to 0.5/k, for k"
        " subjects in the smaller class, where both areas were within 2/k of 0 or 1",
    )

    def __init__(self, subject: str, recipe: str) -> None:
        self.subject = subject
        self.recipe = recipe
