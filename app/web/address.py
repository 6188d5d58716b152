"""A dataset's analysis as an address: /dataset/ID/KEY/PAGE?QUERY.

Names of columns, labels and groups are data, so they stay out of it. The options that hold them are stored beside the
dataset, under KEY. The query has the rest, and gives a test's own by the test's number, as in `threshold.2=11`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from flask import request

from ..analysis import TEST_ROLES, Analysis
from ..calculators import ANALYZE
from ..errors import Given
from ..options import Entry, declared
from ..reading.options import ReadOptions
from .forms import Texts, drafted, query_of, says_something
from .links import Links
from .preferences import overriding_preferences, query_with_preferences
from .store import StoredDataset

STORED_OPTIONS = (*declared(ReadOptions), "reference_group")
PER_TEST_OPTIONS = tuple(name for name, option in ANALYZE.options.items() if option.is_per_test)


@dataclass(frozen=True)
class Address:
    stored: StoredDataset
    analysis: Analysis
    is_checked: bool = False  # the user has seen how the data are read
    way_back: str = ""  # the URL of the last results, while these data have none
    page: str = "results"
    focus: int = 0  # the place of the test that is shown
    tests_read: tuple[str, ...] = ()  # the references of the data's tests, once they have been read
    found_under: tuple[str, Texts] | None = None  # the key that it came with, and what that held

    @classmethod
    def of_request(cls, stored: StoredDataset, key: str, page: str) -> "Address":
        kept = stored.reading(key)
        query = _with_alerts(query_with_preferences()).without(STORED_OPTIONS)
        analysis = drafted(ANALYZE.kinds, kept | query)
        tests = stated_tests(analysis)
        for name in PER_TEST_OPTIONS:
            if len(query.getlist(name)) > 1 and not analysis.options[name].repeats:  # a list by position
                analysis = analysis.changing(**{name: dict(zip(tests, query[name], strict=False))})
            for number, test in enumerate(tests, 1):
                if f"{name}.{number}" in query:
                    analysis = analysis.changing_for(test, name, query[f"{name}.{number}"])
        way_back = "".join(kept.getlist("way_back"))
        focus = max(request.args.get("score", 1, type=int), 1) - 1
        return cls(stored, analysis, "checked" in kept, way_back, page, focus, found_under=(key, kept))

    def of_tests(self, references: Sequence[str]) -> "Address":
        """Once the data have been read: with every per-test value given to its own test, so that it stays there."""
        stated = stated_tests(self.analysis)
        known_as = stated if len(stated) == len(references) else references
        analysis = self.analysis
        for name in PER_TEST_OPTIONS:
            own_entries: list[Entry] = []
            for reference, known in zip(references, known_as, strict=True):
                entries = self.analysis.entries_for(name, known)
                if says_something(analysis.options[name], entries):
                    own_entries += [replace(entry, test=reference) for entry in entries]
            analysis = analysis.with_entries(name, own_entries)
        # A value that is to be corrected must be on screen.
        unfit = [entry.test for name in PER_TEST_OPTIONS for entry in analysis.entries.get(name, ()) if entry.fault]
        focus = references.index(unfit[0]) if unfit else min(self.focus, len(references) - 1)
        return replace(self, analysis=analysis, focus=focus, tests_read=tuple(references))

    @property
    def test(self) -> str | None:
        """The reference of the test that is shown."""
        return self.tests_read[self.focus] if self.tests_read else None

    def parameter(self, name: str, place: int | None = None) -> str:
        """What the query calls an option: for a per-test one, that of the test at a place, or of the one shown."""
        if name not in PER_TEST_OPTIONS or len(self.tests_read) == 1:
            return name
        return f"{name}.{(self.focus if place is None else place) + 1}"

    @cached_property
    def links(self) -> Links:
        query = query_of(self.analysis).without(STORED_OPTIONS)
        for name in PER_TEST_OPTIONS:
            for place, test in enumerate(self.tests_read or stated_tests(self.analysis)):
                texts = [entry.text for entry in self.analysis.entries.get(name, ()) if entry.test == test]
                if texts:
                    query[self.parameter(name, place)] = texts
        if self.focus:
            query["score"] = [str(self.focus + 1)]
        return Links("dataset", overriding_preferences(query), {"dataset": self.stored.id, "reading": self._key()})

    def url(self, page: str | None = None, **changes: Any) -> str:
        """Of a page, or of this one. A per-test option among the changes is for the test that is shown."""
        parameters = {self.parameter(name): value for name, value in changes.items()}
        return self.links.to("dataset.page", view=page or self.page, **parameters)

    def url_with(self, given: Given) -> str:
        """Of this page, with a notice's remedy applied."""
        analysis = self.analysis
        for name, entries in Analysis.draft(analysis.kinds, given).entries.items():
            for entry in entries:
                if entry.test is None:
                    analysis = analysis.changing(**{name: entry.text})
                else:
                    analysis = analysis.changing_for(entry.test, name, entry.text)
        return replace(self, analysis=analysis).url()

    def _key(self) -> str:
        """Stores the options that hold names, unless they are as they came."""
        kept = Texts({name: texts for name, texts in query_of(self.analysis).items() if name in STORED_OPTIONS})
        if self.is_checked:
            kept["checked"] = ["yes"]
        if self.way_back:
            kept["way_back"] = [self.way_back]
        if self.found_under and self.found_under[1] == kept:
            return self.found_under[0]
        return self.stored.save_reading(kept)


def stated_tests(analysis: Analysis) -> list[str]:
    """The references of the columns that are named as tests, in the order of the results."""
    return [reference for role in TEST_ROLES for reference in analysis.value(role)]


def _with_alerts(query: Texts) -> Texts:
    """The page has one box for the two ways of limiting alerts: a number of them, or a share of the cases."""
    for text in query.pop("alerts", ()):
        is_number = re.fullmatch(r"\s*[1-9][\d, ]*", text)
        query["capacity" if is_number else "max_flagged"] = [text]
    return query
