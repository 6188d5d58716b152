"""From a saved analysis to its address. Data that still fit it go straight to the results."""

from flask import flash, request
from flask.typing import ResponseReturnValue

from ..analysis import TEST_ROLES, Analysis
from ..calculators import ANALYZE
from ..saved.overruling import overruled
from .address import Address, stated_tests
from .fitting import Fitting
from .forms import drafted, query_of
from .moving_on import proposal_for, redirect_to
from .store import StoredDataset


def reopen(stored: StoredDataset, saved: Analysis) -> ResponseReturnValue:
    # The form sends each of its menus, so only what differs from a default can be meant to overrule.
    typed = query_of(drafted(ANALYZE.kinds, request.form.to_dict(flat=False)))
    fitting = Fitting(overruled(saved, drafted(ANALYZE.kinds, typed)))
    if proposal := proposal_for(fitting.analysis, stored):
        fitting.to_spellings(proposal)
        if not stated_tests(fitting.analysis):  # settings that were written by hand may leave it to be proposed
            fitting.analysis = fitting.analysis.changing(**{role: proposal.roles[role] for role in TEST_ROLES})
    fitting.to_tests(stated_tests(fitting.analysis))
    for sentence in fitting.words:
        flash(sentence, "dropped")
    names_its_tests = bool(stated_tests(saved) or saved.value("positives_column"))
    return redirect_to(Address(stored, fitting.analysis, is_checked=names_its_tests and not fitting.words))
