"""Reports and charts as downloads."""

from collections.abc import Iterable

from flask import Response, abort

from ..exports.formats import FORMATS
from ..exports.pdf_report import html_of
from ..render.charts.svg import png, svg
from ..results import Results
from . import context


def attachment(chunks: Iterable[bytes], media_type: str, name: str) -> Response:
    return Response(
        chunks, mimetype=media_type, headers={"Content-Disposition": f"attachment; filename=fourfold-{name}"}
    )


def rendered(results: Results, format_: str) -> Iterable[bytes]:
    if FORMATS[format_].is_binary:
        context.end_turns()  # so that no job holds one lane while it waits in another
        context.take_turn("pdf" if format_ == "pdf" else "small")
    if format_ != "pdf":
        return FORMATS[format_].render(results)
    shared = context.current()
    return [shared.printers.pdf_of(html_of(results), shared.settings.job_seconds)]


def report_download(results: Results, format_: str, name: str = "report") -> Response:
    return attachment(rendered(results, format_), FORMATS[format_].media_type, f"{name}.{format_}")


def chart_download(results: Results, name: str, format_: str) -> Response:
    draw = results.charts().get(name)
    chart = draw() if draw else None
    if chart is None:
        abort(404)
    if format_ == "svg":
        return attachment([svg(chart).encode()], "image/svg+xml", f"{name}.svg")
    context.end_turns()
    context.take_turn("small")
    return attachment([png(chart)], "image/png", f"{name}.png")
