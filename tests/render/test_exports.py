import csv
import io
import re
from xml.etree import ElementTree

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pypdf import PdfReader
from weasyprint import HTML
from weasyprint.formatting_structure.boxes import TableCellBox, TextBox

import fourfold
from fourfold.exports import csv_report
from fourfold.exports.pdf_layout import _STYLESHEET, pdf_of
from fourfold.exports.pdf_report import html_of
from fourfold.render.charts.svg import png, svg
from fourfold.stats.metrics import METRICS
from tests.support import (
    analyse,
    as_text,
    choices_of,
    export,
    of_cases,
    parsed_csv,
    parsed_json,
    random_cases,
    results_of,
    slow_table,
    two_scores,
)

EVERYTHING = {"prevalence": 0.01, "volume": 10_000, "capacity": 50, "cost_fp": 1.0, "cost_fn": 9.0, "min_recall": 0.9}
EVERYTHING |= {"min_specificity": 0.9, "min_precision": 0.9, "max_fpr": 0.2, "bootstrap": True, "beta": 2.0, "bands": 4}
HOSTILE = '=cmd|<b>$x$</b>;@A1 style="a:b"'


def pages_of(report):
    return [page.extract_text() for page in PdfReader(io.BytesIO(export(report, "pdf"))).pages]


@pytest.fixture(scope="module")
def full_report():
    rows = [
        (HOSTILE if label else "καλοήθης", one, 1 - one**2, HOSTILE[one > 0.4 :]) for label, one in random_cases(1, 400)
    ]
    csv.writer(out := io.StringIO()).writerows([("label", HOSTILE, "_other", "site"), *rows, ("", 0.5, 0.5, "")])
    columns = {"score_column": ("2", "3"), "group_column": "site"}
    return analyse(out.getvalue(), positive=HOSTILE, probabilities=True, **columns, **EVERYTHING)


def test_csv_holds_the_figures_then_the_whole_table_at_full_precision(monkeypatch):
    monkeypatch.setattr(csv_report, "BLOCK_ROWS", 64)
    report = of_cases(cases := random_cases(2))
    data = export(report, "csv")
    figures, table = parsed_csv(data)
    values = {row["key"]: float(row["value"]) for row in figures if row["section"] == "metrics" and row["value"]}
    assert data.startswith(b"\xef\xbb\xbfsection,")
    assert values == {key: float(report.metrics[key].value) for key in METRICS}
    assert [tuple(float(row[key]) for key in ("threshold", "tp", "fp", "fn", "tn")) for row in table] == slow_table(
        cases
    )
    assert (table[-1]["mcc"], table[-1]["recall"]) == ("N/A", "1.0")


def test_csv_has_every_section_and_no_cell_that_a_spreadsheet_would_run(full_report):
    text = export(full_report, "csv").decode("utf-8-sig").partition("\r\n\r\n")[0]
    sections = {row[0] for row in csv.reader(io.StringIO(text))}
    assert sections >= {"settings", "input", "labels", "left_out", "best", "bootstrap", "at_prevalence", "comparisons"}
    assert sections >= {
        "calibration",
        "net_benefit",
        "conventions",
        "paper",
        "groups",
        "group_comparisons",
        "bands",
        "best_2",
    }
    for separator in ",;":
        assert not [
            cell
            for row in csv.reader(io.StringIO(text), delimiter=separator)
            for cell in row
            if cell[:1] in tuple("=+@")
        ]


def test_pdf_numbers_its_pages_and_keeps_users_text_as_text(full_report):
    pages = pages_of(full_report)
    assert all(f"Page {number} of {len(pages)}" in page for number, page in enumerate(pages, 1))
    for text in (
        "<b>$x$</b>",
        "Missing label",
        "Reliability plot",
        "of the 400 rows",
        "How the best thresholds hold up",
    ):
        assert text in "".join(pages)


def test_pdf_repeats_the_table_heading_and_prints_thresholds_unrounded():
    report = of_cases(cases := random_cases(3, 100), decimals=10)
    pages = [page for page in pages_of(report) if any(repr(score) in page for _, score in cases)]
    assert all(repr(score) in "".join(pages) for _, score in cases)
    assert sum("Threshold TP FP FN TN" in page for page in pages) >= 2


def test_pdf_of_a_long_table_includes_the_chosen_and_best_rows():
    cases = random_cases(4, 3000)
    report = of_cases(cases, threshold=cases[7][1])
    spread = "".join(pages_of(report)).rpartition("Threshold table")[2]
    for threshold in (cases[7][1], *(choice.threshold for choice in choices_of(report).values())):
        assert repr(threshold) in spread


def test_pdf_keeps_every_text_inside_its_cell():
    labels, scores = two_scores(2, 200)
    report = fourfold.evaluate(labels, scores, threshold="youden")  # so some rows have a long reason for N/A
    pages = HTML(string=html_of(results_of(report))).render(stylesheets=[_STYLESHEET]).pages
    cells = [box for page in pages for box in page._page_box.descendants() if isinstance(box, TableCellBox)]
    texts = [(box, cell) for cell in cells for box in cell.descendants() if isinstance(box, TextBox)]
    assert any("mislead" in box.text for box, _ in texts)
    spilt = [box.text for box, cell in texts if box.position_x + box.width > cell.position_x + cell.border_width() + 1]
    assert spilt == []


def test_pdf_fetches_nothing(tmp_path):
    (secret := tmp_path / "secret.css").write_text('body::before { content: "LEAKED" }')
    pdf = pdf_of(f'<link rel="stylesheet" href="{secret.as_uri()}">Report')
    assert "LEAKED" not in PdfReader(io.BytesIO(pdf)).pages[0].extract_text()


def test_pdf_opens_with_a_summary_that_names_the_file_and_has_no_nearly_empty_page(tmp_path):
    (path := tmp_path / "week 12.csv").write_text(as_text(random_cases(3, 70, decimals=3)))
    first, *others = pages_of(fourfold.analyze(path, direction="lower", threshold=0.3))
    assert all(text in first for text in ("week 12.csv", "“score” ≤ 0.3", "Confusion matrix", "ROC curve"))
    assert min(page.count("\n") for page in others) > 10


def test_pdf_says_so_where_no_font_has_a_script():
    unfonted = "\U00012000\U00012001"  # cuneiform
    text = " ".join(pages_of(fourfold.evaluate([unfonted, "b"] * 2, [3, 1, 2, 2], positive=unfonted)))
    assert unfonted in text or ("No installed font" in text and "[12000][12001]" in text)


def test_word_has_the_prose_the_papers_table_and_the_figures(full_report):
    document = docx.Document(io.BytesIO(export(full_report, "docx")))
    assert set(full_report.prose.values()) <= {one.text for one in document.paragraphs}
    (table,) = (one for one in document.tables if one.cell(0, 1).text == "Cut-off")
    row = {head.text: cell.text for head, cell in zip(table.rows[0].cells, table.rows[1].cells, strict=True)}
    recall = full_report.metrics["recall"]
    assert row["Sensitivity"] == f"{recall.value:.1%}\n({100 * recall.low:.1f}–{100 * recall.high:.1f})"
    assert (row["Test"], len(table.rows), len(document.inline_shapes)) == (f"{HOSTILE}: all", 7, 2)


def test_each_chart_is_a_plain_svg_and_a_300_dpi_png(full_report):
    for make in results_of(full_report).charts().values():
        tags = {element.tag.rpartition("}")[2] for element in ElementTree.fromstring(svg(make())).iter()}
        assert tags <= {"svg", "g", "path", "text", "circle", "clipPath", "rect"}
    image = Image.open(io.BytesIO(png(results_of(full_report).charts()["roc"]())))
    labels = image.convert("L").crop((0, 0, image.width // 8, image.height // 2))
    assert (round(image.info["dpi"][0]), labels.getextrema()[0] < 60) == (300, True)


def test_a_chart_shows_a_name_letter_for_letter(full_report):
    assert HOSTILE in ElementTree.fromstring(svg(results_of(full_report).charts()["scores"]())).itertext()


extremes = st.sampled_from([0.0, 1.0, 1 + 2**-52, 5e-324, 1e-300, -1.7e308, 1.7e308, 1e17, 0.5])


@settings(max_examples=30)
@given(
    st.lists(st.tuples(st.integers(0, 1), extremes, extremes), min_size=2, max_size=5), st.sampled_from([1e-300, 0.3])
)
def test_degenerate_data_render_everywhere(rows, prevalence):
    in_range = all(0 <= row[1] <= 1 for row in rows)
    options = EVERYTHING | {"prevalence": prevalence, "probabilities": in_range, "decimal_mark": "."}
    report = analyse(as_text(rows, "label,a,b"), label_column="label", score_column=("a", "b"), **options)
    assert parsed_json(export(report, "json"))["input"]["rows"] == len(rows)
    cells = {cell.lower() for part in parsed_csv(export(report, "csv")) for line in part for cell in line.values()}
    assert not cells & {"nan", "inf", "-inf"}
    drawn = (svg(chart) for make in results_of(report).charts().values() if (chart := make()))
    assert not re.search(r"(?<![a-z])(nan|inf)(?![a-z])", " ".join((str(report), *drawn)))


def test_csv_names_a_figure_at_another_prevalence_apart_from_the_samples():
    report = of_cases(random_cases(2), prevalence=0.02)
    lines = parsed_csv(export(report, "csv"))[0]
    name = METRICS["precision"].name
    found = {
        line["value"]
        for line in lines
        if line["item"] == name or (line["key"], line["measure"]) == ("in_use", "precision")
    }
    assert found == {repr(float(report.metrics["precision"].value))}


def test_names_of_any_length_are_printed_short_and_apart():
    first, second, label = ("x" * 2500 + middle + "x" * 2500 for middle in "abc")
    rows = [(label if case else "well", score, 1 - score) for case, score in random_cases(1, 30)]
    report = analyse(as_text(rows, f"label,{first},{second}"), score_column=("2", "3"), positive=(label,))
    assert len(report.scores) == 2
    assert "x" * 101 not in export(report, "text").decode()
    assert "".join(pages_of(report)).count("x") < 10_000
