"""Any analysis gives the same report from its settings, its archive, its command and its Python."""

import contextlib
import csv
import json
import random
import subprocess

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner

import fourfold
from fourfold.calculators import ANALYZE
from fourfold.cli import main
from fourfold.saved.code import as_command, as_python
from fourfold.saved.keywords import keywords_of
from tests.support import figures, results_of, two_scores

RISK = "risk $(touch hacked) `id`"
LEVEL = 'it\'s "level" = \\n'
SITE = "-site; é"
FILE = "-my $HOME data's.csv"
# Each choice is made or not by itself.
CHOICES = [
    [{"threshold": 0.3}, {"threshold": "f1"}, {"threshold": "max_fpr", "max_fpr": "1 in 7"}, {"threshold": -1e-7}],
    [{"threshold": {RISK: 0.1 + 0.2}}, {"direction": {RISK: "lower"}}, {"direction": "lower"}],
    [{"score_column": [LEVEL, RISK]}, {"prediction_column": "nurse"}, {"score_column": 2, "label_column": 1}],
    [{"prevalence": "1 in 3", "volume": 1000}, {"cost_fp": 1, "cost_fn": 1e14}, {"min_recall": "80%"}],
    [{"group_column": SITE}, {"group_column": [SITE, "cohort"], "reference_group": "#1"}, {"where": {SITE: ["#1"]}}],
    [{"split_column": "cohort", "choose_on": "1"}, {"weight_column": "w"}, {"count_column": "w"}],
    [{"bands": 4}, {"cut": [0.25, 1.234]}, {"cut": {RISK: [0.5]}}, {"probabilities": True}],
    [{"confidence": 0.8, "interval": "wilson"}, {"conventional": True, "beta": 2}, {"separator": ",", "header": 1}],
    [{"wording": "clinical", "percent": True}, {"decimals": 0}, {"missing": [-999]}, {"exact_labels": True}],
    [{"require": ["roc_auc.low > 50%", "gini<0.1"]}],
]


@pytest.fixture
def folder(tmp_path):
    labels, scores = two_scores(3, 120)
    rng = np.random.default_rng(4)
    columns = {
        "outcome": np.where(labels, "ill, 'very'", rng.choice(["well", "1"], 120)),
        RISK: scores["a"],
        LEVEL: scores["b"],
        "nurse": np.where(scores["b"] > 0.5, "ill, 'very'", "well"),
        SITE: rng.choice(["#1", "a=b"], 120),
        "cohort": rng.integers(1, 3, 120),
        "w": rng.integers(1, 4, 120),
    }
    with contextlib.chdir(tmp_path), open(FILE, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
        file.close()
        yield tmp_path


def random_options(seed):
    rng = random.Random(seed)
    options = {"label_column": "outcome", "score_column": RISK, "positive": "ill, 'very'", "negative": ["well", "1"]}
    options |= dict.fromkeys(("weight_column", "count_column", "group_column"), "none")
    for choices in CHOICES:
        if rng.random() < 0.6:
            options |= rng.choice(choices)
    if "direction" in options:  # probabilities only run one way
        options.pop("probabilities", None)
    return options


def whole(report):
    """The settings are the same too, but may be written for each test or for all."""
    document = report if isinstance(report, dict) else report.to_dict()
    return json.loads(json.dumps(document | {"settings": None}))


def words_in_a_shell(command):
    printed = subprocess.check_output(["bash", "-c", command.replace("fourfold", "printf '%s\\0'", 1)], text=True)
    return printed.split("\0")[:-1]


@pytest.mark.parametrize("seed", range(25))
def test_any_analysis_survives_each_way_of_keeping_it(folder, seed):
    report = fourfold.analyze(FILE, **random_options(seed))
    expected = whole(report)
    as_stated = {"threshold": None, "scores": None}  # the settings state a threshold that was only the default
    report.save("a.toml")
    report.save("a.fourfold")
    assert figures(fourfold.analyze(FILE, settings="a.toml")) | as_stated == figures(report) | as_stated
    reopened = fourfold.analyze("a.fourfold")
    assert (whole(reopened), repr(reopened)) == (expected, repr(report))
    reopened.save("again.toml")
    assert (folder / "again.toml").read_text() == (folder / "a.toml").read_text()

    results = results_of(report)
    keywords = keywords_of(results.analysis, results.study)
    words = words_in_a_shell(as_command([FILE], keywords, ANALYZE.options))
    assert whole(json.loads(CliRunner().invoke(main, [*words, "--format", "json"]).stdout)) == expected
    names = {}
    exec(as_python([FILE], keywords), names)
    assert whole(names["report"]) == expected
    assert not (folder / "hacked").exists()


def test_folders_stacked_files_and_a_file_of_labels_reopen_anywhere(tmp_path):
    labels, scores = two_scores(1, 90)
    frame = pl.DataFrame({"id": range(90), "score": scores["a"], "label": labels})
    for site, part in (("x", frame[:30]), ("y", frame[30:60])):
        (tmp_path / "parts" / f"site={site}").mkdir(parents=True)
        part.drop("label").write_parquet(tmp_path / "parts" / f"site={site}" / "rows.parquet")
    frame[60:].drop("label").write_csv(tmp_path / "late.csv")
    frame.drop("score").reverse().write_csv(tmp_path / "truth.csv")
    data = [tmp_path / "parts", tmp_path / "late.csv"]
    report = fourfold.analyze(data, labels_from=tmp_path / "truth.csv", join_on="id", group_column="site")
    report.save(tmp_path / "a.fourfold")
    for path in (*data, tmp_path / "truth.csv"):
        path.rename(path.with_name(f"gone {path.name}"))
    (tmp_path / "a.fourfold").rename(tmp_path / "mailed.zip")
    assert whole(fourfold.analyze(tmp_path / "mailed.zip")) == whole(report)
    assert list(report.groups) == ["x", "y", "(missing)"]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Controls,Patients\n.1,.9\n.2,.7\n.6,.4\n.3,\n", ["--positives-column", "2", "--negatives-column", "1"]),
        ("1;0,9\n0;0,2\n1;0,6\n0;0,7\n", ["--direction", "lower"]),
    ],
)
def test_standard_input_and_tables_without_names_are_saved_too(tmp_path, text, options):
    saved = str(tmp_path / "a.fourfold")
    run = CliRunner().invoke
    options = [*options, "--threshold", "0.65"]
    assert run(main, ["analyze", "-", *options, "--output", saved], text).exit_code == 0
    assert run(main, ["analyze", saved]).stdout == run(main, ["analyze", "-", *options], text).stdout != ""


def test_an_empty_requirement_cannot_clear_a_saved_gate(folder):
    fourfold.analyze(FILE, **random_options(0) | {"require": "roc_auc > 0.999"}).save("gate.fourfold")
    statuses = [
        CliRunner().invoke(main, ["analyze", "gate.fourfold", *more]).exit_code for more in ([], ["--require", ""])
    ]
    assert statuses == [1, 2]
