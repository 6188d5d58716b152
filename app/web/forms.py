"""The pages' forms. WTForms applies each option's own rule, and keeps what was typed beside its error."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from wtforms import Field, Form

from ..analysis import Analysis
from ..errors import Problem
from ..options import Entry, Option, OptionSet, declared
from ..render.style import stated_percent
from ..rules import Choice, Number, Switch
from ..sections.rates import odds_in_words


class Texts(dict[str, list[str]]):
    """Options as text, in the shape of form data."""

    def getlist(self, name: str) -> list[str]:
        return self.get(name, [])

    def without(self, names: Iterable[str]) -> "Texts":
        unwanted = set(names)
        return Texts({name: texts for name, texts in self.items() if name not in unwanted})


def drafted(kinds: tuple[type[OptionSet], ...], given: Mapping[str, list[str]]) -> Analysis:
    """The analysis that a query or a form asks for. A switch that is named without a value is on."""
    switches = [name for name, option in declared(*kinds).items() if isinstance(option.rule, Switch)]
    switched_on = {name: [text or "yes" for text in given[name]] for name in switches if name in given}
    return Analysis.draft(kinds, {**given, **switched_on})


def says_something(option: Option, entries: Sequence[Entry]) -> bool:
    """Whether an address must carry them: they differ from the default, or are still to be corrected."""
    return bool(entries) and (option.value_of(entries) != option.default or bool(option.faults(entries)))


def query_of(analysis: Analysis) -> Texts:
    """The options that are the same for every test, as they were typed."""
    query = Texts()
    for name, option in analysis.options.items():
        if says_something(option, analysis.entries_for(name)):
            query[name] = analysis.texts(name)
    return query


class OptionField(Field):
    data: Any

    def __init__(self, option: Option, **kwargs: Any) -> None:
        super().__init__(option.label, description=option.help, default=option.default, **kwargs)
        self.option = option
        self.is_switch = isinstance(option.rule, Switch)
        self.is_share = isinstance(option.rule, Number) and option.rule.is_share
        self.choices = option.rule.choices if isinstance(option.rule, Choice) else None
        self.entries: tuple[Entry, ...] = ()
        self.error_place = 0  # which of its controls an error stands beside

    def process_formdata(self, valuelist: Sequence[str]) -> None:
        self.entries = self.option.entries_of(valuelist)
        self.data = self.option.value_of(self.entries)
        for fault in self.option.faults(self.entries):
            self.error_place = fault.place
            raise ValueError(fault.message)

    @property
    def typed(self) -> list[str]:
        return [entry.text for entry in self.entries]

    @property
    def texts(self) -> list[str]:
        """What the user typed, or else the default. A share is written as a percentage, which cannot be mistaken."""
        if self.entries or self.option.repeats or self.default is None:
            return self.typed
        return [stated_percent(self.default) if self.is_share else self.option.rule.write(self.default)]

    def reading_of(self, place: int) -> str:
        """How a share was understood, unless it was typed as a percentage."""
        if not self.is_share or self.errors or place >= len(self.entries):
            return ""
        entry = self.entries[place]
        if entry.value is None or "%" in entry.text:
            return ""
        percent = stated_percent(float(f"{entry.value:.6g}"))
        is_bare_number = not entry.text.strip(" 0123456789.,")
        if not is_bare_number:
            return f"Read as {percent}."
        if self.name == "prevalence" and (odds := odds_in_words(entry.value)):
            percent += f" ({odds})"
        return f"Read as {percent}. For {entry.text}%, type the % sign."


class OptionsForm(Form):
    form_errors: list[str]

    def option_fields(self) -> Iterator[OptionField]:
        return (field for field in self if isinstance(field, OptionField))

    def show(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            if problem.field in self:
                field = self[problem.field]
                field.errors = [*field.errors, problem.message]
                field.error_place = problem.place
            else:
                self.form_errors = [*self.form_errors, problem.message]


def _form_class(kinds: tuple[type[OptionSet], ...]) -> type[OptionsForm]:
    fields = {name: OptionField(option) for name, option in declared(*kinds).items()}
    return type("Form", (OptionsForm,), fields)


form_class: Callable[..., type[OptionsForm]] = cache(_form_class)


def form_for(analysis: Analysis, test: str | None = None) -> OptionsForm:
    """The controls of an analysis, with one test's own settings. What conflicts is the caller's to show."""
    texts = Texts({name: analysis.texts(name, test) for name in analysis.options})
    form = form_class(analysis.kinds)(texts)
    form.validate()
    return form
