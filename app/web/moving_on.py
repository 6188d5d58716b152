"""From one analysis to the address of the next, which may be of other data."""

import contextlib
from dataclasses import replace

from flask import flash, redirect, request
from flask.typing import ResponseReturnValue

from ..analysis import Analysis
from ..errors import InputError
from ..reading.proposal.propose import Proposal
from .address import Address, stated_tests
from .fitting import Fitting, absent_columns
from .pages import DATA, Page
from .store import StoredDataset
from .stored_study import read_once
from .visit import Visit


def go_on(
    visit: Visit, fitting: Fitting, page: Page, is_checked: bool | None = None, stored: StoredDataset | None = None
) -> ResponseReturnValue:
    """To a page of the new analysis, which says what was dropped on the way."""
    for sentence in (*visit.dropped, *fitting.words):
        flash(sentence, "dropped")
    tests = stated_tests(fitting.analysis)
    address = Address(
        stored or visit.address.stored,
        fitting.analysis,
        is_checked=visit.address.is_checked if is_checked is None else is_checked,
        way_back=visit.way_back,
        page=DATA.key if fitting.needs_a_look else page.key,
        focus=tests.index(visit.address.test) if visit.address.test in tests else 0,
    )
    if not tests:  # the one test is still only proposed, so its settings go without a number
        address = replace(address, tests_read=visit.address.tests_read)
    return redirect_to(address)


def redirect_to(address: Address) -> ResponseReturnValue:
    if "X-Upload" in request.headers:
        # The script that shows an upload's progress goes there itself, so that the page is made only once.
        return "", 204, {"Location": address.url()}
    return redirect(address.url(), 303)


def carried_over(analysis: Analysis, earlier: Proposal | None, stored: StoredDataset) -> Fitting:
    """As much of an analysis as fits a table. Data that hold none leave it whole, for the next try."""
    fitting = Fitting(analysis)
    fitting.to_files(stored.origin.names)
    if proposal := proposal_for(fitting.analysis, stored):
        if earlier:
            fitting.to_positions(earlier, proposal)
        else:
            fitting.to_names(proposal)
        fitting.to_columns(proposal)
    if proposal := proposal_for(fitting.analysis, stored):
        fitting.to_labels(proposal)
        fitting.to_split(proposal)
    return fitting


def carried_to_new_data(analysis: Analysis, earlier: Proposal | None, stored: StoredDataset) -> Fitting:
    """The old sheet, header and separator are kept only if they lead to the same columns."""
    layout = Fitting(analysis)
    layout.to_files(stored.origin.names)
    layout.analysis = layout.analysis.changing(stack_by=None)  # it was said of other headers
    proposal = proposal_for(layout.analysis, stored)
    if proposal is None or absent_columns(analysis, proposal):
        layout.to_layout()
    rest = carried_over(layout.analysis, earlier, stored)
    return Fitting(rest.analysis, layout.words + rest.words, layout.needs_a_look or rest.needs_a_look)


def proposal_for(analysis: Analysis, stored: StoredDataset) -> Proposal | None:
    with contextlib.suppress(InputError):
        return read_once(stored, analysis)[0]
    return None
