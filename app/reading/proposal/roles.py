"""Which column does what, and the roles that the options state."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from ...errors import Answer, Problem
from ...text import quoted
from ..options import NONE, ReadOptions
from .columns import Column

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
    "positives_column",
    "negatives_column",
)
OPTIONAL_ROLES = ("score_is_confidence_in", "count_column", "weight_column", "cluster_column", "group_column")
Test = Callable[[Column], object]


@dataclass
class Roles:
    columns: Sequence[Column]
    taken: dict[str, list[Column]] = field(default_factory=lambda: {role: [] for role in ROLES})
    kept_values: dict[Column, list[str]] = field(default_factory=dict)  # from `where`
    doubts: list[Problem] = field(default_factory=list)

    def one(self, role: str) -> Column | None:
        return next(iter(self.taken[role]), None)

    @property
    def tests(self) -> list[Column]:
        return self.taken["score_column"] + self.taken["prediction_column"]

    @property
    def unused(self) -> list[Column]:
        used = {*self.kept_values, *(column for columns in self.taken.values() for column in columns)}
        return [column for column in self.columns if column not in used]

    @property
    def spare(self) -> list[Column]:
        """Those that may be proposed."""
        return [column for column in self.unused if not column.is_hidden]

    def ask(
        self, message: str, role: str, among: Iterable[Column], likely: Column | None = None, *more: Answer
    ) -> None:
        """Reading goes on with the likely column, so that the doubts that it leads to are seen at once."""
        ordered = sorted(among, key=lambda column: column != likely)
        self.doubts.append(Problem(message, role, [*(answer_with(role, one, one == likely) for one in ordered), *more]))
        self.taken[role] += [likely] if likely else []


def answer_with(role: str, column: Column, is_likely: bool = False) -> Answer:
    meaning = role.removesuffix("_column").replace("label", "true label").replace("cluster", "subject")
    return Answer(f"Use {quoted(column.title)} as the {meaning}", {role: (column.reference,)}, is_likely)


def _matches(reference: str, columns: Sequence[Column]) -> list[Column]:
    ways: tuple[Test, ...] = (
        lambda column: column.name == reference,
        lambda column: column.name.strip().casefold() == reference.strip().casefold(),
        lambda column: str(column.position) == reference,
    )
    return next(filter(None, (list(filter(way, columns)) for way in ways)), [])


def stated(columns: Sequence[Column], options: ReadOptions) -> Roles:
    roles = Roles(columns)
    for role in ROLES:
        given = getattr(options, role)
        for reference in given if isinstance(given, tuple) else filter(None, [given]):
            if role in OPTIONAL_ROLES and reference.lower() == NONE:
                continue
            if len(found := _matches(reference, columns)) != 1:
                problem = "Several columns are called" if found else "There is no column"
                roles.ask(f"{problem} {quoted(reference)}. Which is meant?", role, found or columns)
            elif found[0] in roles.unused or {role, *_roles_of(found[0], roles)} == {"cluster_column", "group_column"}:
                roles.taken[role] += found
            else:
                roles.doubts.append(
                    Problem(f"{quoted(found[0].title)} is chosen twice. A column can have one role.", role)
                )
    for condition in options.where:
        splits = ((condition[:at], condition[at + 1 :]) for at, mark in enumerate(condition) if mark == "=")
        column, value = next(
            ((one[0], value) for name, value in splits if len(one := _matches(name, columns)) == 1), (None, "")
        )
        if column is None or set(_roles_of(column, roles)) & {"score_column", "count_column", "weight_column"}:
            known = quoted([one.title for one in columns if not one.is_graded or one.could_be_label], joint="or")
            roles.doubts.append(
                Problem(f"{quoted(condition)} names no column of categories, such as {known}.", "where")
            )
        else:
            roles.kept_values.setdefault(column, []).append(value.strip())
    return roles


def _roles_of(column: Column, roles: Roles) -> list[str]:
    return [role for role, columns in roles.taken.items() if column in columns]
