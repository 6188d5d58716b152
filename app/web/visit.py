"""The views of a kept dataset, and what every request for one has to do."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NoReturn

from flask import abort, make_response, render_template, request

from ..forms import AnalysisForm, ReadingForm
from ..options import Options
from ..reading.options import ReadOptions
from ..reading.problems import Refusal
from ..render.charts.inline import for_page
from ..report import Report
from ..service import report_study, why_not_probabilities
from ..study import Study, study_data
from . import services
from .intake_form import IntakeForm
from .jobs import Jobs
from .links import Links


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
        if view != "choose":  # half of a pair of options waits there for its other half, and is not used meanwhile
            for field in self.form:
                field.errors = [error for error in field.errors if field.process_errors]
        self.jobs = Jobs(self.kept.size, self.kept, (reading, self.form.direction.data))
        self.study: Study | None = None

    def report(self) -> Report:
        try:
            self.study = self.jobs("study", (), self._read)
        except Refusal as refusal:
            self._refuse("question", refusal=refusal)
        claim = self.form.probabilities
        if claim.data and (problem := why_not_probabilities(self.study.scores[0])):
            if claim.name in VIEWS[self.view].fields:
                claim.errors.append(problem)
            else:
                claim.data = False  # left over from another column or direction, it must not block the downloads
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
        options = replace(self.form.filled(Options), **{name: getattr(Options, name) for name in unused})
        if None in (options.cost_fp, options.cost_fn) or options.cost_fp == options.cost_fn == 0:
            options = replace(options, cost_fp=None, cost_fn=None)
        return options if options.volume else replace(options, capacity=None)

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
