"""The ID columns on which data and labels are joined: those that the user names, or the question to ask."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...errors import Answer, InputError, Problem
from ...text import quoted
from .. import numbers
from ..references import places_called
from ..table import DataTable, Provenance

IN_ORDER = "row"
_COLUMNS_SEARCHED = 50
_DISTINCT_SHARE = 0.2  # of an ID's cells, at least: a subject may have several rows
_FEWEST_DISTINCT = 3


@dataclass(frozen=True)
class Key:
    """An ID column, by its index in each table."""

    in_data: int
    in_labels: int


def stated_keys(join_on: Sequence[str], data: DataTable, labels: DataTable) -> list[Key]:
    """No keys mean that the rows are matched in order. A text that names no columns is asked about."""
    if not join_on:
        raise ask_for_key("How do the rows and their labels go together?", data, labels)
    keys = []
    for text in join_on:
        key = _key_called(text, data, labels)
        if key:
            keys.append(key)
        elif text.lower() != IN_ORDER or len(join_on) > 1:
            raise ask_for_key(
                f"The two files do not both have one column {quoted(text)}. Which is meant?", data, labels
            )
    return list(dict.fromkeys(keys))


def _key_called(text: str, data: DataTable, labels: DataTable) -> Key | None:
    """From a name that both have, or from DATA=LABELS. Either name may hold a = of its own."""
    splits = [(text[:place], text[place + 1 :]) for place, character in enumerate(text) if character == "="]
    for data_name, label_name in [(text, text), *splits]:
        in_data = _index_called(data_name, data)
        in_labels = _index_called(label_name, labels)
        if in_data is not None and in_labels is not None:
            return Key(in_data, in_labels)
    return None


def _index_called(reference: str, table: DataTable) -> int | None:
    positions = [index + 1 - table.first_position for index in range(len(table.names))]
    places = places_called(reference, table.names, positions)
    return places[0] if len(places) == 1 else None


def ask_for_key(message: str, data: DataTable, labels: DataTable, failed: Sequence[Key] = ()) -> InputError:
    """An ID that both have under one name is likely, if there is only one."""
    keys = [key for key in possible_keys(data, labels) if [key] != failed]
    shared = [key for key in keys if has_one_name(key, data, labels)]
    answers = [answer_with_key(key, data, labels, is_likely=shared == [key]) for key in keys]
    answers.append(Answer("They are in the same order", {"join_on": (IN_ORDER,)}))
    problems = [Problem(message, "join_on", answers)]
    if others := [sheet for sheet in labels.sheets if sheet != labels.parts[0].sheet]:
        offers = [Answer(f"Take them from the sheet {quoted(sheet)}", {"labels_sheet": (sheet,)}) for sheet in others]
        problems.append(Problem(f"The labels are those of {labels.parts[0].title}.", "labels_sheet", offers))
    return InputError(*problems)


def possible_keys(data: DataTable, labels: DataTable) -> list[Key]:
    """The pairs of ID-like columns that share a name, and then those that share values."""
    data_ids = _id_like(data)
    label_ids = _id_like(labels)
    pairs = [Key(in_data, in_labels) for in_data in data_ids for in_labels in label_ids]
    by_name = [key for key in pairs if has_one_name(key, data, labels)]
    # The samples of two large files may share no value by chance.
    is_only_pair = len(pairs) == 1
    by_values = [key for key in pairs if is_only_pair or data_ids[key.in_data] & label_ids[key.in_labels]]
    return list(dict.fromkeys(by_name + by_values))


def has_one_name(key: Key, data: DataTable, labels: DataTable) -> bool:
    name = data.names[key.in_data].strip().casefold()
    return bool(name) and name == labels.names[key.in_labels].strip().casefold()


def only_counts_rows(key: Key, data: DataTable, labels: DataTable) -> bool:
    """Whether either column starts as the rows' own numbers do."""
    starts = (data.sample(key.in_data)[:_FEWEST_DISTINCT], labels.sample(key.in_labels)[:_FEWEST_DISTINCT])
    return any(start in (["0", "1", "2"], ["1", "2", "3"]) for start in starts)


def _id_like(table: DataTable) -> dict[int, set[str]]:
    """The sampled values of each column that has many, and no fractions."""
    found = {}
    for index in range(min(len(table.names), _COLUMNS_SEARCHED)):
        cells = numbers.present(table.sample(index))
        values = {cell.removesuffix(".0").lstrip("0") for cell in cells}
        has_many = len(values) >= max(_FEWEST_DISTINCT, _DISTINCT_SHARE * len(cells))
        has_fractions = any(numbers.is_number(value) and not value.lstrip("-").isdigit() for value in values)
        if has_many and not has_fractions and table.provenance(index) is Provenance.DATA:
            found[index] = values
    return found


def answer_with_key(key: Key, data: DataTable, labels: DataTable, is_likely: bool = False) -> Answer:
    in_data = _reference(data, key.in_data)
    in_labels = _reference(labels, key.in_labels)
    if has_one_name(key, data, labels) and _key_called(in_data, data, labels) == key:
        return Answer(f"They have the same {quoted(in_data)}", {"join_on": (in_data,)}, is_likely)
    text = f"{quoted(title_of(data, key.in_data))} matches the labels' {quoted(title_of(labels, key.in_labels))}"
    return Answer(text, {"join_on": (f"{in_data}={in_labels}",)}, is_likely)


def _reference(table: DataTable, index: int) -> str:
    name = table.names[index]
    return name if name and _index_called(name, table) == index else str(index + 1 - table.first_position)


def title_of(table: DataTable, index: int) -> str:
    return table.names[index] or f"column {index + 1 - table.first_position}"
