"""What the user can say about a file, and how large a file may be."""

from dataclasses import dataclass

MEGABYTE = 1_000_000
NO_COUNT_COLUMN = "none"
MOST_SCORES = 10


@dataclass(frozen=True)
class ReadOptions:
    positive: tuple[str, ...] = ("1",)
    ignore_label: tuple[str, ...] = ()
    exact_labels: bool = False
    label_column: str | None = None
    score_column: tuple[str, ...] = ()
    count_column: str | None = None
    sheet: str | None = None
    decimal_mark: str | None = None
    skip_bad_rows: bool = False


@dataclass(frozen=True)
class Limits:
    max_upload_mb: float = 500
    max_workbook_mb: float = 200
    max_line_mb: float = 1
    max_rows: int = 20_000_000
    max_columns: int = 1_000
    max_labels: int = 1_000

    @property
    def upload_bytes(self) -> int:
        return int(self.max_upload_mb * MEGABYTE)
