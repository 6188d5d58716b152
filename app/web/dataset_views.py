"""The views of a kept dataset, and its downloads."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NoReturn
from urllib.parse import parse_qsl

from flask import Blueprint, Response, abort, make_response, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from app.forms import AnalysisForm, ReadingForm, Values
from app.options import Options
from app.reading.options import ReadOptions
from app.reading.problems import Refusal
from app.render.charts.inline import for_page
from app.render.csv_report import threshold_csv
from app.render.templating import context_of
from app.report import Report
from app.service import report_study, why_not_probabilities
from app.study import Study, study_data
from app.web import services
from app.web.downloads import ChartFormat, attachment, chart_download, report_download
from app.web.intake_form import IntakeForm
from app.web.intake_views import require_token
from app.web.jobs import Jobs
from app.web.links import Links

blueprint = Blueprint("dataset", __name__, url_prefix="/dataset/<dataset>/<reading>")


@dataclass(frozen=True)
class View:
    title: str
    fields: tuple[str, ...] = ()  # the options that it asks for, and the only further ones that it works out
    uses_threshold: bool = True


_TARGETS = ("cost_fp", "cost_fn", "min_recall", "min_specificity", "min_precision", "max_flagged", "capacity")
VIEWS = {
    "results": View("Results"),
    "choose": View("Choose a threshold", (*_TARGETS, "prevalence", "volume", "bootstrap")),
    "prevalence": View("Prevalence", ("prevalence", "volume")),
    "compare": View("Compare", ("max_fpr",), uses_threshold=False),
    "calibration": View("Calibration", ("probabilities",), uses_threshold=False),
    "paper": View("For a paper"),
    "data": View("Data", uses_threshold=False),
}
_FURTHER = {name for view in VIEWS.values() for name in view.fields}


class Visit:
    """One request for a kept dataset. A bad option or a question ends it with the page that says so."""

    def __init__(self, dataset: str, reading: str, view: str = "paper") -> None:
        self.kept = services.current().store.open(services.owner(), dataset)
        self.view, self.place, self.reading = view, {"dataset": dataset, "reading": reading}, self.kept.reading(reading)
        self.form = AnalysisForm(request.args)
        self.form.validate()
        self.jobs = Jobs(self.kept.size, self.kept, (reading, self.form.direction.data))
        self.study: Study | None = None

    def report(self) -> Report:
        try:
            self.study = self.jobs("study", (), self._read)
        except Refusal as refusal:
            self._refuse("question", refusal=refusal)
        claim = self.form.probabilities
        if claim.data and (problem := why_not_probabilities(self.study.scores[0])):
            # Elsewhere it is left over from another column or direction, and must not block the downloads.
            claim.errors += [problem] * (claim.name in VIEWS[self.view].fields)
            claim.data = bool(claim.errors)
        if self.form.errors:
            self._refuse(self.view, report=None)
        return report_study(self.study, self._options(), self.jobs, self.kept.note_progress)

    def _refuse(self, template: str, **context: object) -> NoReturn:
        abort(make_response(self.render(template, **context), 422))

    def _read(self) -> Study:
        reading, jobs = ReadingForm(self.reading).filled(ReadOptions), replace(self.jobs, scope=None)
        with self.kept.source() as source:
            return study_data(source, reading, self.form.direction.data, services.current().settings, jobs)

    def _options(self) -> Options:
        """The paragraph and the downloads take everything asked for so far. A view takes only its own."""
        unused = () if self.view == "paper" else _FURTHER.difference(VIEWS[self.view].fields)
        return replace(self.form.filled(Options), **{name: getattr(Options, name) for name in unused})

    def render(self, template: str, **context: object) -> str:
        return render_template(
            f"dataset/{template}.html",
            form=self.form,
            links=Links(self.form.changed(), self.place),
            study=self.study,
            origin=self.kept.origin,
            views=VIEWS,
            view=self.view,
            svg_of=partial(for_page, memo=self.jobs),
            intake_form=partial(IntakeForm.showing, self.kept, self.reading),
            **context,
        )


@blueprint.get("/", defaults={"view": "results"})
@blueprint.get(f"/<any({', '.join(VIEWS)}):view>")
def page(dataset: str, reading: str, view: str) -> str:
    visit = Visit(dataset, reading, view)
    return visit.render(view, **context_of(visit.report()))


@blueprint.get("/report.<any(csv, pdf):format_>")
def report(dataset: str, reading: str, format_: str) -> Response:
    return report_download(Visit(dataset, reading).report(), format_)


@blueprint.get("/thresholds.csv")
def thresholds(dataset: str, reading: str) -> Response:
    return attachment(threshold_csv(Visit(dataset, reading, "results").report()), "text/csv", "thresholds.csv")


@blueprint.get("/charts/<name>.<any(svg, png):format_>")
def chart(dataset: str, reading: str, name: str, format_: ChartFormat) -> Response:
    return chart_download(Visit(dataset, reading).report(), name, format_)


@blueprint.get("/progress")
def progress(dataset: str, reading: str) -> dict[str, float]:
    return {"share": Visit(dataset, reading).kept.progress()}


@blueprint.post(f"/<any({', '.join(VIEWS)}):view>/reading")
def change_reading(dataset: str, reading: str, view: str) -> ResponseReturnValue:
    """Read the same data another way. The fields named by `set` replace their old values, even with none."""
    require_token()
    visit = Visit(dataset, reading, view)
    given = MultiDict([*request.form.items(multi=True), *parse_qsl(request.form.get("answer", ""))])
    changes = {name: list(dict.fromkeys(given.getlist(name))) for name in given.getlist("set")}
    form = ReadingForm(Values(visit.reading | changes))
    form.validate()
    problems = [error for field in form for error in field.errors]
    if problems := problems + ["Go back and tick at least one positive label."] * (changes.get("positive") == []):
        return visit.render("question", refusal=Refusal(problems[0])), 422
    query = visit.form.changed()
    if "score_column" in changes:
        usual = visit.form.direction.data[0]
        query["direction"] = [given.get(f"direction:{column}", usual) for column in form.score_column.data or ("",)]
        view = "compare" if len(form.score_column.data) > 1 >= len(visit.reading.getlist("score_column")) else view
    place = {"dataset": dataset, "reading": visit.kept.save_reading(form.changed())}
    return redirect(Links(query, place).to(".page", view=view), 303)
