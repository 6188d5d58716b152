"""Questions about the columns that arise only once all the rows are read."""

import numpy as np
import polars as pl

from . import names
from .leftovers import LABEL
from .options import NO_COUNT_COLUMN
from .problems import Answer, Refusal, quoted
from .roles import Roles, answers_for
from .values import Values, score_key

FEWEST_FOR_SUSPICION = 20


def ask_about_label(values: Values, roles: Roles) -> None:
    """Some tools head their predictions "label" or "class". Such a column follows from the score exactly."""
    others = [column for column in roles.unused if column.distinct == 2 and not names.mentions_prediction(column.name)]
    if not others or values.frame.height < FEWEST_FOR_SUSPICION:
        return
    score = pl.col(score_key(0))
    spans = sorted(
        values.frame.drop_nulls(LABEL).group_by(LABEL).agg(low=score.min(), high=score.max()).drop(LABEL).rows()
    )
    if len(spans) == 2 and spans[0][1] < spans[1][0]:
        raise Refusal(
            f"The score separates {quoted([roles.label.title])} perfectly, as it would predicted labels."
            " Which column holds the true label?",
            "label_column",
            answers_for("label_column", [*others, roles.label]),
        )


def ask_about_counts(values: Values, roles: Roles) -> None:
    """Dropping a column of counts would silently give the result of other data."""
    whole = [column for column in roles.unused if column.could_be_count and not (column.is_id and column.is_sequence)]
    suspects = [column for column in whole if names.is_count_name(column.name)]
    whole = [column for column in whole if column.is_whole and not names.ends_in_id(column.name)]
    if not suspects and whole and _looks_grouped(values.frame.drop_nulls(LABEL)):
        suspects = whole
    if suspects:
        answers = [Answer(f"Yes, {c.title} is a count", {"count_column": (c.reference,)}) for c in suspects]
        answers.append(Answer("No, each row is one case", {"count_column": (NO_COUNT_COLUMN,)}))
        which = quoted([column.title for column in suspects]).replace("” and “", "” or “")
        raise Refusal(f"Is {which} a count of the cases that each row stands for?", "count_column", answers)


def _looks_grouped(frame: pl.DataFrame) -> bool:
    """Whether scores recur across labels while no label and score repeat together."""
    if frame.head(2000).is_duplicated().any():
        return False
    ordered = np.sort(frame[score_key(0)].to_numpy())
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if not len(repeated):
        return False
    sharing = frame.filter(pl.col(score_key(0)).is_in(pl.Series(repeated).implode()))
    return not sharing.is_duplicated().any() and sharing.drop(LABEL).is_duplicated().any()
