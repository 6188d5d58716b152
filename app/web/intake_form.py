"""The form that takes a paste or a file, with what it shows of data that are already kept."""

from flask import request
from flask_wtf import FlaskForm
from flask_wtf.file import FileField
from wtforms import HiddenField, TextAreaField

from app.forms import AnalyzeForm, Values
from app.web.store import Kept

# Browsers take seconds to lay out a megabyte in a text area.
MOST_EDITABLE_BYTES = 200_000
PREVIEW_BYTES, PREVIEW_LINES = 1_000, 5


class IntakeForm(FlaskForm, AnalyzeForm):
    paste = TextAreaField("Paste labels and scores")
    file = FileField("Or choose or drop a file")
    kept = HiddenField()

    kept_data: Kept | None = None
    kept_preview = ""

    @classmethod
    def showing(cls, kept: Kept, reading: Values) -> "IntakeForm":
        form = cls(formdata=Values(request.args.to_dict(flat=False) | reading), meta={"csrf": False})
        form.validate()
        form.show(kept)
        return form

    def show(self, kept: Kept) -> None:
        """A small paste comes back to be edited. Anything else is named, and used again unless replaced."""
        is_whole = kept.origin.is_editable and kept.size <= MOST_EDITABLE_BYTES
        with kept.source() as source:
            text = source.read(kept.size if is_whole else PREVIEW_BYTES).decode(errors="replace")
        self.paste.data = text if is_whole else ""
        self.kept.data, self.kept_data = ("", None) if is_whole else (kept.id, kept)
        self.kept_preview = "\n".join(text.splitlines()[:PREVIEW_LINES]) if kept.origin.is_editable else ""
