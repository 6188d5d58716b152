"""Refusals, with the answers that would let the work go on, and notices."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

ANSWERS_LISTED = 30
_OPTIONS_WIDTH = 32  # so that the answers' texts line up
Given = Mapping[str, tuple[str, ...]]  # options as text; a switch is set by an empty tuple


@dataclass(frozen=True)
class Answer:
    """One way forward. It is likely only where the data give evidence for it."""

    text: str
    options: Given
    is_likely: bool = False


@dataclass(frozen=True)
class BadLine:
    """A line of the file, quoted to show a problem."""

    line: int
    text: str
    reason: str
    file: str = ""  # its name, if there are several

    @property
    def place(self) -> str:
        return f"line {self.line} of {self.file}" if self.file else f"line {self.line}"


@dataclass(frozen=True)
class Problem:
    """A fault in an option or in the data or, with answers, a doubt about them."""

    message: str
    field: str = "data"
    answers: Sequence[Answer] = ()
    lines: Sequence[BadLine] = ()
    place: int = 0  # which of the option's values it is about
    four_counts: Mapping[str, int] | None = None  # if the data are for Four counts instead: those that are known

    @property
    def likely(self) -> Answer | None:
        return next((answer for answer in self.answers if answer.is_likely), None)


@dataclass(frozen=True)
class Notice:
    """Something to know about a result. Code goes by `code`, never by the message."""

    code: str
    message: str
    remedy: Answer | None = None


class InputError(ValueError):
    """An option or the data cannot be used. `problems` has every fault and doubt that could be seen at once."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.explain(str, _as_keywords))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles any subclass as a plain InputError, since their constructors take other arguments."""
        return InputError, self.problems

    @property
    def likely(self) -> Given:
        """The likely answers to all the doubts that have one."""
        return likely_options(self.problems)

    def explain(self, name_of: Callable[[str], str], spell: Callable[[Given], str]) -> list[str]:
        """Lines for a person, given how an interface names one option and spells several with their values."""
        lines = []
        for problem in self.problems:
            is_about_option = problem.field != "data" and not problem.answers
            lines.append(f"{name_of(problem.field)}: {problem.message}" if is_about_option else problem.message)
            lines += [f"  {bad.place}: {bad.text}   ({bad.reason})" for bad in problem.lines]
            if problem.answers:
                lines += _answer_lines(problem.answers, spell)
                lines.append("")
        if self.likely:
            settles_all = all(problem.likely for problem in self.problems)
            lines.append("Most likely:" if settles_all else "Most likely, with your answer to the rest:")
            lines.append(f"  {spell(self.likely)}")
        elif not lines[-1]:
            lines.pop()
        return lines


def _answer_lines(answers: Sequence[Answer], spell: Callable[[Given], str]) -> list[str]:
    lines = ["Answer with one of these:" if len(answers) > 1 else "Answer with:"]
    for answer in answers[:ANSWERS_LISTED]:
        lines.append(f"  {spell(answer.options):<{_OPTIONS_WIDTH}}  {answer.text}")
    if len(answers) > ANSWERS_LISTED:
        lines.append(f"  and {len(answers) - ANSWERS_LISTED:,} more")
    return lines


def _as_keywords(options: Given) -> str:
    """Options as Python's keyword arguments."""
    keywords = []
    for name, texts in options.items():
        if not texts:
            keywords.append(f"{name}=True")
        elif len(texts) == 1:
            keywords.append(f"{name}={texts[0]!r}")
        else:
            keywords.append(f"{name}={list(texts)!r}")
    return ", ".join(keywords)


def likely_options(problems: Sequence[Problem]) -> dict[str, tuple[str, ...]]:
    """The options of all the likely answers. Where several set one option, it gets each of their values once."""
    merged: dict[str, tuple[str, ...]] = {}
    for problem in problems:
        if not problem.likely:
            continue
        for name, texts in problem.likely.options.items():
            earlier = merged.get(name, ())
            merged[name] = tuple(dict.fromkeys((*earlier, *texts)))
    return merged


def refusal(message: str, field: str = "data", answers: Sequence[Answer] = ()) -> InputError:
    """An error with a single problem."""
    return InputError(Problem(message, field, answers))


class TooLarge(InputError):
    """A limit was passed. `setting` is its name among the Limits, and `what` ends as in “There are more rows than”."""

    def __init__(self, what: str, limit: str, setting: str, advice: str = "") -> None:
        message = f"{what} the limit of {limit} (set by FOURFOLD_{setting.upper()}). {advice}"
        super().__init__(Problem(message.strip()))
        self.setting = setting


class NoRows(InputError):
    """A file has nothing in it, or only a header."""
