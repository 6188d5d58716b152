"""Reports and charts as downloads."""

from collections.abc import Iterable

from flask import Response, abort

from ..render.charts.catalogue import CHART_NAMES, chart_of
from ..render.charts.draw import ChartFormat, draw
from ..render.formats import FORMATS
from ..report import Report
from . import services

_CHART_TYPES = {"svg": "image/svg+xml", "png": "image/png"}


def attachment(chunks: Iterable[bytes], media_type: str, name: str) -> Response:
    return Response(
        chunks, mimetype=media_type, headers={"Content-Disposition": f"attachment; filename=fourfold-{name}"}
    )


def rendered(report: Report, format_: str) -> Iterable[bytes]:
    if format_ == "pdf":
        services.claim("pdf")
    return FORMATS[format_].render(report)


def report_download(report: Report, format_: str) -> Response:
    return attachment(rendered(report, format_), FORMATS[format_].media_type, f"report.{format_}")


def chart_download(report: Report, name: str, format_: ChartFormat) -> Response:
    if name not in CHART_NAMES or not (chart := chart_of(report, name)):
        abort(404)
    return attachment([draw(chart, format_)], _CHART_TYPES[format_], f"{name}.{format_}")
