"""Each limit is refused by name, in a process that would be killed if it did the work."""

import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import polars as pl
import pytest

from tests.support import SIX_CASES, workbook

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from fourfold.__main__ import main
main()
"""


def run_capped(path, *options, **settings):
    environment = os.environ | {"POLARS_MAX_THREADS": "2"} | settings  # each thread reserves memory
    command = [sys.executable, "-c", CAPPED, "analyze", path, *options]
    return subprocess.run(command, capture_output=True, text=True, env=environment, check=False)


def with_sheet(change):
    source, out = zipfile.ZipFile(io.BytesIO(workbook({"Data": [[1, 0.9], [0, 0.2], [1, 0.6]]}))), io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in source.namelist():
            archive.writestr(name, change(source.read(name)) if "sheet1" in name else source.read(name))
    return out.getvalue()


def with_rows(rows):
    return with_sheet(lambda xml: xml.replace(b"</sheetData>", rows + b"</sheetData>"))


def parquet(rows, **columns):
    pl.select(**{name: pl.repeat(one, rows) for name, one in columns.items()}).write_parquet(out := io.BytesIO())
    return out.getvalue()


def repeated(rows, columns):
    source, out = zipfile.ZipFile(Path(__file__).parents[1] / "fixtures" / "merged.ods"), io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name in source.namelist():
            xml = source.read(name).replace(
                b"-row ", b'-row table:number-rows-repeated="%d" ' % rows, name == "content.xml"
            )
            archive.writestr(name, xml.replace(b"-cell o", b'-cell table:number-columns-repeated="%d" o' % columns, 1))
    return out.getvalue()


TOO_MUCH = {
    "rows than": lambda: parquet(20_000_001, label=1, score=0.5),
    "unpack to": lambda: parquet(1_000_000, label="x" * 100_000, score=0.5),
    "expands": lambda: repeated(900_000, 300),
    "table has more": lambda: json.dumps([dict.fromkeys(range(25_000), 1)] * 3).encode(),
    "MAX_LINE_MB": lambda: b"1,0.5," * 10_000_000,
    "MAX_COLUMNS": lambda: (b"1,0.5," * 20_000 + b"\n") * 100,
    "MAX_LABELS": lambda: b"label,score\n" + b"".join(b"case %d,0.5\n" % index for index in range(1_000_000)),
    "MAX_ROWS": lambda: b"1,1\n0,2\n" * 10_000_001,
    "MAX_WORKBOOK_MB": lambda: with_rows(b" " * 201_000_000),
    "sheet expands": lambda: with_rows(b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
    "The sheet": lambda: with_rows(b'<row r="900000000"><c r="A900000000"><v>1</v></c></row>'),
    "expands past": lambda: with_rows(b"".join(b'<row><c r="ALL%d"><v>1</v></c></row>' % n for n in range(4, 200_000))),
}


@pytest.mark.parametrize("limit", TOO_MUCH)
def test_too_much_is_refused_by_name(limit, tmp_path):
    (path := tmp_path / "data").write_bytes(TOO_MUCH[limit]())
    done = run_capped(path, "--label-column", "1", "--score-column", "2")
    assert (done.returncode, limit in done.stderr) == (2, True), done.stderr


def test_a_file_or_a_stream_that_is_too_large_is_not_read(tmp_path):
    with (path := tmp_path / "sparse").open("wb") as file:
        file.truncate(5_000_000_000)
    assert "limit of 500 MB" in run_capped(path).stderr
    assert "limit of 2 MB" in run_capped("/dev/zero", FOURFOLD_MAX_UPLOAD_MB="2").stderr


WITHIN_LIMITS = {
    "a vast column that is not used": lambda: parquet(1_000_000, label=1, score=0.5, reply="x" * 100_000),
    "a sheet that only claims to be huge": lambda: with_sheet(lambda xml: xml.replace(b"A1:B3", b"A1:XFD1048576")),
    "millions of blank lines under a wide table": lambda: (
        SIX_CASES.replace("\n", "," * 900 + "\n").encode() + b"\n" * 3_000_000
    ),
}


@pytest.mark.parametrize("name", WITHIN_LIMITS)
def test_what_only_looks_large_is_read(name, tmp_path):
    (path := tmp_path / "data").write_bytes(WITHIN_LIMITS[name]())
    done = run_capped(path)
    assert (done.returncode, "ROC AUC" in done.stdout) == (0, True), done.stderr
