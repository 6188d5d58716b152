"""The controls that make a new analysis of the same data, where their query alone cannot. Each leads to its address."""

from flask import Blueprint, abort, flash, request
from flask.typing import ResponseReturnValue

from ..analysis import Analysis
from ..errors import InputError
from ..reading.options import NONE
from ..reading.proposal.unlabelled import ANSWERS
from .address import stated_tests
from .check_answers import CheckAnswers, changed_layout
from .check_screen import CheckScreen
from .dataset_views import URL_PREFIX, ask_about_doubts, readable
from .derivation_menu import derivation_choices
from .fitting import JOIN_OPTIONS, Fitting
from .moving_on import carried_over, go_on, proposal_for
from .pages import COMPARE, DATA, GROUPS, RESULTS, Page
from .stored_study import read_once
from .tokens import require_token
from .visit import Visit

blueprint = Blueprint("change", __name__, url_prefix=URL_PREFIX)
blueprint.before_request(require_token)
# What each button that takes back an answer about the files forgets.
_FORGOTTEN = {
    "layout": ("header", "separator", "encoding"),
    "stack_by": ("stack_by",),
    "join_on": ("join_on",),
    "labels_from": JOIN_OPTIONS,
}


@blueprint.post("/answer")
def answer(dataset: str, reading: str) -> ResponseReturnValue:
    """To a question that stands between the files and one table. A button sends its place among all the answers."""
    visit = Visit.of(dataset, reading, DATA)
    answers = [answer for problem in visit.problems for answer in problem.answers]
    place = request.form.get("answer", type=int)
    if place is None or place not in range(len(answers)):
        abort(404)
    options = answers[place].options
    analysis = visit.analysis.changing(**{name: texts or "yes" for name, texts in options.items()})
    if "labels_from" in options:
        analysis = analysis.changing(label_column=None)
    fitting = carried_over(analysis, None, visit.address.stored)
    return go_on(visit, fitting, RESULTS, is_checked=False)


@blueprint.post("/forget")
def forget(dataset: str, reading: str) -> ResponseReturnValue:
    """Takes back an answer about the files, so that it is found or asked afresh."""
    visit = Visit.of(dataset, reading, DATA)
    names = _FORGOTTEN.get(request.form.get("forget", "")) or abort(404)
    analysis = visit.pinned_analysis.changing(**dict.fromkeys(names))
    return go_on(visit, carried_over(analysis, visit.proposal, visit.address.stored), RESULTS, is_checked=False)


@blueprint.post("/check")
def confirm(dataset: str, reading: str) -> ResponseReturnValue:
    visit = readable(Visit.of(dataset, reading, DATA))
    assert visit.proposal
    screen = CheckScreen(visit.proposal, visit.analysis, request.form)
    if changed := changed_layout(screen):
        analysis = visit.analysis.changing(**changed)
        _try_reading(visit, screen, analysis, next(name for name, text in changed.items() if text))
        return go_on(visit, carried_over(analysis, visit.proposal, visit.address.stored), DATA, is_checked=False)

    answers = CheckAnswers(screen, visit.address.is_checked)
    fitting = Fitting(_with_answer_on_unlabelled(answers.analysis()))
    fitting.to_renamed_test(visit.analysis, visit.proposal)
    fitting.to_tests(stated_tests(fitting.analysis) or visit.address.tests_read)
    _try_reading(visit, screen, fitting.analysis, "columns")
    if visit.address.is_checked and (proposal := proposal_for(fitting.analysis, visit.address.stored)):
        fitting.to_split(proposal)
    if answers.has_unseen_values:
        fitting.words.append("The sides that you chose were for another column. Check how this one's values count.")
        return go_on(visit, fitting, DATA, is_checked=False)
    has_roles = bool(fitting.analysis.value("label_column") or fitting.analysis.value("positives_column"))
    return go_on(visit, fitting, _page_after_check(visit, fitting.analysis), is_checked=has_roles)


def _with_answer_on_unlabelled(analysis: Analysis) -> Analysis:
    """The control shows “leave out” where nothing was answered, and sending that back is no answer either."""
    sent = request.form.get("unlabelled")
    if sent not in ANSWERS or sent == (analysis.value("unlabelled") or "leave-out"):
        return analysis
    return analysis.changing(unlabelled=sent)


def _try_reading(visit: Visit, screen: CheckScreen, analysis: Analysis, field: str) -> None:
    """A choice with which the data cannot be read is an error beside its field, and ends the request."""
    screen.errors |= {fault.field: fault.message for fault in analysis.faults() if fault.field in screen.layout}
    if not screen.errors:
        try:
            read_once(visit.address.stored, analysis)
        except InputError as error:
            is_question = (
                error.problems[0].field in ("stack_by", "encoding") and error.problems[0].answers
            )  # which the next page asks
            if not is_question:
                screen.errors[field] = error.problems[0].message
    if screen.errors:
        ask_about_doubts(visit, screen)


def _page_after_check(visit: Visit, analysis: Analysis) -> Page:
    """The one that shows what was newly asked for."""
    assert visit.proposal
    dividers = {*analysis.texts("group_column"), *analysis.texts("split_column")}
    if dividers - {NONE, *visit.proposal.roles["group_column"], *visit.proposal.roles["split_column"]}:
        return GROUPS
    tests = stated_tests(analysis)
    are_new = tuple(tests) != visit.address.tests_read or not visit.address.is_checked
    return COMPARE if len(tests) > 1 and are_new else RESULTS


@blueprint.post("/group")
def group(dataset: str, reading: str) -> ResponseReturnValue:
    visit = Visit.of(dataset, reading, GROUPS)
    analysis = visit.pinned_analysis.changing(
        group_column=[text for text in request.form.getlist("group_column") if text] or NONE
    )
    return go_on(visit, Fitting(analysis), GROUPS, is_checked=visit.is_settled)


@blueprint.post("/reference")
def reference(dataset: str, reading: str) -> ResponseReturnValue:
    """The menu sends the group's number, from 1."""
    visit = Visit.of(dataset, reading, GROUPS)
    names = {str(number): name for number, name in enumerate(visit.study.group_names if visit.study else (), 1)}
    analysis = visit.analysis.changing(reference_group=names.get(request.form.get("reference_group", "")))
    return go_on(visit, Fitting(analysis), GROUPS)


@blueprint.post("/derive")
def derive(dataset: str, reading: str) -> ResponseReturnValue:
    """Makes a column the split, so that the choice lasts whatever the groups are. The menu sends two places."""
    visit = Visit.of(dataset, reading, GROUPS)
    if not (visit.proposal and visit.study):
        abort(404)
    choices = {
        f"{place}.{number}": (column.reference, value)
        for place, (column, values) in enumerate(derivation_choices(visit.proposal, visit.study), 1)
        for number, value in enumerate(values, 1)
    }
    column, value = choices.get(request.form.get("choose_on", ""), (None, None))
    analysis = visit.pinned_analysis.changing(split_column=column, choose_on=value)
    try:
        read_once(visit.address.stored, analysis)
    except InputError as error:
        flash(f"Nothing has changed. {error.problems[0].message}")
        analysis = visit.analysis
    return go_on(visit, Fitting(analysis), GROUPS, is_checked=visit.is_settled)


@blueprint.post("/level")
def level(dataset: str, reading: str) -> ResponseReturnValue:
    """Gives every test the same rule."""
    visit = Visit.of(dataset, reading, COMPARE)
    rule = request.form.get("rule", "")
    analysis = visit.analysis.changing(threshold=rule)
    if rule == "max_fpr":
        analysis = analysis.changing(max_fpr=request.form.get("max_fpr"))
        if not analysis.texts("max_fpr"):
            flash("No threshold has changed. Give the false positive rate first, such as 0.1%.")
            analysis = visit.analysis
    return go_on(visit, Fitting(analysis), COMPARE)
