"""The docs' examples run, and nothing that users can set goes undocumented."""

import doctest
import json
import re
import subprocess
import tomllib
from dataclasses import fields
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest

import fourfold
from benchmarks.serving import FOURFOLD, WAITRESS, serving
from fourfold.cli import main
from fourfold.settings import Settings
from fourfold.web.examples import EXAMPLES
from tests.support import analyse, figures, of_cases, random_cases, results_of, two_scores

ROOT = Path(__file__).parents[1]


def doc(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", doc(name), re.DOTALL)


def test_every_option_is_documented_and_every_documented_option_exists():
    flags = {flag for command in main.commands.values() for option in command.params for flag in option.opts}
    assert set(re.findall(r"--[a-z][a-z-]+", doc("command-line"))) == {flag for flag in flags if flag.startswith("--")}


def test_every_setting_is_documented_with_its_default():
    documented = dict(re.findall(r"^\| `FOURFOLD_(\w+)` \| (.+?) \|", doc("hosting"), re.MULTILINE))
    assert set(documented) == {field.name.upper() for field in fields(Settings)}
    assert all(
        documented[field.name.upper()] == str(field.default) for field in fields(Settings) if field.type is not str
    )


def test_links_between_the_docs_lead_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = (page.parent / path if path else page).read_bytes().lower()
            assert not anchor or f"# {anchor.replace('-', ' ')}\n".encode() in target, (page.name, path, anchor)


def test_every_key_of_a_report_is_documented():
    labels, scores = two_scores(1)
    options = {"group": [1, 2] * 150, "bands": 3, "probabilities": True, "prevalence": 0.1, "volume": 9, "max_fpr": 0.1}
    found = fourfold.evaluate(labels, scores, split=[1, 2, 3] * 100, choose_on="1", **options).to_dict()
    found |= analyse(EXAMPLES["judge"].text(), **EXAMPLES["judge"].options).to_dict() | found
    assert {*found, *found["metrics"], *found["best"]} <= set(re.findall(r"`(\w+)`", doc("command-line")))


def test_the_python_examples():
    for results in (
        doctest.testfile(str(ROOT / "docs" / "python.md"), False, encoding="utf-8"),
        doctest.testmod(fourfold),
    ):
        assert (results.failed, results.attempted > 1) == (0, True)


def test_the_how_tos_commands(tmp_path):
    (labels, scores), row = two_scores(1, 60), np.arange(60)
    a, b = scores.values()
    study = {"patient_id": row // 2, "outcome": np.where(labels, "Poor", "Good"), "s100b": a, "ndka": b}
    study |= {"cohort": np.where(row < 30, "derivation", "validation"), "site": row // 2 % 2}
    pd.DataFrame(study).to_excel(tmp_path / "study.xlsx", index=False)
    (tmp_path / "judged.csv").write_text(EXAMPLES["judge"].text())
    week = {"label": labels, "champion": a, "challenger": b, "sample_weight": 20 - 19 * labels, "week": row % 3}
    pl.DataFrame(week).write_parquet(tmp_path / "week.parquet")
    pl.DataFrame(week | {"challenger": a + labels}).write_parquet(tmp_path / "next.parquet")
    loans = {"default": labels, "points": 900 - 500 * a, "sample": np.where(row < 30, "development", "later")}
    pl.DataFrame(loans).write_csv(tmp_path / "loans.csv")
    rates, _, _, weekly, _, judged = (
        subprocess.check_output(command.replace("fourfold", FOURFOLD), shell=True, cwd=tmp_path)
        for command in blocks("how-to", "sh")
    )
    assert (b"9.17%" in rates, len(json.loads(weekly)["groups"])) == (True, 3)
    assert "higher in “version 2”" in json.loads(judged)["prevalence_verdict"]
    pl.DataFrame(week | {"champion": b + labels}).write_parquet(tmp_path / "next.parquet")
    gate = blocks("how-to", "sh")[3].replace("fourfold", FOURFOLD)
    worse = subprocess.run(gate, shell=True, cwd=tmp_path, capture_output=True, check=False)
    assert (worse.returncode, json.loads(worse.stdout)["passed"]) == (1, False)
    assert {"paper.docx", "scorecard.pdf"} <= {path.name for path in tmp_path.iterdir()}


def test_the_commands_for_several_files_and_for_warehouses(tmp_path):
    frame = pd.DataFrame(random_cases(1, 40, decimals=2), columns=["label", "score"]).rename_axis("id")
    frame[:25].to_csv(tmp_path / "january.csv", index=False)
    frame[25:].to_excel(tmp_path / "february.xlsx", index=False)
    frame.score[::-1].to_csv(tmp_path / "submission.csv")
    frame.label.to_csv(tmp_path / "truth.csv")
    grouped = frame.value_counts().rename("n")
    grouped.to_csv(tmp_path / "grouped.csv")
    (tmp_path / "grouped").mkdir()
    (tmp_path / "grouped" / "_SUCCESS").touch()
    for number in range(2):
        grouped[number::2].to_csv(tmp_path / "grouped" / f"part-0000{number}-c000.csv")
    lines = "".join(blocks("files", "sh") + blocks("warehouses", "sh")).splitlines()
    for line in lines:
        command = line.partition("#")[0].replace("fourfold", FOURFOLD) + " --format json"
        report = json.loads(subprocess.check_output(command, shell=True, cwd=tmp_path))
        assert report["counts"] == fourfold.evaluate(frame.label, frame.score).to_dict()["counts"]
    assert len(lines) == 4


def test_the_curl_examples(tmp_path):
    (tmp_path / "scores.csv").write_text(EXAMPLES["twelve"].text())
    with serving(WAITRESS) as server:
        commands = [command.replace("http://127.0.0.1:8000", server.url) for command in blocks("api", "sh")]
        counts, raw, upload, error = (
            json.loads(subprocess.check_output(["sh", "-c", one], cwd=tmp_path)) for one in commands
        )
    assert counts["at_prevalence"]["precision"]["value"] == pytest.approx(16 / 212)
    assert (raw["counts"]["tp"], raw["best"]["min_recall"]["threshold"]) == (5, 0.61)
    assert upload["best"]["f1"]["resamples"] > 1800
    assert error == json.loads(blocks("api", "json")[0])


SPARKS_FLOOR = "CREATE MACRO floor(x) AS CASE WHEN isnan(x) THEN 0 ELSE -ceil(-least(x, 9e18)) END"


@pytest.mark.parametrize("engine", ["SELECT 1", SPARKS_FLOOR], ids=["DuckDB", "with Spark's floor"])
def test_the_query_agrees_with_the_raw_rows(tmp_path, engine):
    (query,) = blocks("warehouses", "sql")

    def through(sql, cases):
        with duckdb.connect() as database:
            database.register("cases", pd.DataFrame(cases, columns=["label", "score"]))
            database.sql("CREATE TABLE predictions AS FROM cases UNION ALL VALUES (1, NULL), (1, 'NaN'::DOUBLE)")
            database.sql(engine)
            database.sql(f"COPY ({sql}) TO '{tmp_path}/grouped.csv' (HEADER)")
        return analyse((tmp_path / "grouped.csv").read_bytes(), count_column="n")

    tied, distinct = random_cases(1, 50_000, decimals=3), random_cases(2, 50_000)
    exact = through(query.replace("floor(score * 10000) / 10000", "score"), tied)
    assert figures(exact) == figures(of_cases(tied))
    rounded, raw = through(query, distinct), of_cases(distinct)
    assert (rounded.counts, results_of(rounded).study.summary.left_out) == (raw.counts, 2)
    assert rounded.metrics["roc_auc"].value == pytest.approx(raw.metrics["roc_auc"].value, abs=1e-5)


def test_each_makefile_target_installs_an_extra_that_exists_and_is_run_by_ci():
    makefile, project = (ROOT / "Makefile").read_text(), tomllib.loads((ROOT / "pyproject.toml").read_text())
    needs = dict(re.findall(r"^(\w+): \.venv/has-(\w+)", makefile, re.MULTILINE))
    assert set(needs.values()) <= project["project"]["optional-dependencies"].keys()
    assert set(re.findall(r"^make (\w+)", (ROOT / ".ci" / "run").read_text(), re.MULTILINE)) == needs.keys()


def test_the_settings_example(tmp_path):
    (tmp_path / "s.toml").write_text(*blocks("saving", "toml"))
    rows = "outcome,hb,ferritin\nanaemic,9,5\nanaemic,12,8\nwell,13,60\nwell,10,90\n"
    tests = analyse(rows, settings=tmp_path / "s.toml").scores
    assert (tuple(tests["hb"].counts), tests["ferritin"].threshold.value) == ((1, 1, 1, 1), 8)
