"""The command line. Its options are made from the forms, so it validates exactly as the pages do."""

import importlib
import os
import shlex
import sys
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any, NoReturn, TypeVar

import click

from . import __version__
from .files import write_whole
from .form_fields import SwitchField
from .forms import CELLS, AnalyzeForm, CountsForm, OptionsForm, Values
from .options import Options
from .reading.options import ReadOptions
from .reading.problems import Answer, Refusal, printable
from .render.formats import FORMATS, PdfUnavailable
from .report import Report
from .service import report_counts, report_study
from .settings import BadSetting, Settings
from .study import study_data

ANSWERS_LISTED = 30
TEXT_ENDINGS = ("", "txt", "log", "out", "md")
Command = Callable[..., None]
Checked = TypeVar("Checked", bound=OptionsForm)


def _flag(name: str) -> str:
    return name.upper() if name in CELLS else "--" + name.replace("_", "-")


def _options_of(form: OptionsForm) -> Callable[[Command], Command]:
    options = [
        click.option(
            "--format", "format_", type=click.Choice(list(FORMATS)), help="Default: by --output's ending, or text."
        ),
        click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Default: standard output."),
    ]
    for field in form.option_fields():
        if field.name in CELLS:
            continue
        text = f"{field.label.text}. {field.description}" + (" Repeatable." if field.repeats else "")
        if isinstance(field, SwitchField):
            options.append(click.option(_flag(field.name), is_flag=True, help=text))
        else:
            text += "".join(f" Default: {default}." for default in field.texts)
            options.append(click.option(_flag(field.name), multiple=True, metavar=field.placeholder, help=text))

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="fourfold")
def main() -> None:
    """A calculator for binary classifiers and diagnostic tests."""


@main.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), show_default=True, help="0 takes any free port.")
def serve(host: str, port: int) -> None:
    """Serve the calculators in a browser."""
    from .web.server import serve_until_stopped

    try:
        serve_until_stopped(_settings(), host, port, announce=lambda url: click.echo(f"Fourfold is at {url}"))
    except (OSError, ValueError) as error:
        _refuse([f"Cannot serve on {host}, port {port}: {error}"])


# Unknown options pass as arguments so that a count of -1 is refused as a count.
@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("cells", nargs=-1, metavar="TP FP FN TN")
@_options_of(CountsForm())
def counts(cells: tuple[str, ...], format_: str | None, output: Path | None, **given: Any) -> None:
    """Metrics from the four counts of a confusion matrix."""
    if unknown := [cell for cell in cells if cell.startswith("--")]:
        raise click.NoSuchOption(unknown[0])
    if len(cells) != len(CELLS):
        raise click.UsageError(f"Give four counts, TP FP FN TN, not {len(cells)}.")
    form = _validated(CountsForm, given | {name: (cell,) for name, cell in zip(CELLS, cells, strict=True)})
    _write(report_counts(form.counts(), form.filled(Options)), _format_for(format_, output), output)


@main.command()
@click.argument("file", type=click.File("rb"))
@_options_of(AnalyzeForm())
def analyze(file: IO[bytes], format_: str | None, output: Path | None, **given: Any) -> None:
    """Metrics, areas and best thresholds from a FILE of labels and scores (- for standard input)."""
    # SciPy loads this on first use, which is slow. Here it loads while the file is read.
    threading.Thread(target=importlib.import_module, args=["scipy.special"]).start()
    form, settings = _validated(AnalyzeForm, given), _settings()
    if output and _is_same_file(file, output):
        _refuse(["--output: This is the input file, which would be overwritten."])
    options, format_ = form.filled(Options), _format_for(format_, output)
    try:
        study = study_data(file, form.filled(ReadOptions), options.direction, settings)
        report = report_study(study, options, progress=_show_progress)
    except Refusal as refusal:
        _refuse(_explain(refusal))
    _write(report, format_, output)


def _is_same_file(file: IO[bytes], path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(file.fileno()), path.stat())
    except OSError:
        return False


def _settings() -> Settings:
    try:
        return Settings.from_environment()
    except BadSetting as error:
        _refuse([str(error)])


def _validated(kind: type[Checked], given: dict[str, Any]) -> Checked:
    form = kind(Values({name: ["yes"] if value is True else list(value) for name, value in given.items() if value}))
    if not form.validate():
        _refuse(f"{_flag(field.name)}: {error}" for field in form for error in field.errors)
    return form


def _explain(refusal: Refusal) -> list[str]:
    lines = [
        refusal.message if refusal.field == "data" or refusal.answers else f"{_flag(refusal.field)}: {refusal.message}"
    ]
    lines += [f"  line {bad.line}: {bad.text}   ({bad.reason})" for bad in refusal.lines]
    if answers := refusal.answers:
        lines.append("Answer with" + (" one of these:" if len(answers) > 1 else ":"))
        lines += [f"  {_as_flags(answer):<32}  {answer.text}" for answer in answers[:ANSWERS_LISTED]]
        if len(answers) > ANSWERS_LISTED:
            lines.append(f"  and {len(answers) - ANSWERS_LISTED:,} more")
    return lines


def _as_flags(answer: Answer) -> str:
    words = []
    for name, values in answer.options.items():
        words += [word for value in values for word in (_flag(name), shlex.quote(value))] or [_flag(name)]
    return " ".join(words)


def _refuse(lines: Iterable[str]) -> NoReturn:
    click.echo("\n".join(map(printable, lines)), err=True)
    sys.exit(2)


def _show_progress(done: int, total: int) -> None:
    if sys.stderr and sys.stderr.isatty():
        click.echo(f"\rResampling: {done:,} of {total:,}", err=True, nl=done == total)


def _format_for(name: str | None, output: Path | None) -> str:
    ending = output.suffix[1:].lower() if output else ""
    if not name and ending not in (*FORMATS, *TEXT_ENDINGS):
        _refuse(
            [f"--output: Fourfold does not write .{ending} files. Use .txt, .json, .csv or .pdf, or give --format."]
        )
    name = name or (ending if ending in FORMATS else "text")
    if output is None and sys.stdout is None:
        _refuse(["Standard output is closed. Name a file with --output."])
    if name == "pdf" and output is None and sys.stdout.isatty():
        _refuse(["A PDF cannot be shown in a terminal. Name a file with --output."])
    return name


def _write(report: Report, name: str, output: Path | None) -> None:
    try:
        chunks = FORMATS[name].render(report)
        if output and str(output) != "-":
            write_whole(output, chunks)
        else:
            sys.stdout.buffer.writelines(chunks)
            sys.stdout.buffer.flush()
    except PdfUnavailable as error:
        _refuse([str(error)])
    except BrokenPipeError:
        raise  # click ends quietly, as after `| head`
    except OSError as error:
        _refuse([f"Cannot write {output or 'the report'}: {error.strerror}."])
