"""The report that the public functions return."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from .errors import Notice, refusal
from .exports.formats import FORMATS, format_for
from .exports.text_report import text_report
from .files import write_whole
from .results import Results
from .sections.curves import Curves
from .sections.group_results import GroupResult
from .sections.groups import Groups
from .sections.threshold import Threshold
from .stats.counts import Counts
from .stats.estimate import Estimate

_ROWS_AT_A_TIME = 1_000_000


class Report:
    """The results for one score, which is the first unless it was taken from `scores`, and for all of them together."""

    def __init__(self, results: Results) -> None:
        self._results = results

    @property
    def metrics(self) -> Mapping[str, Estimate]:
        """Each figure by its key, with `value`, `low`, `high`, `standard_error` and `reason`."""
        return self._results.metrics

    @property
    def counts(self) -> Counts[int]:
        """`tp`, `fp`, `fn` and `tn`. With weights they are weighted totals."""
        counts = self._results.counts
        if counts is None:
            raise AttributeError("This report has no cases, and so no counts.")
        return counts

    @property
    def threshold(self) -> Threshold | None:
        """Its `value`, `rule`, `chosen_on`, `is_default` and `on_new_data`. Yes/no predictions have none."""
        return self._results.threshold

    @property
    def scores(self) -> Mapping[str, "Report"]:
        """The same report for each score, by its name."""
        return {results.score.name: Report(results) for results in self._results.for_each_score()}

    @property
    def groups(self) -> Mapping[str, GroupResult]:
        """Each group's `counts` and `metrics`, by its name. With several group columns, these are the first's."""
        return next(iter(self.groupings.values()), {})

    @property
    def groupings(self) -> Mapping[str, Mapping[str, GroupResult]]:
        """The `groups` of each group column, by its title."""
        section = self._results.get(Groups)
        by_column = section.by_column if section else []
        return {found.column.title: {group.name: group for group in found.groups} for found in by_column}

    @property
    def passed(self) -> bool | None:
        """Whether everything in `require` is met. None without requirements."""
        return self._results.passed

    @property
    def notices(self) -> list[Notice]:
        """What to know before trusting the figures."""
        return self._results.notices

    @property
    def prose(self) -> dict[str, str]:
        """The `methods` and `results` paragraphs."""
        return dict(self._results.prose)

    def to_dict(self) -> dict[str, Any]:
        """The JSON report."""
        return self._results.to_dict()

    def threshold_table(self) -> pl.DataFrame:
        """A row for each distinct score, strictest first. What is undefined is null."""
        if not self._results.get(Curves):
            raise refusal("Only scores have a threshold table.")
        return pl.concat(self._results.threshold_blocks(_ROWS_AT_A_TIME), rechunk=True)

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write it as .txt, .json, .csv, .pdf or .docx. An old file is replaced only by a whole report.

        A .toml file has the settings, and a .fourfold file the data too. `analyze` opens both.
        """
        write_whole(Path(path), FORMATS[format_for(Path(path), format)].render(self._results))

    def __repr__(self) -> str:
        return text_report(self._results)

    def _repr_html_(self) -> str:
        from .exports.notebook import notebook_html  # Jinja is needed only here

        return notebook_html(self._results)
