"""How an option's text finds a column."""

from collections.abc import Sequence


def places_called(reference: str, names: Sequence[str], positions: Sequence[int]) -> list[int]:
    """The places of the columns with that very name, or else with it apart from case, or else at that position."""
    if exact := [place for place, name in enumerate(names) if name == reference]:
        return exact
    folded = reference.strip().casefold()
    if near := [place for place, name in enumerate(names) if name.strip().casefold() == folded]:
        return near
    return [place for place, position in enumerate(positions) if str(position) == reference]
