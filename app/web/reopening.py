"""From a saved analysis to its address. Data that still fit it go straight to the results."""

import contextlib

from flask import flash, request
from flask.typing import ResponseReturnValue

from ..analysis import TEST_ROLES, Analysis
from ..calculators import ANALYZE
from ..errors import InputError
from ..saved.opening import overruled
from .address import Address, stated_tests
from .fitting import Fitting
from .forms import drafted, query_of
from .moving_on import redirect_to
from .store import StoredDataset
from .stored_study import read_once


def reopen(stored: StoredDataset, saved: Analysis) -> ResponseReturnValue:
    # The form sends each of its menus, so only what differs from a default can be meant to overrule.
    typed = query_of(drafted(ANALYZE.kinds, request.form.to_dict(flat=False)))
    analysis = overruled(saved, drafted(ANALYZE.kinds, typed))
    with contextlib.suppress(InputError):  # the next page says what is wrong
        analysis = _with_tests_known(analysis, stored)
    fitting = Fitting(analysis)
    fitting.to_tests(stated_tests(analysis))
    for sentence in fitting.words:
        flash(sentence, "dropped")
    names_its_tests = bool(stated_tests(saved) or saved.value("positives_column"))
    return redirect_to(Address(stored, fitting.analysis, is_checked=names_its_tests and not fitting.words))


def _with_tests_known(analysis: Analysis, stored: StoredDataset) -> Analysis:
    """Settings that were written by hand may leave a test to be proposed, or spell its name in another case."""
    proposal, study = read_once(stored, analysis)
    if study is None or proposal.roles["positives_column"]:
        return analysis
    attached = analysis.for_tests(study.scores)
    return attached.changing(**{role: proposal.roles[role] for role in TEST_ROLES})
