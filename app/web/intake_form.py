"""The form that takes a paste or a file, with what it shows of data that are already kept."""

from flask import request
from flask_wtf import FlaskForm
from flask_wtf.file import FileField
from wtforms import HiddenField, TextAreaField

from ..forms import AnalyzeForm, Values
from ..reading.options import NO_COUNT_COLUMN
from .store import Kept

# Browsers take seconds to lay out a megabyte in a text area.
MOST_EDITABLE_BYTES = 200_000
PREVIEW_BYTES, PREVIEW_LINES = 1_000, 5
_WAIVERS = ("exact_labels", "skip_bad_rows", "decimal_mark")


class IntakeForm(FlaskForm, AnalyzeForm):
    paste = TextAreaField("Paste labels and scores")
    file = FileField("Or choose or drop a file")
    kept = HiddenField()
    use = HiddenField()  # "paste" or "file", where there are both

    kept_data: Kept | None = None
    kept_preview = ""

    @property
    def rows(self) -> str:
        return "" if (self.paste.data or " ").isspace() else str(self.paste.data)

    @property
    def is_undecided(self) -> bool:
        return bool(self.rows and self.file.data and not self.use.data)

    @classmethod
    def showing(cls, kept: Kept, reading: Values, afresh: bool = False) -> "IntakeForm":
        """With `afresh`, for data that may replace these: answers that silence a question are not passed on."""
        if afresh:
            reading = Values({name: texts for name, texts in reading.items() if name not in _WAIVERS})
            if [text.lower() for text in reading.getlist("count_column")] == [NO_COUNT_COLUMN]:
                del reading["count_column"]
        form = cls(formdata=Values(request.args.to_dict(flat=False) | reading), meta={"csrf": False})
        form.validate()
        form.use.data = "file"
        form.show(kept)
        return form

    def show(self, kept: Kept) -> None:
        """A small paste comes back to be edited. Anything else is named, and used again unless replaced."""
        is_whole = kept.origin.is_editable and kept.size <= MOST_EDITABLE_BYTES
        with kept.source() as source:
            text = source.read(kept.size if is_whole else PREVIEW_BYTES).decode(errors="replace")
        self.paste.data = text if is_whole else "" if kept.origin.is_editable else self.rows or kept.typed_rows()
        self.kept.data, self.kept_data = ("", None) if is_whole else (kept.id, kept)
        self.kept_preview = "\n".join(text.splitlines()[:PREVIEW_LINES]) if kept.origin.is_editable else ""
