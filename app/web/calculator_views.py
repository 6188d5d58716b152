"""The calculators that need no data: four counts, rates, and planning. Their inputs are all in the URL."""

from collections.abc import Mapping

from flask import Blueprint, Response, abort, make_response, render_template

from ..calculators import COUNTS, PLAN, RATES, Calculator
from ..errors import InputError
from ..report import Report
from .dataset_request import report_context
from .downloads import chart_download, report_download
from .forms import OptionsForm, Texts, validated
from .links import Links
from .preferences import query_with_preferences

# Each calculator's forms, by name: its title, and the worked example that it opens with. The first is the usual one.
FORMS: dict[str, dict[str, tuple[str, Mapping[str, str]]]] = {
    "counts": {"counts": ("Four counts", {"tp": "80", "fp": "20", "fn": "20", "tn": "80"})},
    "rates": {
        "rates": ("Sensitivity and specificity", {"sensitivity": "90%", "specificity": "91%", "prevalence": "1%"}),
        "ratios": ("Likelihood ratios", {"lr_positive": "6", "lr_negative": "0.2", "prevalence": "25%"}),
    },
    "plan": {
        "estimate": (
            "Estimate a rate",
            {"sensitivity": "90%", "specificity": "85%", "margin": "5%", "prevalence": "10%"},
        ),
        "exceed": (
            "Exceed a minimum",
            {
                "sensitivity": "95%",
                "sensitivity_above": "85%",
                "specificity": "90%",
                "specificity_above": "80%",
                "power": "90%",
                "prevalence": "20%",
            },
        ),
        "auc": ("Estimate an AUC", {"auc": "0.8", "margin": "0.05", "prevalence": "25%"}),
    },
}
_OPTIONAL = {"prevalence", "volume"}  # in the four counts, where a slip in these spoils only their own section


def _form_name(calculator: Calculator, given: Texts) -> str:
    """The one that the URL names, or else the one that its options belong to."""
    forms = FORMS[calculator.name]
    usual, *others = forms
    told = (name for name in others if given.keys() & (forms[name][1].keys() - forms[usual][1].keys()))
    return name if (name := given.getlist("form")[-1:] and given["form"][-1]) and name in forms else next(told, usual)


def _calculate(calculator: Calculator) -> tuple[OptionsForm, Report | None, dict[str, object]]:
    given = query_with_preferences()
    name = _form_name(calculator, given)
    example = FORMS[calculator.name][name][1]
    is_example = not given.keys() & example.keys() - {"prevalence"}
    form = validated(calculator.kinds, {key: [text] for key, text in example.items() if is_example} | given)
    report = None
    if form.errors.keys() <= (_OPTIONAL if calculator is COUNTS else set()):
        try:
            if problems := form.options().problems():
                raise InputError(*problems)
            report = calculator.report(form.options())
        except InputError as error:
            form.show(error.problems)
    return form, report, {"forms": FORMS[calculator.name], "form_name": name, "is_example": is_example}


def blueprint_for(calculator: Calculator, prefix: str) -> Blueprint:
    blueprint = Blueprint(calculator.name, __name__, url_prefix=prefix)

    def shown(form: OptionsForm, report: Report | None, more: dict[str, object]) -> Response:
        html = render_template(
            f"{calculator.name}.html", form=form, links=Links(form.changed()), **report_context(report), **more
        )
        return make_response(html, 422 if form.errors else 200)

    def to_download() -> Report:
        form, report, more = _calculate(calculator)
        if form.errors or report is None:
            abort(shown(form, report, more))
        return report

    @blueprint.get("" if prefix else "/")
    def page() -> Response:
        return shown(*_calculate(calculator))

    @blueprint.get("/report.<any(csv, pdf, docx):format_>")
    def report(format_: str) -> Response:
        return report_download(to_download(), format_)

    @blueprint.get("/charts/<name>.<any(svg, png):format_>")
    def chart(name: str, format_: str) -> Response:
        return chart_download(to_download(), name, format_)

    return blueprint


blueprints = [blueprint_for(COUNTS, ""), blueprint_for(RATES, "/rates"), blueprint_for(PLAN, "/plan")]
