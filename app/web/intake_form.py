"""The form that takes a paste or a file. Data are stored before they are read, so no refusal can lose them."""

import contextlib
import io
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import IO, Any, cast

from flask_wtf import FlaskForm
from flask_wtf.file import MultipleFileField
from wtforms import HiddenField, TextAreaField

from ..analysis import Analysis
from ..calculators import ANALYZE
from ..errors import InputError, refusal
from ..files import size_of
from ..reading.sources.files import Source, distinct_names
from ..saved.opening import is_archive, received
from . import context, errors
from .forms import Texts, form_class
from .store import PASTED, NotKept, Origin, OverShare, StoredDataset

# Browsers take seconds to lay out a megabyte in a text area.
MOST_EDITABLE_BYTES = 200_000
MOST_FILES = 100
PREVIEW_BYTES = 1_000
PREVIEW_LINES = 5
_OptionFields: Any = form_class(ANALYZE.kinds)


class IntakeForm(FlaskForm, _OptionFields):
    paste = TextAreaField("Paste labels and scores")
    file = MultipleFileField("Or choose or drop files")
    kept = HiddenField()  # the ID of stored data, which are used unless others are given
    family = HiddenField()  # of the data that these follow, so that all are deleted together
    use = HiddenField()  # "paste" or "file", where there are both

    kept_data: StoredDataset | None = None
    kept_preview = ""
    saved: Analysis | None = None  # from a saved file among the uploads
    uploads: Sequence[Source] = ()  # the data among them
    status = 422  # of the page that shows its errors

    @classmethod
    def showing(cls, stored: StoredDataset, options: Texts | None = None) -> "IntakeForm":
        form = cls(formdata=Texts({**(options or {}), "use": ["file"]}), meta={"csrf": False})
        form.validate()
        form.show_data(stored)
        return form

    @property
    def rows(self) -> str:
        """What was pasted, unless it is only space."""
        text = self.paste.data or ""
        return "" if text.isspace() else text

    def accept(self, earlier: StoredDataset | None = None) -> StoredDataset | None:
        """The data that were sent, stored. Or None, with the form ready to be shown again beside its errors."""
        is_valid = self.validate()
        if "csrf_token" in self.errors:
            self.form_errors = [errors.STALE_FORM]
        try:
            self._sort_uploads()
            stored = self._store(earlier)
        except InputError as error:
            self.file.errors = [problem.message for problem in error.problems]
        except NotKept:
            self.paste.errors = ["The data that you sent earlier are no longer kept. Paste or choose them again."]
        except (OSError, OverShare) as error:
            self.status, _, message = errors.explain(error)
            self.paste.errors = [message]
        else:
            if stored is None:
                self._ask_for_data()
                return None
            if self.rows and self.uploads and not self.use.data:
                self.use.errors = ["There are both rows and a file. Choose which to use."]
            elif is_valid:
                return stored
            if self.saved:  # keeping only its data would lose the settings unnoticed
                self.file.errors = ["Choose the saved file again, with any data that go with it."]
            else:
                self.show_data(stored)
        return None

    def _ask_for_data(self) -> None:
        if self.saved:
            self.file.errors = ["Settings hold no rows. Choose them together with the data."]
        else:
            self.paste.errors = ["There is no data. Paste labels and scores, or choose a file."]

    def _sort_uploads(self) -> None:
        uploads = self.file.data or []
        check_files(len(uploads), sum(size_of(upload.stream) for upload in uploads))
        names = distinct_names(upload.filename for upload in uploads)
        sources = [Source(name, upload.stream) for name, upload in zip(names, uploads, strict=True)]
        if any(map(is_archive, sources)):
            context.turn_to_read(0, is_packed=True)
        files = received(sources, ANALYZE.kinds, context.current().settings)
        context.end_turns()  # reading them may need another lane
        self.uploads = files.data
        self.saved = files.saved

    def show_data(self, stored: StoredDataset) -> None:
        """A small paste comes back to be edited. Anything else is named, and used again unless replaced."""
        self.family.data = stored.family
        is_paste = stored.origin.is_editable
        with stored.source() as source:
            start = source.read(MOST_EDITABLE_BYTES + 1)
        if is_paste and len(start) <= MOST_EDITABLE_BYTES:
            self.paste.data = start.decode(errors="replace")
            return
        self.kept_data = stored
        if is_paste:
            self.paste.data = ""
            self.kept_preview = "\n".join(start[:PREVIEW_BYTES].decode(errors="replace").splitlines()[:PREVIEW_LINES])
        else:
            self.paste.data = self.rows or stored.typed_rows()

    def _store(self, earlier: StoredDataset | None) -> StoredDataset | None:
        shared = context.current()
        family = earlier.family if earlier else (self.family.data or "")[:32]
        uploads = self.uploads
        # Rows typed under the name of a stored file replace it, as the form says.
        has_file = uploads or (self.kept.data and self.use.data == "file")
        if self.rows and (self.use.data == "paste" or not has_file):
            rows = io.BytesIO(self.rows.encode())
            if earlier and earlier.origin.is_editable and earlier.origin.added:  # an edit leaves the added files
                return stored_again(earlier, earlier.origin, {earlier.origin.name: rows})
            return shared.store.add(context.sender(), [rows], Origin(PASTED, is_editable=True, family=family))
        if uploads:
            streams = [cast(IO[bytes], upload.content) for upload in uploads]
            check_files(len(streams), sum(map(size_of, streams)))
            name, *added = (upload.name for upload in uploads)
            origin = Origin(name, is_editable=False, added=added, family=family)
            if self.saved and origin.has_no_file:
                origin = replace(origin, is_editable=True)
            return shared.store.add(context.sender(), streams, origin, self.rows)
        return shared.store.open(context.owner(), self.kept.data) if self.kept.data else None


def check_files(number: int, size: int) -> None:
    """Refuses files that are too many, or too large together, for one dataset."""
    if number > MOST_FILES:
        raise refusal(f"A dataset can have up to {MOST_FILES} files. Put a folder of parts in a zip archive.")
    context.current().settings.check_size(size)


def stored_again(earlier: StoredDataset, origin: Origin, new: Mapping[str, IO[bytes]]) -> StoredDataset:
    """A new dataset in the same family. Each file that `origin` names is a new one, or else the earlier dataset's."""
    with contextlib.ExitStack() as stack:
        files = [
            new[name] if name in new else stack.enter_context(earlier.source(earlier.origin.names.index(name)))
            for name in origin.names
        ]
        return context.current().store.add(context.sender(), files, replace(origin, family=earlier.family))
