"""The command line. Its flags are made from the options' declarations."""

import contextlib
import importlib
import os
import shlex
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, NoReturn

import click

from . import __version__
from .calculators import ANALYZE, COUNTS, WITHOUT_DATA, Calculator, read_study, take_in
from .errors import Given, InputError, refusal
from .exports.formats import FORMATS, PdfUnavailable, format_for
from .files import write_whole
from .options import Cells, Option, declared
from .reading.sources.given import settings_source, sources_of
from .results import Results, analyse
from .rules import Switch
from .saved.code import flag_of
from .saved.originals import Originals
from .settings import BadSetting, Limits, Settings
from .stats.bootstrap import on_progress
from .text import printable

CELLS = tuple(declared(Cells))
Command = Callable[..., None]
_DATA_PATH = click.Path(exists=True, allow_dash=True, path_type=Path)


def _flag(name: str) -> str:
    return name.upper() if name in CELLS else flag_of(name)


def _as_flags(options: Given) -> str:
    words = []
    for name, texts in options.items():
        is_switch = not texts
        words += [_flag(name)] if is_switch else [f"{_flag(name)} {shlex.quote(text)}" for text in texts]
    return " ".join(words)


def _flag_for(option: Option) -> Callable[[Command], Command]:
    sentences = [f"{option.label}.", option.help]
    if isinstance(option.rule, Switch):
        return click.option(_flag(option.name), is_flag=True, help=" ".join(sentences))
    if option.name == "labels_from":
        return click.option(
            _flag(option.name), multiple=True, type=_DATA_PATH, metavar="FILE", help=" ".join(sentences)
        )
    if option.is_per_test:
        sentences.append("Write NAME=VALUE for one test's own.")
    if option.repeats:
        sentences.append("Repeatable.")
    elif option.default is not None:
        sentences.append(f"Default: {option.rule.write(option.default)}.")
    check = _refuse_a_blank if option.name == "require" else None
    return click.option(
        _flag(option.name), multiple=True, metavar=option.rule.placeholder, help=" ".join(sentences), callback=check
    )


def _refuse_a_blank(context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> tuple[str, ...]:
    """An empty shell variable must not make a gate that always passes."""
    if not all(text.strip() for text in texts):
        raise click.BadParameter("It is empty.")
    return texts


class _NotesOrder(click.Command):
    """Notes the order in which the options were given, which click otherwise forgets."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, parameters = self.make_parser(ctx).parse_args(list(args))
        ctx.meta["order"] = [parameter.name for parameter in parameters]
        return super().parse_args(ctx, args)


def _options_of(calculator: Calculator) -> Callable[[Command], Command]:
    flags: list[Callable[[Command], Command]] = [
        click.option(
            "--format", "format_", type=click.Choice(list(FORMATS)), help="Default: by --output's ending, or text."
        ),
        click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Default: standard output."),
    ]
    flags += [_flag_for(option) for name, option in calculator.options.items() if name not in CELLS]

    def decorate(command: Command) -> Command:
        for flag in reversed(flags):
            command = flag(command)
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
        serve_until_stopped(
            Settings.from_environment(), host, port, announce=lambda url: click.echo(f"Fourfold is at {url}")
        )
    except (OSError, ValueError) as error:
        _refuse([f"Cannot serve on {host}, port {port}: {error}"])


# Unknown options pass as arguments so that a count of -1 is refused as a count.
@main.command(help=COUNTS.description, context_settings={"ignore_unknown_options": True})
@click.argument("cells", nargs=-1, metavar="TP FP FN TN")
@_options_of(COUNTS)
def counts(cells: tuple[str, ...], format_: str | None, output: Path | None, **given: Any) -> None:
    if unknown := [cell for cell in cells if cell.startswith("--")]:
        raise click.NoSuchOption(unknown[0])
    if len(cells) != len(CELLS):
        raise click.UsageError(f"Give four counts, TP FP FN TN, not {len(cells)}.")
    _deliver(lambda: COUNTS.results(COUNTS.check(given | dict(zip(CELLS, cells, strict=True)))), format_, output)


@main.command(help=ANALYZE.description, cls=_NotesOrder)
@click.argument("files", nargs=-1, required=True, type=_DATA_PATH, metavar="FILE...")
@click.option(
    "--settings",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A saved .toml or .fourfold file, whose settings apply unless an option overrules them.",
)
@_options_of(ANALYZE)
def analyze(
    files: tuple[Path, ...], settings: Path | None, format_: str | None, output: Path | None, **given: Any
) -> None:
    # SciPy loads this on first use, which is slow. Here it loads while the file is read.
    threading.Thread(target=importlib.import_module, args=["scipy.special"]).start()
    on_progress.set(_show_progress)
    order = click.get_current_context().meta["order"]
    data = [_opened_if_standard(path) for path in files]
    labels = [_opened_if_standard(path) for path in given["labels_from"]]

    def calculate() -> Results:
        if len(labels) > 1:
            raise refusal("Give one file of labels.", "labels_from")
        if output and any(_is_same_file(output, content) for content in (*data, *labels)):
            raise refusal("This is the input file, which would be overwritten.", "output")
        sources, labels_from = sources_of(data, *labels)
        # A switch that is off was not given, and must not overrule saved settings.
        stated = {name: value for name, value in given.items() if value is not False} | {"labels_from": labels_from}
        limits = Limits.from_environment()
        try:
            sources, analysis = take_in(sources, stated, limits, settings_source(settings), order)
            originals = Originals.of(sources)
            study, analysis = read_study(sources, analysis, limits)
        except OSError as error:
            raise refusal(f"Cannot read {error.filename or 'the data'}: {error.strerror}.") from None
        return replace(analyse(study, analysis, ANALYZE.sections), originals=originals)

    _deliver(calculate, format_, output)


def _opened_if_standard(path: Path) -> Path | IO[bytes]:
    return sys.stdin.buffer if str(path) == "-" else path


def _is_same_file(output: Path, content: Path | IO[bytes]) -> bool:
    try:
        return os.path.samestat(os.stat(content if isinstance(content, Path) else content.fileno()), output.stat())
    except OSError:
        return False


def _add_command(calculator: Calculator) -> None:
    @main.command(calculator.name, help=calculator.description)
    @_options_of(calculator)
    def command(format_: str | None, output: Path | None, **given: Any) -> None:
        _deliver(lambda: calculator.results(calculator.check(given)), format_, output)


for _calculator in WITHOUT_DATA.values():
    if _calculator is not COUNTS:
        _add_command(_calculator)


def _refuse(lines: Iterable[str]) -> NoReturn:
    click.echo("\n".join(map(printable, lines)), err=True)
    sys.exit(2)


def _show_progress(done: int, total: int) -> None:
    if sys.stderr and sys.stderr.isatty():
        click.echo(f"\rResampling: {done:,} of {total:,}", err=True, nl=done == total)


def _deliver(calculate: Callable[[], Results], stated: str | None, output: Path | None) -> None:
    output = None if str(output) == "-" else output
    try:
        name = format_for(output, stated)
        if output is None and (sys.stdout is None or (FORMATS[name].is_binary and sys.stdout.isatty())):
            raise refusal("The report cannot be shown here. Name a file to write.", "output")
        results = calculate()
        with _writing(output):
            chunks = FORMATS[name].render(results)
            if output:
                write_whole(output, chunks)
            else:
                _print(chunks)
    except InputError as error:
        _refuse(error.explain(_flag, _as_flags))
    except (BadSetting, PdfUnavailable) as error:
        _refuse([str(error)])
    if results.passed is False:
        if output or name != "text":  # otherwise the report has just said so
            click.echo("A requirement is not met. The report says which.", err=True)
        sys.exit(1)


def _print(chunks: Iterable[bytes]) -> None:
    sys.stdout.buffer.writelines(chunks)
    sys.stdout.buffer.flush()


@contextlib.contextmanager
def _writing(output: Path | None) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # click ends quietly, as after `| head`
    except OSError as error:
        _refuse([f"Cannot write {output or 'the report'}: {error.strerror}."])
