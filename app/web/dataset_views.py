"""The URLs of a stored dataset: its pages, its downloads, and changes to how it is read."""

import contextlib
from dataclasses import replace
from typing import Any

from flask import Blueprint, Response, redirect, request
from flask.typing import ResponseReturnValue

from ..errors import InputError
from ..exports.csv_report import threshold_csv
from ..files import size_of
from ..options import declared
from ..reading.options import NONE, LayoutOptions, ReadOptions
from ..render.style import Style
from ..report import Report
from ..sections.inputs import summary_tables
from ..sections.threshold import AUTO
from ..study import Study
from ..text import clipped
from . import context
from .check import Check
from .dataset_request import BEFORE, CHECKED, DATA, GROUP_FIELDS, VIEWS, DatasetRequest, read_once
from .downloads import attachment, chart_download, report_download
from .forms import Texts, validated
from .intake_form import IntakeForm
from .intake_views import allow_upload, require_token
from .links import Links
from .more_files import MOST_FILES, read_alike

blueprint = Blueprint("dataset", __name__, url_prefix="/dataset/<dataset>/<reading>")
_FOR_ANY_DATA = ("beta", "decimals", "percent", "wording", "confidence", "interval", "conventional")
_OF_THE_SCORES = ("threshold", "score", "cut", "probabilities")


def _read(visit: DatasetRequest) -> Check:
    """Data that cannot be read at all end the request."""
    try:
        return Check(visit.read(), visit.reading, visit.form.direction.data)
    except InputError as error:
        visit.refuse("unreadable", problems=error.problems, intake=_intake(visit))


def _intake(visit: DatasetRequest) -> IntakeForm:
    """For data that may replace these. Once these have given results, only settings that suit any data pass on."""
    given = {name: texts for name, texts in visit.query.items() if name in _FOR_ANY_DATA}
    if CHECKED not in visit.reading and not visit.study:
        given |= {
            name: texts[:1]
            for name, texts in (visit.query | visit.reading).items()
            if name in ("threshold", "direction", "positive")
        }
    return IntakeForm.showing(visit.stored, Texts(given))


def _screen(visit: DatasetRequest, check: Check) -> dict[str, Any]:
    study = visit.study
    tables = {one.key: one for one in summary_tables(study.summary, study)} if study and study.summary else {}
    return {"check": check, "intake": _intake(visit), "tables": tables, "style": Style(4, False, "")}


def _report(visit: DatasetRequest) -> Report:
    check = _read(visit)
    if not visit.study:
        visit.refuse("data", **_screen(visit, check))
    return visit.report()


@blueprint.get("/", defaults={"view": "results"})
@blueprint.get("/prevalence", defaults={"view": "choose"}, alias=True)
@blueprint.get(f"/<any({', '.join(VIEWS)}):view>")
def page(dataset: str, reading: str, view: str) -> str:
    visit = DatasetRequest(dataset, reading, view)
    check = _read(visit)
    if visit.view is DATA or not visit.is_settled:
        return visit.render("data", **_screen(visit, check))
    return visit.render(view, visit.report())


@blueprint.get("/report.<any(csv, pdf, docx):format_>")
def report(dataset: str, reading: str, format_: str) -> Response:
    return report_download(_report(DatasetRequest(dataset, reading)), format_)


@blueprint.get("/thresholds.csv")
def thresholds(dataset: str, reading: str) -> Response:
    return attachment(threshold_csv(_report(DatasetRequest(dataset, reading, "results"))), "text/csv", "thresholds.csv")


@blueprint.get("/charts/<name>.<any(svg, png):format_>")
def chart(dataset: str, reading: str, name: str, format_: str) -> Response:
    return chart_download(_report(DatasetRequest(dataset, reading)), name, format_)


@blueprint.get("/progress")
def progress(dataset: str, reading: str) -> dict[str, float]:
    return {"share": context.current().store.open(context.owner(), dataset).progress()}


def _go_on(visit: DatasetRequest, reading: Texts, query: Texts, view: str) -> ResponseReturnValue:
    place = {"dataset": visit.stored.id, "reading": visit.stored.save_reading(reading)}
    return redirect(Links(query, place).to(".page", view=view), 303)


def _without(query: Texts, names: tuple[str, ...]) -> Texts:
    return Texts({name: texts for name, texts in query.items() if name not in names})


@blueprint.post("/layout")
def change_layout(dataset: str, reading: str) -> ResponseReturnValue:
    """For data in which no table was found."""
    require_token()
    visit = DatasetRequest(dataset, reading, "data")
    form = validated((LayoutOptions,), request.form.to_dict(flat=False))
    return _go_on(
        visit,
        Texts(_without(visit.reading, (CHECKED, *declared(LayoutOptions))) | form.changed()),
        visit.query,
        "results",
    )


def _try(visit: DatasetRequest, check: Check, answered: Texts, directions: list[str]) -> Study | None:
    """A choice with which the data cannot be read is an error beside its field."""
    form = validated((ReadOptions,), answered)
    check.errors |= {field.name: field.errors[0] for field in form if field.errors}
    if check.errors:
        return None
    reading = form.options().of(ReadOptions)
    try:
        return read_once(visit.stored, reading, tuple(directions) if "lower" in directions else ("higher",))[1]
    except InputError as error:
        changed = (name for name in declared(LayoutOptions) if answered.get(name) != visit.reading.get(name))
        check.errors[next(changed, "columns")] = error.problems[0].message
    return None


@blueprint.post("/check")
def confirm(dataset: str, reading: str) -> ResponseReturnValue:
    require_token()
    visit = DatasetRequest(dataset, reading, "data")
    check = replace(_read(visit), sent=request.form)
    answered, directions = check.answered()
    study = _try(visit, check, answered, directions)
    if check.errors:
        visit.refuse("data", **_screen(visit, check))
    answered = _without(answered, (BEFORE,))
    if not study or "label_column" not in answered:
        answered |= {BEFORE: [reading] if visit.is_settled else visit.reading.getlist(BEFORE)}
    before, query = (
        check.proposal.roles,
        Texts(visit.query | {"direction": directions if "lower" in directions else []}),
    )
    tests, view = [*answered.getlist("score_column"), *answered.getlist("prediction_column")], "results"
    if tests != (old := [*before["score_column"], *before["prediction_column"]]) and visit.study:
        thresholds = dict(zip(old, visit.thresholds, strict=True))
        query = Texts(_without(query, _OF_THE_SCORES) | {"threshold": [thresholds.get(test, AUTO) for test in tests]})
    if len(tests) > 1 and (tests != old or CHECKED not in visit.reading):
        view = "compare"
    if (group := answered.getlist("group_column")) != list(before["group_column"]) and not visit.stored.origin.added:
        query, view = _without(query, GROUP_FIELDS), view if group in ([], [NONE]) else "groups"
    has_roles = "label_column" in answered or "positives_column" in answered
    return _go_on(visit, Texts(answered | ({CHECKED: ["yes"]} if has_roles else {})), query, view)


@blueprint.post("/group")
def change_group(dataset: str, reading: str) -> ResponseReturnValue:
    require_token()
    visit = DatasetRequest(dataset, reading, "groups")
    changed = {"group_column": [request.form.get("group_column") or NONE], CHECKED: ["yes"]}
    return _go_on(visit, Texts(_settled(visit) | changed), _without(visit.query, GROUP_FIELDS), "groups")


def _settled(visit: DatasetRequest) -> Texts:
    """The reading, with the roles that were proposed now stated, so that no other change moves them."""
    return Texts(
        visit.reading
        | {role: list(references) for role, references in _read(visit).proposal.roles.items() if references}
    )


@blueprint.post("/add")
def add_file(dataset: str, reading: str) -> ResponseReturnValue:
    """A new dataset of these files and one more, with each as a group."""
    allow_upload()
    require_token()
    visit, shared = DatasetRequest(dataset, reading, "groups"), context.current()
    settled, origin = Texts(_settled(visit) | {"group_column": [NONE], CHECKED: ["yes"]}), visit.stored.origin
    if (
        not (upload := request.files.get("file"))
        or not visit.study
        or not visit.proposal
        or len(origin.added) + 1 >= MOST_FILES
    ):
        visit.refuse("groups", file_errors=[f"Choose a file. A dataset can have up to {MOST_FILES}."])
    sheet = request.form.get("sheet", "").strip()[:100]
    name = clipped(", ".join(filter(None, (upload.filename, sheet))))
    name += f" ({len(origin.added) + 2})" * (name in (origin.name, *origin.added))
    try:
        context.turn_to_read(size_of(upload.stream), is_packed=True)
        read_alike(upload.stream, name, sheet, visit.proposal, visit.read_options, shared.settings)
    except InputError as error:
        visit.refuse("groups", file_errors=error.explain(str, str))
    upload.stream.seek(0)
    with contextlib.ExitStack() as stack:
        sources = [stack.enter_context(visit.stored.source(place)) for place in range(len(origin.added) + 1)]
        visit.stored = shared.store.add(
            context.sender(),
            [*sources, upload.stream],
            replace(origin, is_editable=False, added=[*origin.added, name], sheets=[*origin.sheets, sheet]),
        )
    return _go_on(visit, settled, _without(visit.query, GROUP_FIELDS), "groups")


@blueprint.post("/first")
def drop_added_files(dataset: str, reading: str) -> ResponseReturnValue:
    require_token()
    visit = DatasetRequest(dataset, reading, "data")
    with visit.stored.source() as source:
        origin = replace(visit.stored.origin, added=(), sheets=())
        visit.stored = context.current().store.add(context.sender(), [source], origin)
    return _go_on(visit, visit.reading, _without(visit.query, GROUP_FIELDS), "results")
