"""URLs that carry the options in use, so that every link and download follows what is shown."""

from dataclasses import dataclass, field
from typing import Any

from flask import request, url_for

from .forms import Texts


@dataclass(frozen=True)
class Links:
    query: Texts
    place: dict[str, str] = field(default_factory=dict)  # the dataset and its reading
    thresholds: tuple[str, ...] = ()  # one for each score
    focus: int = 0

    @property
    def guide(self) -> str:
        return url_for("guide.guide")

    def to(self, endpoint: str, **changes: Any) -> str:
        values: dict[str, Any] = self.place | self.query | changes
        return url_for(endpoint, **values)

    def bare(self, endpoint: str, **place: Any) -> str:
        """For a form's button, which brings the options itself."""
        values: dict[str, Any] = self.place | place
        return url_for(endpoint, **values)

    def here(self, **changes: Any) -> str:
        """One new threshold is for the score that is shown."""
        if len(threshold := changes.get("threshold", ())) == 1:
            changes["threshold"] = [
                threshold[0] if place == self.focus else one for place, one in enumerate(self.thresholds)
            ]
        return self.to(".page", view=(request.view_args or {}).get("view"), **changes)
