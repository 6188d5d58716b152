"""An SPSS or Stata file. Every kind of missing value that the file declares is missing.

A damaged file can crash the library that reads these, or make it allocate without end. So another process runs it.
"""

import codecs
import json
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from ...errors import InputError, refusal
from ...settings import Limits
from ...text import quoted
from ..table import HEAD_ROWS, LONGEST_CELL, Loaded
from .cells import simplified
from .typed_table import UNPACKS_TOO_FAR, TypedTable, loaded
from .variables import Variable

# Before release 117, a Stata file starts with its release from 102, its byte order, and a 1.
_SIGNATURES = {"SPSS": re.compile(rb"\$FL[23]@\(#\)"), "Stata": re.compile(rb"<stata_d|[\x66-\x73][\x00-\x02]\x01")}
_MOST_SECONDS = 100
_BYTES_PER_NUMBER = 8

# The exit statuses of statistics_process.py.
_TOO_LARGE = 3
_TEXT_UNREADABLE = 4


def statistics_program(start: bytes) -> str | None:
    """The program, SPSS or Stata, whose files start so, or None."""
    return next((program for program, signature in _SIGNATURES.items() if signature.match(start)), None)


class StatisticsTable(TypedTable):
    is_sampled_throughout = False

    def __init__(self, data: bytes, program: str, encoding: str | None, limits: Limits) -> None:
        self._data = data
        self._program = program
        self._stated_encoding = encoding
        self._limits = limits
        answer, self._heads = self._ask(names=None, rows=HEAD_ROWS + 1)
        self._stated_rows: int = answer["rows"] or 0  # an SPSS file need not say
        self._variables = [Variable(**variable) for variable in answer["variables"]]
        limits.check_rows(self._stated_rows)
        super().__init__([variable.name for variable in self._variables], limits)
        if not self._heads:
            raise self._damaged()
        self.is_all_sampled = max(map(len, self._heads.values())) <= HEAD_ROWS
        self.held_bytes = len(data)

    def _sampled(self, indices: range) -> dict[int, pl.Series]:
        shown = {index: self._variables[index] for index in indices if self.names[index] in self._heads}
        return {
            index: simplified(variable.as_sample(_as_stored(self._heads, variable).head(HEAD_ROWS)))
            for index, variable in shown.items()
        }

    def load(self, words: Sequence[int], numbers: Mapping[int, str | None]) -> Loaded:
        variables = {index: self._variables[index] for index in (*words, *numbers)}
        row_bytes = _BYTES_PER_NUMBER * len(variables)
        self._limits.check_size(self._stated_rows * row_bytes, UNPACKS_TOO_FAR)
        most_rows = min(self._limits.max_rows, self._limits.upload_bytes // row_bytes)
        _, stored = self._ask([variable.name for variable in variables.values()], rows=most_rows + 1)
        if len(stored) != len(variables):
            raise self._damaged()
        height = max(map(len, stored.values()))
        self._limits.check_rows(height)
        self._limits.check_size(height * row_bytes, UNPACKS_TOO_FAR)

        columns = {}
        for index, variable in variables.items():
            codes = _as_stored(stored, variable)
            columns[index] = simplified(variable.as_numbers(codes) if index in numbers else variable.as_words(codes))
        return loaded(columns)

    def _ask(self, names: list[str] | None, rows: int) -> tuple[dict[str, Any], dict[str, Any]]:
        """The answer of statistics_process.py, and the columns in it by name, as lists of texts or arrays of floats."""
        request = {
            "kind": self._program,
            "encoding": self._encoding_for_iconv(),
            "names": names,
            "rows": rows,
            "most_rows": self._limits.max_rows,
            "most_columns": self._limits.max_columns,
            "most_bytes": self._limits.upload_bytes,
            "longest_cell": LONGEST_CELL,
        }
        output = self._run(b"%b\n%b" % (json.dumps(request).encode(), self._data), names or [])
        end_of_line = output.index(b"\n") + 1
        answer = json.loads(output[:end_of_line])
        columns = answer["texts"]
        if numeric := answer["numbers"]:
            values = np.frombuffer(output[end_of_line:], np.float64)
            columns |= zip(numeric, np.split(values, len(numeric)), strict=True)
        return answer, columns

    def _run(self, message: bytes, names: Sequence[str]) -> bytes:
        command = [sys.executable, "-P", str(Path(__file__).with_name("statistics_process.py"))]
        try:
            process = subprocess.run(command, input=message, capture_output=True, timeout=_MOST_SECONDS)
        except subprocess.TimeoutExpired:
            advice = "Export the columns you need as CSV."
            raise refusal(f"The {self._program} file took over {_MOST_SECONDS} seconds to read. {advice}") from None
        if process.returncode == _TOO_LARGE and names:
            self._limits.check_size(self._limits.upload_bytes + 1, UNPACKS_TOO_FAR)
        if process.returncode == _TEXT_UNREADABLE:
            texts = [each.name for each in self._variables if each.name in names and each.storage == "string"]
            if texts:
                advice = "Give its encoding, such as utf-8, cp1252, shift_jis or gbk."
                raise refusal(f"The text in {quoted(texts)} cannot be read. {advice}", "encoding")
        if process.returncode != 0:
            raise self._damaged()
        return process.stdout

    def _encoding_for_iconv(self) -> str | None:
        if not self._stated_encoding:
            return None
        try:
            name = codecs.lookup(self._stated_encoding).name
        except (LookupError, ValueError):
            advice = "Try utf-8, cp1252, shift_jis or gbk."
            raise refusal(f"{quoted(self._stated_encoding)} is not an encoding of text. {advice}", "encoding") from None
        return name.upper().replace("_", "-").replace("ISO8859", "ISO-8859").replace("MAC-ROMAN", "MACINTOSH")

    def _damaged(self) -> InputError:
        encoding = quoted(self._stated_encoding) if self._stated_encoding else "the encoding that it should be"
        fault = f"is damaged or incomplete, or its text is not in {encoding}"
        return refusal(f"This {self._program} file {fault}. Save it again, or export CSV.")


def _as_stored(columns: Mapping[str, Any], variable: Variable) -> pl.Series:
    """The variable's values in its own type. Widened, a float's 0.7 would miss that threshold."""
    values = columns[variable.name]
    if variable.storage == "string":
        return pl.Series(values, dtype=pl.String)
    numbers = pl.Series(values, nan_to_null=True)
    return numbers.cast(pl.Float32) if variable.storage == "float" else numbers
