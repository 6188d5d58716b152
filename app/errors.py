"""Refusals, with the answers that would let the work go on, and notices."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

ANSWERS_LISTED = 30
Given = Mapping[str, tuple[str, ...]]  # options as text; a switch is set by an empty tuple


@dataclass(frozen=True)
class Answer:
    """One way forward. It is likely only where the data give evidence for it."""

    text: str
    options: Given
    is_likely: bool = False


@dataclass(frozen=True)
class BadLine:
    line: int
    text: str
    reason: str


@dataclass(frozen=True)
class Problem:
    """A fault in an option or in the data or, with answers, a doubt about them."""

    message: str
    field: str = "data"
    answers: Sequence[Answer] = ()
    lines: Sequence[BadLine] = ()
    place: int = 0  # which of the option's values it is about

    @property
    def likely(self) -> Answer | None:
        return next((answer for answer in self.answers if answer.is_likely), None)


@dataclass(frozen=True)
class Notice:
    code: str
    message: str
    remedy: Answer | None = None


def _as_keywords(options: Given) -> str:
    values = {name: texts[0] if len(texts) == 1 else list(texts) or True for name, texts in options.items()}
    return ", ".join(f"{name}={value!r}" for name, value in values.items())


class InputError(ValueError):
    """An option or the data cannot be used. `problems` has every fault and doubt that could be seen at once."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.explain(str, _as_keywords))

    def __reduce__(self) -> tuple[Any, ...]:
        return InputError, self.problems

    @property
    def likely(self) -> Given:
        """The likely answers to all the doubts that have one."""
        return likely_options(self.problems)

    def explain(self, name_of: Callable[[str], str], spell: Callable[[Given], str]) -> list[str]:
        """Lines for a person, given how an interface names one option and spells several with their values."""
        lines = []
        for problem in self.problems:
            answers, is_about_option = problem.answers, problem.field != "data" and not problem.answers
            lines.append(f"{name_of(problem.field)}: {problem.message}" if is_about_option else problem.message)
            lines += [f"  line {bad.line}: {bad.text}   ({bad.reason})" for bad in problem.lines]
            lines += ["Answer with" + (" one of these:" if len(answers) > 1 else ":")] if answers else []
            lines += [f"  {spell(answer.options):<32}  {answer.text}" for answer in answers[:ANSWERS_LISTED]]
            lines += [f"  and {len(answers) - ANSWERS_LISTED:,} more"] if len(answers) > ANSWERS_LISTED else []
            lines += [""] if answers else []
        if self.likely:
            is_whole = all(problem.likely for problem in self.problems)
            return [
                *lines,
                "Most likely:" if is_whole else "Most likely, with your answer to the rest:",
                f"  {spell(self.likely)}",
            ]
        return lines if lines[-1] else lines[:-1]


def likely_options(problems: Sequence[Problem]) -> dict[str, tuple[str, ...]]:
    merged: dict[str, tuple[str, ...]] = {}
    for answer in filter(None, (problem.likely for problem in problems)):
        merged |= {
            name: tuple(dict.fromkeys((*merged.get(name, ()), *texts))) for name, texts in answer.options.items()
        }
    return merged


def refusal(message: str, field: str = "data", answers: Sequence[Answer] = ()) -> InputError:
    return InputError(Problem(message, field, answers))


class TooLarge(InputError):
    def __init__(self, what: str, limit: str, setting: str, advice: str = "") -> None:
        super().__init__(Problem(f"{what} the limit of {limit} (set by FOURFOLD_{setting.upper()}). {advice}".strip()))
        self.setting = setting
