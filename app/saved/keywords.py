"""An analysis as Python's keywords. Both saved files, and the code that a page offers, are written from these."""

from collections.abc import Mapping
from typing import Any

from ..analysis import Analysis
from ..errors import Given
from ..options import Option
from ..reading.options import LABEL_LISTS
from ..study import Study

Keywords = Mapping[str, Any]
_LARGEST_WHOLE = 1e15  # above it, a number reads better with an exponent


def pinned(analysis: Analysis, understood: Given) -> Analysis:
    """With the columns' roles and the labels' sides stated, so that no change to the data can move them unnoticed."""
    stated = dict(understood)
    for name in LABEL_LISTS.values():  # a label that these data happen to lack keeps its side
        stated[name] = tuple(dict.fromkeys((*analysis.value(name), *understood.get(name, ()))))
    return analysis.changing(**stated, exact_labels=None)


def keywords_of(analysis: Analysis, study: Study) -> Keywords:
    """Those that differ from their defaults, with the columns first."""
    summary = study.summary
    assert summary
    understood = dict(summary.understood)
    if analysis.value("exact_labels"):  # then the other labels may be free text, which is as good as rows
        analysis = pinned(analysis, understood | {"negative": ()}).changing(exact_labels=True)
    else:
        analysis = pinned(analysis, understood)
    if summary.unread_sheets and len(summary.parts) == 1:  # so that another order of the tabs changes nothing
        analysis = analysis.changing(sheet=summary.parts[0].sheet)
    keywords = {}
    for name in dict.fromkeys([*understood, *analysis.options]):
        option = analysis.options[name]
        value = _for_each_score(option, analysis, study) if option.is_per_test else analysis.value(name)
        if value != option.default:
            keywords[name] = _plain(value)
    return keywords


def _for_each_score(option: Option, analysis: Analysis, study: Study) -> Any:
    """The values by each score's name. An only test's goes without."""
    scores = [score for score in study.scores if not score.is_prediction]
    values = {score.reference: analysis.value(option.name, score.reference) for score in scores}
    chosen = {reference: value for reference, value in values.items() if value != option.default}
    if not chosen:
        return option.default
    return chosen if len(study.scores) > 1 else next(iter(chosen.values()))


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _plain(own) for name, own in value.items()}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and value.is_integer() and abs(value) < _LARGEST_WHOLE:
        return int(value)
    return value
