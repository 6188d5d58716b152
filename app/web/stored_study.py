"""Reading a stored dataset as an analysis says, once. The result is kept beside the data."""

from dataclasses import dataclass
from functools import partial

from ..analysis import Analysis
from ..reading.options import ReadOptions
from ..reading.proposal.propose import Proposal, propose
from ..reading.sources.files import may_unpack
from ..reading.sources.together import name_of, open_sources
from ..study import Study
from . import context
from .address import stated_tests
from .store import NotKept, StoredDataset


@dataclass(frozen=True)
class StudyKey:
    """All of an analysis that its study depends on."""

    reading: ReadOptions
    directions: tuple[str, ...]  # of the stated tests, or else the one for whichever is proposed

    @classmethod
    def of(cls, analysis: Analysis) -> "StudyKey":
        tests: list[str | None] = [*stated_tests(analysis)]
        if not tests:  # only one is ever proposed, so whatever direction there is must be its own
            tests = [next((entry.test for entry in analysis.entries.get("direction", ())), None)]
        return cls(analysis.of(ReadOptions), tuple(analysis.value("direction", test) for test in tests))


def read_once(stored: StoredDataset, analysis: Analysis) -> tuple[Proposal, Study | None]:
    """The proposal, with the study if there are no doubts. Raises InputError if no table can be found."""

    def wait_for_turn() -> bool:
        return context.turn_to_read(stored.size, any(map(may_unpack, stored.sources)))

    key = StudyKey.of(analysis)
    try:
        return context.current().cache.remember(stored.path, key, partial(read_stored, stored, key), wait_for_turn)
    except FileNotFoundError as error:  # it was deleted meanwhile
        raise NotKept from error


def read_stored(stored: StoredDataset, key: StudyKey) -> tuple[Proposal, Study | None]:
    limits = context.current().settings
    options = key.reading
    sources = stored.sources
    proposal, cases = propose(open_sources(sources, options, limits), name_of(sources, options), options, limits)
    if cases is None:
        return proposal, None
    is_one_for_each = len(key.directions) == len(cases.scores)
    return proposal, Study.of(cases, key.directions if is_one_for_each else key.directions[:1] * len(cases.scores))
