"""The two files in which an analysis is saved."""

from collections.abc import Iterable

from ..analysis import Analysis
from ..errors import refusal
from ..results import Results
from ..saved.archive import packed
from ..saved.keywords import Keywords, keywords_of
from ..saved.settings_file import toml_of
from ..sections.threshold import GIVEN, USUAL_FOR_PROBABILITIES


def settings_alone(results: Results) -> list[bytes]:
    return [toml_of(_keywords(results, _with_thresholds_stated(results)))]


def with_data(results: Results) -> Iterable[bytes]:
    keywords = _keywords(results, results.analysis)
    if not results.originals:
        advice = "Write the data to a file and analyse its path, or save only the settings, as .toml."
        raise refusal(f"Only data that came from files can be saved with an analysis. {advice}", "format")
    return packed(keywords, results.originals.unchanged())


def _keywords(results: Results, analysis: Analysis) -> Keywords:
    if not results.study.summary:
        raise refusal("Only an analysis of labels and scores can be saved. Choose a format for a report.", "format")
    return keywords_of(analysis, results.study)


def _with_thresholds_stated(results: Results) -> Analysis:
    """The default depends on the scores' range, so one stray score in new data could turn a number into a rule."""
    analysis = results.analysis
    for of_score in results.for_each_score():
        threshold = of_score.threshold
        if not (threshold and threshold.is_default):
            continue
        if threshold.rule != GIVEN:
            analysis = analysis.changing_for(of_score.score.reference, "threshold", threshold.rule)
        elif threshold.value == USUAL_FOR_PROBABILITIES:
            analysis = analysis.changing_for(of_score.score.reference, "threshold", threshold.value)
    return analysis
