"""The table of settings: the options that a report was worked out with."""

from collections.abc import Iterator
from typing import Any

from ..options import Cells, Display, Option, declared
from ..reading.options import Judged, ReadOptions
from ..render.document import Cell, Column, Medium, Row, Table
from ..render.json_values import Json
from ..render.style import stated_percent
from ..requirement import Required
from ..rules import Choice, Number
from ..study import Scored
from ..text import clipped, quoted
from .section import Context, Section

_IDLE_AT_DEFAULT = ("beta", "power")


class OptionsInForce(Section):
    """The options in force, apart from those that say what the data are."""

    is_per_score = False

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        rows = []
        for option in _options_of(context):
            is_idle = option.name in _IDLE_AT_DEFAULT and context.analysis.value(option.name) == option.default
            is_shown_elsewhere = option.name in declared(Display, Required)
            if is_shown_elsewhere or (is_idle and medium != "complete"):
                continue
            for title, value in _titled_values(option, context):
                rows.append(Row(option.name, title, [_cell_of(option, value, medium)]))
        yield Table("settings", "Settings", "Setting", [Column("value", "Value", is_text=True)], rows)

    def json(self, context: Context) -> Json:
        return {"settings": {option.name: _json_of(option, context) for option in _options_of(context)}}


def _options_of(context: Context) -> list[Option]:
    about_the_data = declared(Cells, ReadOptions).keys() - declared(Judged).keys()
    return [option for name, option in context.analysis.options.items() if name not in about_the_data]


def _titled_values(option: Option, context: Context) -> Iterator[tuple[str, Any]]:
    """Each value that is set, with the title of its row."""
    for title, value in _values_by_title(option, context).items():
        if option.repeats:
            for item in value:
                yield title, item
        elif value is not None and value is not False:
            yield title, value


def _values_by_title(option: Option, context: Context) -> dict[str, Any]:
    """The option's one value or, where tests have their own, that of each test that is not a prediction."""
    if not option.is_per_test:
        return {option.label: context.analysis.value(option.name)}
    has_several = len(context.study.scores) > 1
    by_title = {}
    for score, value in _by_score(option, context):
        if not score.is_prediction:
            title = f"{option.label} of {quoted(score.name)}" if has_several else option.label
            by_title[title] = value
    return by_title


def _by_score(option: Option, context: Context) -> list[tuple[Scored, Any]]:
    return [(score, context.analysis.value(option.name, score.reference)) for score in context.study.scores]


def _cell_of(option: Option, value: Any, medium: Medium) -> Cell:
    rule = option.rule
    if isinstance(rule, Number) and not isinstance(value, str):
        if rule.is_share and medium != "complete":
            return Cell(stated_percent(value))
        return Cell(value, "count" if rule.is_whole else "exact")
    if isinstance(rule, Choice):
        return Cell(rule.choices[value])
    return Cell("Yes" if value is True else clipped(value))


def _json_of(option: Option, context: Context) -> Any:
    """The option's value. Where tests have their own, a list in the order of `scores`, or for cuts a dict by name."""
    entries = context.analysis.entries.get(option.name, ())
    if not any(entry.test for entry in entries):
        value = context.analysis.value(option.name)
        return [value] if option.name == "direction" else value
    if option.repeats:
        return {score.name: values for score, values in _by_score(option, context) if values}
    return [value for _, value in _by_score(option, context)]
