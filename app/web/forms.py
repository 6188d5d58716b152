"""The pages' forms. WTForms applies each option's own rule, and keeps what was typed beside its error."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from wtforms import Field, Form

from ..errors import InputError, Problem
from ..options import Option, Options, OptionSet, declared
from ..render.style import stated_percent
from ..rules import Choice, Number, Switch
from ..sections.rates import odds_in_words


class Texts(dict[str, list[str]]):
    """Options as text, in the shape of form data."""

    def getlist(self, name: str) -> list[str]:
        return self.get(name, [])


class OptionField(Field):
    data: Any

    def __init__(self, option: Option, **kwargs: Any) -> None:
        super().__init__(option.label, description=option.help, default=option.default, **kwargs)
        self.option, self.is_switch = option, isinstance(option.rule, Switch)
        self.choices = option.rule.choices if isinstance(option.rule, Choice) else None

    def process_formdata(self, valuelist: Sequence[str]) -> None:
        try:
            self.data = self.option.accept([text or "yes" for text in valuelist] if self.is_switch else valuelist)
        except InputError as error:
            raise ValueError(error.problems[0].message) from None

    @property
    def texts(self) -> list[str]:
        """What the user typed, or else the value. A share is written as a percentage, which cannot be mistaken."""
        if typed := [text for text in self.raw_data or () if text.strip()]:
            return typed
        return (
            [stated_percent(self.data)]
            if self._is_share and isinstance(self.data, float)
            else self.option.texts(self.data)
        )

    @property
    def _is_share(self) -> bool:
        return isinstance(self.option.rule, Number) and self.option.rule.is_share

    def reading_of(self, index: int) -> str:
        """How a share was understood, unless it was typed as a percentage."""
        values = self.data if self.option.repeats else (self.data,)
        if (
            not self._is_share
            or self.errors
            or index >= min(len(values), len(self.texts))
            or values[index] is None
            or "%" in (text := self.texts[index])
        ):
            return ""
        percent = stated_percent(float(f"{values[index]:.6g}"))
        if not text.strip(" 0123456789.,"):
            odds = f" ({odds})" if self.name == "prevalence" and (odds := odds_in_words(values[index])) else ""
            return f"Read as {percent}{odds}. For {text.strip()}%, type the % sign."
        return f"Read as {percent}."


class OptionsForm(Form):
    kinds: tuple[type[OptionSet], ...] = ()
    form_errors: list[str]

    def option_fields(self) -> Iterator[OptionField]:
        return (field for field in self if isinstance(field, OptionField))

    def options(self, **changes: object) -> Options:
        """A field with an error has its default."""
        return Options(self.kinds, {field.name: field.data for field in self.option_fields()} | changes)

    def show(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            if problem.field in self:
                self[problem.field].errors = [*self[problem.field].errors, problem.message]
            else:
                self.form_errors = [*self.form_errors, problem.message]

    def changed(self) -> Texts:
        """The valid options that differ from their defaults."""
        kept = (field for field in self.option_fields() if not field.process_errors and field.data != field.default)
        return Texts({field.name: field.texts for field in kept})


def _form_class(kinds: tuple[type[OptionSet], ...]) -> type[OptionsForm]:
    fields = {name: OptionField(option) for name, option in declared(*kinds).items()}
    return type("Form", (OptionsForm,), {"kinds": kinds, **fields})


form_class: Callable[..., type[OptionsForm]] = cache(_form_class)


def validated(kinds: tuple[type[OptionSet], ...], given: Mapping[str, list[str]]) -> OptionsForm:
    """Each option by its own rule. What is wrong with them together is the caller's to show."""
    form = form_class(kinds)(Texts({"": [], **given}))  # WTForms skips the rules if it is given nothing
    form.validate()
    return form
