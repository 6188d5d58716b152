"""The form that takes a paste or a file, with what it shows of data that are already stored."""

from typing import Any

from flask_wtf import FlaskForm
from flask_wtf.file import FileField
from wtforms import HiddenField, TextAreaField

from ..calculators import ANALYZE
from .forms import Texts, form_class
from .store import StoredDataset

# Browsers take seconds to lay out a megabyte in a text area.
MOST_EDITABLE_BYTES = 200_000
PREVIEW_BYTES, PREVIEW_LINES = 1_000, 5
_OptionFields: Any = form_class(ANALYZE.kinds)


class IntakeForm(FlaskForm, _OptionFields):
    paste = TextAreaField("Paste labels and scores")
    file = FileField("Or choose or drop a file")
    kept = HiddenField()
    use = HiddenField()  # "paste" or "file", where there are both

    kept_data: StoredDataset | None = None
    kept_preview = ""

    @property
    def rows(self) -> str:
        return "" if (self.paste.data or " ").isspace() else str(self.paste.data)

    @property
    def is_undecided(self) -> bool:
        return bool(self.rows and self.file.data and not self.use.data)

    @classmethod
    def showing(cls, stored: StoredDataset, given: Texts) -> "IntakeForm":
        form = cls(formdata=Texts(given | {"use": ["file"]}), meta={"csrf": False})
        form.validate()
        form.show_data(stored)
        return form

    def show_data(self, stored: StoredDataset) -> None:
        """A small paste comes back to be edited. Anything else is named, and used again unless replaced."""
        is_paste = stored.origin.is_editable
        is_whole = is_paste and stored.size <= MOST_EDITABLE_BYTES
        with stored.source() as source:
            text = source.read(stored.size if is_whole else PREVIEW_BYTES).decode(errors="replace")
        self.paste.data = text if is_whole else "" if is_paste else self.rows or stored.typed_rows()
        self.kept.data, self.kept_data = ("", None) if is_whole else (stored.id, stored)
        self.kept_preview = "\n".join(text.splitlines()[:PREVIEW_LINES]) if is_paste else ""
