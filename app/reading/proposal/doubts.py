"""Doubts that arise once the rows are read. Each is a small function, and DOUBTS lists them.

Those about particular rows and values are here.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from ...cases import OmissionKind
from ...errors import Answer, BadLine, InputError, Problem
from ...stats.estimate import exact_text
from ...text import counted, listed, quoted
from ..numbers import UNSAVED_FORMULA
from ..options import NONE
from .causes import Cause
from .column_doubts import about_counts, about_weights
from .missing_codes import suspected_codes
from .repeat_doubts import about_repeats
from .rival_results import about_predictions
from .rows import LINES_QUOTED, Rows
from .truth_doubts import about_confidence, about_truth

_LIMITS_QUOTED = 3
_SPELLINGS_QUOTED = 3
_ROWS_FOR_EACH_SKIPPED = 5  # skipping is offered for up to a fifth of the rows


def about_limits(rows: Rows) -> Iterator[Problem]:
    """Whether to read scores such as <0.01."""
    beyond_limit = rows.beyond_limit()
    if rows.options.beyond_limit or not len(beyond_limit):
        return
    message = f"Scores beyond a detection limit: {len(beyond_limit):,}. Leaving them out would bias the result."
    answer = Answer(
        "Read them as half or twice the limit, which keeps their rank", {"beyond_limit": ()}, is_likely=True
    )
    yield Problem(message, "beyond_limit", [answer], rows.quote(beyond_limit[:_LIMITS_QUOTED], "beyond a limit"))


def about_missing_codes(rows: Rows) -> Iterator[Problem]:
    """Whether a score such as -999 stands for a missing one."""
    stated = rows.options.missing
    if any(text.strip().lower() == NONE for text in stated):
        return
    codes_of = {column: suspected_codes(rows.kept(rows.numbers[column].values)) for column in rows.score_columns}
    titles = [column.title for column, codes in codes_of.items() if codes]
    if not titles:
        return
    texts = [exact_text(code) for code in sorted(set().union(*codes_of.values()))]
    everywhere = ", in every column of scores" if len(titles) < len(codes_of) else ""
    answers = (
        Answer(f"Leave out {listed(texts)} as missing{everywhere}", {"missing": (*stated, *texts)}, not everywhere),
        Answer("Use them as scores", {"missing": (*stated, NONE)}),
    )
    message = f"Far from the other scores in {quoted(titles)} lies {listed(texts, 'or')}. Is that a code for missing?"
    yield Problem(message, "missing", answers)


def about_spellings(rows: Rows) -> Iterator[Problem]:
    """Whether groups such as north and North are one."""
    column = rows.roles.first("group_column")
    if not column or rows.options.group_spellings:
        return
    try:
        commonest_of = rows.other_spellings(column)
    except InputError:  # too many groups are refused later, since the answers to other doubts may leave fewer
        return
    if not commonest_of:
        return
    pairs = [f"{quoted(spelling)} beside {quoted(commonest)}" for spelling, commonest in commonest_of.items()]
    if len(pairs) > _SPELLINGS_QUOTED:
        pairs[_SPELLINGS_QUOTED:] = [f"{len(pairs) - _SPELLINGS_QUOTED:,} more"]
    answers = (
        Answer("Merge them, under the commonest spelling", {"group_spellings": ("merge",)}, is_likely=True),
        Answer("Keep them as separate groups", {"group_spellings": ("keep",)}),
    )
    yield Problem(f"{quoted(column.title)} has {listed(pairs)}. Is that the same group?", "group_spellings", answers)


def about_hidden_rows(rows: Rows) -> Iterator[Problem]:
    """Whether to use the rows that a workbook hides."""
    if rows.options.hidden_rows or not len(rows.loaded.hidden):
        return
    hidden = len(np.setdiff1d(rows.loaded.hidden, rows.not_cases))
    if not hidden:
        return
    answers = (Answer("Use them too", {"hidden_rows": ("use",)}), Answer("Leave them out", {"hidden_rows": ("skip",)}))
    message = f"The sheet hides {counted(hidden, 'row')}, as a filter does. Should they be used?"
    yield Problem(message, "hidden_rows", answers)


def about_bad_rows(rows: Rows) -> Iterator[Problem]:
    """Whether to leave out the rows that cannot be read."""
    bad_by_cause = {cause: bad for cause, bad in rows.left_out.items() if cause.is_fault}
    if rows.options.skip_bad_rows or not bad_by_cause:
        return
    total = sum(len(bad) for bad in bad_by_cause.values())
    lines = [line for cause, bad in bad_by_cause.items() for line in rows.quote(bad, cause.reason)]
    lines.sort(key=lambda bad_line: (bad_line.file, bad_line.line))

    sentences = [f"{counted(total, 'row')} cannot be read."]
    if total > LINES_QUOTED:
        sentences.append(f"These are the first {LINES_QUOTED}.")
    sentences += _hints(rows, lines)
    answers = []
    if total * _ROWS_FOR_EACH_SKIPPED <= rows.height - len(rows.not_cases):
        text = "Leave this row out" if total == 1 else f"Leave these {total:,} rows out"
        answers.append(Answer(text, {"skip_bad_rows": ()}))
    yield Problem(" ".join(sentences), "data", answers, lines[:LINES_QUOTED])


def _hints(rows: Rows, lines: Sequence[BadLine]) -> Iterator[str]:
    """Advice on the usual faults that the bad lines of the file show."""
    text = " ".join(bad_line.text for bad_line in lines).lower()
    if "inf" in text:
        yield "Leaving out infinite scores biases the result. Write a number beyond the others instead."
    if "<lo" in text.replace(" ", ""):  # <LOD or <LOQ
        yield "Leaving out scores beyond a detection limit biases the result. Write the limit, as in <0.01."
    if rows.table.separator == "," and Cause(OmissionKind.RAGGED) in rows.left_out:
        yield "A decimal comma, or a comma in a label, splits a field that is not in quotes."
    if '"""' in text:
        yield "A quotation mark may not be closed."
    if UNSAVED_FORMULA in text:
        yield "Open the workbook in a spreadsheet and save it, so that its formulas are calculated."


def about_nothing_left(rows: Rows) -> Iterator[Problem]:
    """A fault if no case remains. It is not among DOUBTS, since the answer to any of those may cure it."""
    has_cases = len(rows.dropped) < rows.height
    if has_cases and rows.roles.first("positives_column"):  # there a row stays in use when its cells are blank
        has_cases = any(np.isfinite(rows.kept(numbers.values)).any() for numbers in rows.numbers.values())
    if has_cases:
        return
    if not rows.left_out:
        yield Problem("There are no rows left to use: no row is a case.")
        return
    totals: Counter[str] = Counter()
    for cause, left_out in rows.left_out.items():
        totals[cause.reason] += len(left_out)
    reasons = "; ".join(f"{reason}: {total:,}" for reason, total in totals.items())
    yield Problem(f"There are no rows left to use ({reasons}).")


DOUBTS = (
    about_truth,
    about_confidence,
    about_predictions,
    about_counts,
    about_weights,
    about_repeats,
    about_spellings,
    about_missing_codes,
    about_limits,
    about_hidden_rows,
    about_bad_rows,
)
