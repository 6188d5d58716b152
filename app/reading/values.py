"""Every row's label and numbers. One quick pass reads the ordinary rows; the others get a second, closer look."""

from dataclasses import dataclass

import polars as pl

from app.reading import labels, numbers
from app.reading.columns import Column, Roles
from app.reading.fields import SPARE_FIELDS, Fields, field, read_fields
from app.reading.layout import Layout
from app.reading.leftovers import COUNT, LABEL, Omission, Sorting, is_valid_count, omission, sort_out
from app.reading.options import Limits, ReadOptions
from app.reading.problems import Answer, Notice, Refusal, TooLarge, quoted


@dataclass(frozen=True)
class Values:
    """`frame` has the usable rows: LABEL as an index into `labels`, the scores in order, and COUNT if there is one."""

    frame: pl.DataFrame
    labels: list[str | None]
    ignored: set[str]
    omissions: list[Omission]
    notices: list[Notice]


def score_key(position: int) -> str:
    return f"score {position}"


def read_values(text: bytes, layout: Layout, roles: Roles, options: ReadOptions, limits: Limits) -> Values:
    numeric = {score_key(position): column for position, column in enumerate(roles.scores)}
    numeric |= {COUNT: roles.count} if roles.count else {}
    samples = {key: [row.raw[c.field] for row in layout.sample if c.field < len(row.raw)] for key, c in numeric.items()}
    marks = {key: options.decimal_mark or _settle(sample, layout)[0] for key, sample in samples.items()}
    quick = [numbers.parse_commonest(field(c.field), marks[key], samples[key]).alias(key) for key, c in numeric.items()]
    spellings = pl.Categories.random()
    label = field(roles.label.field).fill_null("").cast(pl.Categorical(spellings)).alias(LABEL)
    surplus = _surplus(layout, roles)
    fields, frame = read_fields(text, layout, [label, *quick, surplus.alias("surplus")], limits)

    names = _label_names(spellings, roles.label, limits)
    found = labels.matching(options.ignore_label, [name for name in dict.fromkeys(names) if name])
    ignored = {name for matches in found.values() for name in matches}
    notices = [*fields.notices]
    if absent := [wanted for wanted, matches in found.items() if not matches]:
        notices.append(Notice("label_absent", f"The label to leave out, {quoted(absent)}, does not occur."))

    coded = frame.with_columns(pl.col(LABEL).to_physical())
    unlabelled = [code for code, name in enumerate(names) if name is None]
    totals = [coded.height - back for back in layout.totals if back <= coded.height]
    is_odd = coded.select(_is_odd(numeric, unlabelled)).to_series()
    is_odd = is_odd.scatter(totals, True) if totals else is_odd
    ignored_codes = [code for code, name in enumerate(names) if name in ignored]
    omissions: list[Omission] = []
    if ignored_codes:
        coded = coded.with_row_index("row")
    usable = coded.drop("surplus")
    if is_odd.any():
        odd = fields.lines(is_odd.arg_true()).with_columns(coded[LABEL].filter(is_odd))
        sorting = Sorting(
            numeric={
                key: (c, _final_mark(c, marks[key], samples[key], odd, fields, options)) for key, c in numeric.items()
            },
            surplus=surplus,
            unlabelled=unlabelled,
            ignored=ignored_codes,
            totals=totals,
        )
        repaired, omissions = sort_out(odd, sorting, fields.layout, options.skip_bad_rows)
        usable = pl.concat([usable.filter(~is_odd), repaired.select(usable.columns)])
    if ignored_codes:
        rows = usable.filter(pl.col(LABEL).is_in(ignored_codes)).sort("row")
        omissions += [omission("label left out on request", rows, layout)] if rows.height else []
        usable = usable.drop("row")
    return Values(usable, names, ignored, omissions, notices)


def _surplus(layout: Layout, roles: Roles) -> pl.Expr:
    """Whether a row has fields beyond the table."""
    width = len(layout.names)
    beyond = [field(index).str.strip_chars() != "" for index in range(width, width + SPARE_FIELDS)]
    last = max(c.field for c in (roles.label, *roles.scores, roles.count, *roles.unused) if c and (c.name or c.filled))
    stray = [c.field for c in roles.unused if not c.name and 2 * c.filled < len(layout.sample)]
    if layout.separator == "," and (spare := [*stray, *range(last + 1, width)]):
        # After a trailing comma, an empty column can catch the second half of 0,87.
        beyond.append(field(min(spare)).str.contains(r"^[0-9.]+$"))
    return pl.any_horizontal(beyond).fill_null(False)


def _is_odd(numeric: dict[str, Column], unlabelled: list[int]) -> pl.Expr:
    sound = [is_valid_count(pl.col(key)) if key == COUNT else pl.col(key).is_finite() for key in numeric]
    odd = pl.col("surplus") | ~pl.all_horizontal(sound).fill_null(False)
    return odd | pl.col(LABEL).is_in(unlabelled) if unlabelled else odd


def _label_names(spellings: pl.Categories, column: Column, limits: Limits) -> list[str | None]:
    texts = spellings.to_series()
    if texts.count() > limits.max_labels:
        what = f"The label column, {quoted([column.title])}, has more different values than"
        raise TooLarge(what, f"{limits.max_labels:,}", "max_labels", "Is it the right column?")
    return labels.canonical(texts.fill_null("").to_list())


def _settle(cells: list[str] | pl.Series, layout: Layout) -> tuple[str | None, str | None]:
    return numbers.settle_mark(pl.Series(cells, dtype=pl.String).str.strip_chars(), layout.separator == ",")


def _final_mark(
    column: Column, assumed: str | None, sample: list[str], odd: pl.DataFrame, fields: Fields, options: ReadOptions
) -> str:
    """The mark that the whole column settles on, which must be the one that the quick pass assumed."""
    if options.decimal_mark:
        return options.decimal_mark
    cells = pl.concat([pl.Series(sample, dtype=pl.String), odd.select(field(column.field)).to_series()])
    mark, doubt = _settle(cells, fields.layout)
    if mark and assumed in (None, mark):
        return mark
    problem = "mixes decimal points and decimal commas."
    texts = ["The decimal mark is a point", "The decimal mark is a comma"]
    if doubt:
        problem = f"has {quoted([doubt])}, which reads two ways."
        texts = [f"{doubt} is {numbers.parse_texts([doubt], mark)[0]:g}" for mark in ".,"]
    answers = [Answer(text, {"decimal_mark": (mark,)}) for text, mark in zip(texts, ".,", strict=True)]
    if fields.layout.separator == ";":
        answers.reverse()
    raise Refusal(f"{quoted([column.title])} {problem} Which is the decimal mark?", "decimal_mark", answers)
