"""Every row's label and numbers. One quick pass reads the ordinary rows; the others get a second, closer look."""

from dataclasses import dataclass

import polars as pl

from . import labels, numbers
from .columns import Column
from .fields import SPARE_FIELDS, Fields, Types, data_contain, field, read_fields
from .layout import Layout
from .leftovers import COUNT, LABEL, SURPLUS, Omission, Sorting, cell_key, is_valid_count, omission, sort_out
from .options import Limits, ReadOptions
from .problems import Answer, Notice, Refusal, TooLarge, quoted
from .roles import Roles


@dataclass(frozen=True)
class Values:
    """`frame` has LABEL (an index into `labels`, null in a row not to be used), the scores, and any COUNT."""

    frame: pl.DataFrame
    labels: list[str | None]
    ignored: set[str]
    omissions: list[Omission]
    notices: list[Notice]


def score_key(position: int) -> str:
    return f"score {position}"


@dataclass(frozen=True)
class _Numeric:
    """A column of numbers, with its sampled cells and the decimal mark that they suggest."""

    key: str
    column: Column
    sample: list[str]
    mark: str | None

    @classmethod
    def of(cls, key: str, column: Column, layout: Layout, options: ReadOptions) -> "_Numeric":
        sample = [row.raw[column.field] for row in layout.sample if column.field < len(row.raw)]
        # Whole numbers show no mark, so a 1.250 further down must get the closer look.
        is_telling = layout.separator == "," or any("." in cell or "," in cell for cell in sample)
        return cls(key, column, sample, options.decimal_mark or (_settle(sample, layout)[0] if is_telling else None))


def read_values(text: bytes, layout: Layout, roles: Roles, options: ReadOptions, limits: Limits) -> Values:
    by_key = {score_key(position): column for position, column in enumerate(roles.scores)} | {COUNT: roles.count}
    numeric = [_Numeric.of(key, column, layout, options) for key, column in by_key.items() if column]
    spellings = pl.Categories.random()
    fields, frame = _quick_pass(text, layout, roles, numeric, spellings, limits)

    names = _label_names(spellings, roles.label, limits)
    frame = frame.with_columns(pl.col(LABEL).to_physical())  # only now: polars forgets spellings that no column uses
    ignored, notices = labels.to_ignore(options.ignore_label, names)
    sorting = Sorting(
        unlabelled=[code for code, name in enumerate(names) if name is None],
        ignored=[code for code, name in enumerate(names) if name in ignored],
        maybe_header=[0] if layout.may_start_with_header else [],
        totals=[frame.height - back for back in layout.totals if back <= frame.height],
    )
    is_odd = frame.select(_is_odd(numeric, sorting.unlabelled)).to_series()
    is_odd = is_odd.scatter(singled_out, True) if (singled_out := sorting.maybe_header + sorting.totals) else is_odd
    frame = frame.drop(SURPLUS)
    repaired, omissions = frame.clear().with_row_index("row"), list[Omission]()
    if is_odd.any():
        cells = [field(one.column.field).fill_null("").str.strip_chars().alias(cell_key(one.key)) for one in numeric]
        odd = fields.lines(is_odd.arg_true(), [*cells, _surplus(layout, roles, closely=True)])
        odd = odd.with_columns(frame[LABEL].gather(odd["row"]))
        marks = {one.key: options.decimal_mark or _final_mark(one, odd[cell_key(one.key)], layout) for one in numeric}
        repaired, omissions = sort_out(odd, marks, sorting, layout, options.skip_bad_rows)
        repaired = repaired.select("row", *frame.columns)
        # Taking their label away retires the odd rows without a copy of all the others.
        frame = frame.with_columns(pl.when(~is_odd).then(LABEL).alias(LABEL))
    if sorting.ignored:
        rows = pl.concat([frame.with_row_index("row"), repaired]).filter(pl.col(LABEL).is_in(sorting.ignored))
        omissions += [omission("label left out on request", rows.sort("row"), layout)] if rows.height else []
    return Values(pl.concat([frame, repaired.drop("row")]), names, ignored, omissions, [*fields.notices, *notices])


def _quick_pass(
    text: bytes, layout: Layout, roles: Roles, numeric: list[_Numeric], spellings: pl.Categories, limits: Limits
) -> tuple[Fields, pl.DataFrame]:
    types: dict[int, pl.DataType] = {roles.label.field: pl.Categorical(spellings)}
    wanted = [field(roles.label.field).fill_null("").alias(LABEL), _surplus(layout, roles)]
    mark = _plain_mark(text, layout, numeric)
    for one in numeric:
        cell = field(one.column.field)
        types |= {one.column.field: pl.Float64()} if mark else {}
        wanted.append((cell if mark else numbers.parse_commonest(cell, one.mark, one.sample)).alias(one.key))
    return read_fields(text, layout, Types(types, mark == ","), wanted, limits)


def _plain_mark(text: bytes, layout: Layout, numeric: list[_Numeric]) -> str | None:
    """The decimal mark, if the numbers are so plain that polars can be left to read them."""
    cells = [cell for one in numeric for cell in one.sample]
    mark = numeric[0].mark
    if any(one.mark != mark for one in numeric) or any("%" in cell or cell != cell.strip() for cell in cells):
        return None
    # Told of decimal commas, polars still takes 1.234 for about one.
    is_doubtful = mark == "," and (layout.separator == "," or data_contain(b".", text, layout))
    return None if is_doubtful or data_contain(b'"', text, layout) else mark


def _surplus(layout: Layout, roles: Roles, closely: bool = False) -> pl.Expr:
    """Whether a row's fields do not fit the table. Only the closer look excuses extra ones that are just spaces."""
    width = len(layout.names)
    spares = (field(index) for index in range(width, width + SPARE_FIELDS))
    beyond = [(spare.str.strip_chars() if closely else spare) != "" for spare in spares]
    last = max(c.field for c in (roles.label, *roles.scores, roles.count, *roles.unused) if c)
    stray = [c.field for c in roles.unused if not c.name and 2 * c.filled < len(layout.sample)]
    if layout.separator == "," and (spare := [*stray, *range(last + 1, width)]):
        # After a trailing comma, an empty column can catch the second half of 0,87.
        beyond.append(field(min(spare)).str.contains(r"^[0-9.]+$"))
    if layout.separator == " " and width > 2:
        # Between spaces, an empty cell shifts the rest of its row to the left.
        beyond.append(field(width - 1).cast(pl.String).fill_null("") == "")
    return pl.any_horizontal(beyond).fill_null(False).alias(SURPLUS)


def _is_odd(numeric: list[_Numeric], unlabelled: list[int]) -> pl.Expr:
    sound = [is_valid_count(pl.col(COUNT)) if one.key == COUNT else pl.col(one.key).is_finite() for one in numeric]
    odd = pl.col(SURPLUS) | ~pl.all_horizontal(sound).fill_null(False)
    return odd | pl.col(LABEL).is_in(unlabelled) if unlabelled else odd


def _label_names(spellings: pl.Categories, column: Column, limits: Limits) -> list[str | None]:
    texts = spellings.to_series()
    if texts.count() > limits.max_labels:
        what = f"The label column, {quoted([column.title])}, has more different values than"
        raise TooLarge(what, f"{limits.max_labels:,}", "max_labels", "Is it the right column?")
    return labels.canonical(texts.fill_null("").to_list())


def _settle(cells: list[str] | pl.Series, layout: Layout) -> tuple[str | None, str | None]:
    return numbers.settle_mark(pl.Series(cells, dtype=pl.String).str.strip_chars(), layout.separator == ",")


def _final_mark(numeric: _Numeric, odd_cells: pl.Series, layout: Layout) -> str:
    """The mark that the whole column settles on, which must be the one that the quick pass assumed."""
    mark, doubt = _settle(pl.concat([pl.Series(numeric.sample, dtype=pl.String), odd_cells]), layout)
    if mark and numeric.mark in (None, mark):
        return mark
    problem = "mixes decimal points and decimal commas."
    texts = ["The decimal mark is a point", "The decimal mark is a comma"]
    if doubt:
        problem = f"has {quoted([doubt])}, which reads two ways."
        texts = [f"{doubt} is {numbers.parse_texts([doubt], mark)[0]:g}" for mark in ".,"]
    answers = [Answer(text, {"decimal_mark": (mark,)}) for text, mark in zip(texts, ".,", strict=True)]
    if layout.separator == ";":
        answers.reverse()
    raise Refusal(f"{quoted([numeric.column.title])} {problem} Which is the decimal mark?", "decimal_mark", answers)
