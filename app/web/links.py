"""The links and downloads of a page. Each carries the page's whole analysis, so none can disagree with it."""

from dataclasses import dataclass, field
from typing import Any

from flask import url_for

from .forms import Texts


@dataclass(frozen=True)
class Links:
    blueprint: str  # that has the page and its downloads
    query: Texts
    place: dict[str, str] = field(default_factory=dict)  # the parts of the path: a dataset and its key

    @property
    def guide(self) -> str:
        return url_for("guide.guide")

    def to(self, endpoint: str, **changes: Any) -> str:
        values: dict[str, Any] = self.place | self.query | changes
        return url_for(endpoint, **values)

    def bare(self, endpoint: str, **place: Any) -> str:
        """For a form or its button, which brings the query itself."""
        values: dict[str, Any] = self.place | place
        return url_for(endpoint, **values)
