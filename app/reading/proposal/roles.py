"""Which column does what, and the roles that the options state."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from ...errors import Answer, Problem
from ...text import quoted
from ..options import NONE, ReadOptions
from ..references import places_called
from ..table import Provenance
from .candidates import narrowed
from .columns import DataColumn

# The options that name columns. Each is also the name of a role.
ROLES = (
    "label_column",
    "score_column",
    "prediction_column",
    "score_is_confidence_in",
    "count_column",
    "weight_column",
    "cluster_column",
    "group_column",
    "split_column",
    "positives_column",
    "negatives_column",
)
OPTIONAL_ROLES = (
    "score_is_confidence_in",
    "count_column",
    "weight_column",
    "cluster_column",
    "group_column",
    "split_column",
)
NUMERIC_ROLES = ("score_column", "count_column", "weight_column")
CLASS_ROLES = ("positives_column", "negatives_column")
_COMPATIBLE_ROLES = ({"cluster_column", "group_column"}, {"split_column", "group_column"})  # one column may have both
_MEANINGS = {"label_column": "true label", "cluster_column": "subject"}  # where a role's name does not say it


@dataclass
class Roles:
    columns: Sequence[DataColumn]
    taken: dict[str, list[DataColumn]] = field(default_factory=lambda: {role: [] for role in ROLES})
    kept_values: dict[DataColumn, list[str]] = field(default_factory=dict)  # from `where`
    doubts: list[Problem] = field(default_factory=list)

    def first(self, role: str) -> DataColumn | None:
        """The first column with a role. Only tests and groups can have several."""
        return self.taken[role][0] if self.taken[role] else None

    def of(self, column: DataColumn) -> set[str]:
        """The roles that a column has."""
        return {role for role, columns in self.taken.items() if column in columns}

    @property
    def tests(self) -> list[DataColumn]:
        return self.taken["score_column"] + self.taken["prediction_column"]

    @property
    def unused(self) -> list[DataColumn]:
        used = set(self.kept_values).union(*self.taken.values())
        return [column for column in self.columns if column not in used]

    @property
    def spare(self) -> list[DataColumn]:
        """The columns that may be proposed."""
        shown = (column for column in self.unused if not column.is_hidden)
        return [column for column in shown if column.provenance is not Provenance.PART_NAME]

    def among(self, columns: Iterable[DataColumn]) -> "Roles":
        """These very roles and doubts, with fewer columns to propose from."""
        return Roles(list(columns), self.taken, self.kept_values, self.doubts)

    def ask(
        self,
        message: str,
        role: str,
        among: Iterable[DataColumn],
        likely: DataColumn | None = None,
        other_answers: Sequence[Answer] = (),
    ) -> None:
        """Adds a doubt about a role. Reading goes on with the likely column, so that later doubts are seen at once."""
        likely_first = sorted(among, key=lambda column: column != likely)
        answers = [answer_with(role, column, is_likely=column == likely) for column in likely_first]
        self.doubts.append(Problem(message, role, [*answers, *other_answers]))
        if likely:
            self.taken[role].append(likely)


def answer_with(role: str, column: DataColumn, is_likely: bool = False) -> Answer:
    """The answer that gives a column a role."""
    meaning = _MEANINGS.get(role, role.removesuffix("_column"))
    return Answer(f"Use {quoted(column.title)} as the {meaning}", {role: (column.reference,)}, is_likely)


def stated(columns: Sequence[DataColumn], options: ReadOptions) -> Roles:
    """The roles that the options give, with a doubt for each option that fits no single column."""
    roles = Roles(columns)
    for role in ROLES:
        for reference in _references(options, role):
            _give_role(roles, role, reference, _references(options, role))
    for condition in options.where:
        _add_condition(roles, condition)
    return roles


def _references(options: ReadOptions, role: str) -> tuple[str, ...]:
    given: tuple[str, ...] | str | None = getattr(options, role)
    references = given if isinstance(given, tuple) else (given,)
    return tuple(text for text in references if text and not (role in OPTIONAL_ROLES and text.lower() == NONE))


def _columns_called(reference: str, columns: Sequence[DataColumn], from_labels: bool = False) -> list[DataColumn]:
    """Where the data and a file of labels share a name, `from_labels` says which is meant."""
    places = places_called(reference, [column.name for column in columns], [column.position for column in columns])
    called = [columns[place] for place in places] or [column for column in columns if column.reference == reference]
    return narrowed(called, lambda column: (column.provenance is Provenance.LABELS_FILE) == from_labels)


def _give_role(roles: Roles, role: str, reference: str, all_stated: Sequence[str]) -> None:
    in_labels_file = [column for column in roles.columns if column.provenance is Provenance.LABELS_FILE]
    from_labels = role == "label_column" and bool(in_labels_file)
    matches = _columns_called(reference, roles.columns, from_labels)
    if from_labels and not set(matches) & set(in_labels_file):
        roles.ask(f"The file of labels has no column {quoted(reference)}. Which is meant?", role, in_labels_file)
    elif not matches:
        roles.doubts.append(_about_absent(reference, role, all_stated, roles.columns))
    elif len(matches) > 1:
        roles.ask(f"Several columns are called {quoted(reference)}. Which is meant?", role, matches)
    else:
        column = matches[0]
        earlier_roles = roles.of(column)
        if not earlier_roles or earlier_roles | {role} in _COMPATIBLE_ROLES:
            roles.taken[role].append(column)
        else:
            roles.doubts.append(Problem(f"{quoted(column.title)} is chosen twice. A column can have one role.", role))


def _about_absent(reference: str, role: str, all_stated: Sequence[str], columns: Sequence[DataColumn]) -> Problem:
    """Each answer keeps the role's other columns, in their order."""
    others = tuple(stated for stated in all_stated if stated != reference)
    answers = []
    for column in columns:
        if column.reference not in others:
            in_its_place = tuple(column.reference if stated == reference else stated for stated in all_stated)
            answers.append(replace(answer_with(role, column), options={role: in_its_place}))
    if others or role in OPTIONAL_ROLES:
        answers.append(Answer(f"Go on without {quoted(reference)}", {role: others or (NONE,)}))
    return Problem(f"There is no column {quoted(reference)}. Which is meant?", role, answers)


def _add_condition(roles: Roles, condition: str) -> None:
    column, value = _split_condition(condition, roles.columns)
    if column and roles.of(column).isdisjoint(NUMERIC_ROLES):
        roles.kept_values.setdefault(column, []).append(value.strip())
        return
    titles = [other.title for other in roles.columns if not other.is_graded or other.could_be_label]
    message = f"{quoted(condition)} names no column of categories, such as {quoted(titles, joint='or')}."
    roles.doubts.append(Problem(message, "where"))


def _split_condition(condition: str, columns: Sequence[DataColumn]) -> tuple[DataColumn | None, str]:
    """The column and the value in COLUMN=VALUE. Either may hold a = of its own, so each is tried."""
    for place, character in enumerate(condition):
        if character == "=":
            matches = _columns_called(condition[:place], columns)
            if len(matches) == 1:
                return matches[0], condition[place + 1 :]
    return None, ""
