"""The calculators that need no data: four counts, rates, and planning. Their analysis is all in the query."""

from dataclasses import replace

from flask import Blueprint, Response, abort, make_response, render_template

from ..calculators import COUNTS, PLAN, RATES, Calculator
from ..errors import InputError
from ..results import Results
from ..sections.requirements import Gate
from .calculator_forms import TABS, fields_of, tab_for
from .downloads import chart_download, report_download
from .forms import drafted, form_for, query_of
from .links import Links
from .preferences import overriding_preferences, query_with_preferences
from .template_helpers import shown_with

_SPOIL_ONLY_THEIR_OWN = {"prevalence", "volume"}  # a slip in these leaves the four counts answered


class Calculation:
    """What one request asks of a calculator, with the results if its form is complete."""

    def __init__(self, calculator: Calculator) -> None:
        self.calculator = calculator
        self.tabs = TABS[calculator.name]
        self.given = query_with_preferences()
        self.tab = tab_for(self.tabs, self.given)
        # An empty field counts as given, so that an emptied form does not turn back into the example.
        self.is_example = not self.given.keys() & (fields_of(self.tabs) - {"prevalence"})
        example = {name: [text] for name, text in self.tab.example.items()} if self.is_example else {}
        self.typed = drafted(calculator.kinds, example | self.given)
        # What was typed under another tab waits there, and plays no part here.
        elsewhere = fields_of(self.tabs) - self.tab.example.keys() if "form" in self.given else set()
        self.analysis = self.typed.changing(**dict.fromkeys(elsewhere))
        self.form = form_for(self.analysis)
        self.results = self._results()

    def _results(self) -> Results | None:
        tolerated = _SPOIL_ONLY_THEIR_OWN if self.calculator is COUNTS else set()
        if self.form.errors.keys() - tolerated:
            return None
        problems = self.analysis.conflicts()
        if not problems:
            try:
                # Without the gate, a criterion that cannot be judged is shown as such.
                sections = tuple(section for section in self.calculator.sections if section is not Gate)
                return replace(self.calculator, sections=sections).results(self.analysis)
            except InputError as error:
                problems = list(error.problems)
        # A tab that has just been opened is incomplete, but the user has made no mistake yet.
        is_just_opened = "form" in self.given and not self.given.keys() >= self.tab.example.keys()
        if not is_just_opened:
            self.form.show(problems)
        return None

    def links(self) -> Links:
        query = query_of(self.typed)
        if len(self.tabs) > 1:
            query["form"] = [self.tab.key]
        return Links(self.calculator.name, overriding_preferences(query))

    def url_of_tab(self, key: str) -> str:
        """It keeps whatever the user typed. An example gives way to that tab's own."""
        links = self.links()
        if self.is_example:
            links = replace(links, query=links.query.without(self.tab.example.keys() - self.given.keys()))
        return links.to(".page", form=key)

    def page(self) -> Response:
        known = {"calculation": self, "form": self.form, "links": self.links()}
        html = render_template(f"{self.calculator.name}.html", **known, **shown_with(self.results))
        return make_response(html, 422 if self.form.errors else 200)

    def to_download(self) -> Results:
        """An incomplete form ends the request with its page."""
        if self.form.errors or self.results is None:
            page = self.page()
            page.status_code = 422
            abort(page)
        return self.results


def blueprint_for(calculator: Calculator, prefix: str) -> Blueprint:
    blueprint = Blueprint(calculator.name, __name__, url_prefix=prefix)

    @blueprint.get("" if prefix else "/")
    def page() -> Response:
        return Calculation(calculator).page()

    @blueprint.get("/report.<any(csv, pdf, docx):format_>")
    def report(format_: str) -> Response:
        return report_download(Calculation(calculator).to_download(), format_)

    @blueprint.get("/charts/<name>.<any(svg, png):format_>")
    def chart(name: str, format_: str) -> Response:
        return chart_download(Calculation(calculator).to_download(), name, format_)

    return blueprint


blueprints = [blueprint_for(COUNTS, ""), blueprint_for(RATES, "/rates"), blueprint_for(PLAN, "/plan")]
