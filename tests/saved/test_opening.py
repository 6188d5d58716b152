"""Saved settings on new data, options that overrule them, and files that cannot be opened."""

import tomllib
import zipfile
from pathlib import Path

import polars as pl
import pytest

import fourfold
from fourfold.calculators import ANALYZE
from fourfold.stats.counts import Counts
from tests.support import workbook

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format_1"
ROWS = "outcome,a,b\nill,9,1\nill,7,6\nwell,6,2\nill,4,3\nwell,2,8\nwell,1,7\n"
TWO_TESTS = {"positive": "ill", "score_column": ["a", "b"], "threshold": {"a": 4, "b": 3}, "direction": {"b": "lower"}}


@pytest.fixture
def write(tmp_path):
    def written(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return written


@pytest.fixture
def settings(write, tmp_path):
    fourfold.analyze(write("first.csv", ROWS), **TWO_TESTS).save(tmp_path / "s.toml")
    return tmp_path / "s.toml"


def refusal(*data, **options):
    with pytest.raises(fourfold.InputError) as caught:
        fourfold.analyze(list(data), **options)
    return str(caught.value)


def test_files_of_format_1_open_to_their_figures():
    """These files are never written again. Their counts were worked out by hand from the rows inside."""
    report = fourfold.analyze(FORMAT_1 / "study.fourfold")
    assert {name: tuple(test.counts) for name, test in report.scores.items()} == {"a": (2, 1, 1, 2), "b": (2, 1, 1, 2)}
    assert (report.threshold.value, report.threshold.chosen_on, report.passed) == (4, "first.csv", False)
    assert report.to_dict()["settings"]["prevalence"] == 0.02


def test_every_keyword_of_format_1_is_still_known():
    keywords = tomllib.loads((FORMAT_1 / "every_keyword.toml").read_text())
    del keywords["format"]
    analysis = fourfold.analysis.Analysis.draft(ANALYZE.kinds, keywords)
    assert (analysis.unknown(keywords), analysis.faults()) == ([], [])


def test_the_settings_are_plain_and_hold_no_rows(settings):
    assert tomllib.loads(settings.read_text()) == {
        "format": 1,
        "label_column": "outcome",
        "score_column": ["a", "b"],
        "positive": ["ill"],
        "negative": ["well"],
        "threshold": {"a": 4, "b": 3},
        "direction": {"b": "lower"},
    }


def test_a_rule_is_applied_afresh_and_new_columns_raise_no_question(write, tmp_path):
    fourfold.analyze(write("a.csv", "y,score\n1,9\n1,7\n0,6\n0,2\n"), threshold="youden").save(tmp_path / "s.toml")
    later = write("b.csv", "prob,score,y\n.1,30,1\n.5,20,1\n.3,10,0\n.2,5,0\n")
    assert fourfold.analyze([later, tmp_path / "s.toml"]).threshold.value == 20


def test_a_new_label_is_asked_about(write, settings):
    assert "“sick”" in refusal(write("b.csv", ROWS + "sick,5,5\n"), settings=settings)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"threshold": {"a": 7}}, {"a": (7, "higher"), "b": (3, "lower")}),
        ({"threshold": 6}, {"a": (6, "higher"), "b": (6, "lower")}),
        ({"score_column": "a"}, {"a": (4, "higher")}),
    ],
)
def test_an_option_overrules_only_what_it_names(write, settings, options, expected):
    tests = fourfold.analyze(write("b.csv", ROWS), settings=settings, **options).scores
    assert {name: (test.threshold.value, test._results.score.direction) for name, test in tests.items()} == expected


def test_a_renamed_test_never_loses_its_direction_unasked(write, settings):
    renamed = write("b.csv", ROWS.replace(",b", ",c"))
    assert "Whose direction" in refusal(renamed, settings=settings, score_column=["a", "c"])
    own = {"direction": {"c": "lower"}, "threshold": {"c": 3}}
    report = fourfold.analyze(renamed, settings=settings, score_column=["a", "c"], **own)
    assert [tuple(test.counts) for test in report.scores.values()] == [(3, 1, 0, 2), (2, 1, 1, 2)]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("format = 2\nnew_idea = 1", "format 2 is from a later release"),
        ("threshold = 1", "format = 1"),
        ("format = true", "format = 1"),
        ("format = 1\nprevalance = 0.1", "Is it “prevalence”?"),
        ("format = 1\nprevalence = 7", "must be above 0%"),
        ("format = 1\n[positive]\nill = 1", "must be text"),
        ("format = 1\nthreshold = [[1]]", "must be a number"),
        ("format = 1\nlabel_column = outcome", "line 2"),
        ("format = 1\nx = " + "[" * 5000, "not valid TOML"),
        ("format = 1".encode("utf-16"), "not UTF-8"),
        ("#" * 1_000_001, "larger than 1 MB"),
        ('format = 1\nlabels_from = "/etc/hostname"', "There is no file “/etc/hostname”"),
    ],
    ids=range(12),
)
def test_bad_settings_are_refused_with_the_cause(write, content, said):
    assert said in refusal(write("a.csv", ROWS), settings=write("s.toml", content))


def test_a_damaged_archive_is_refused_wherever_the_damage_is(write):
    whole = (FORMAT_1 / "study.fourfold").read_bytes()
    expected = fourfold.analyze(FORMAT_1 / "study.fourfold").to_dict()
    assert "damaged" in refusal(write("cut.fourfold", whole[:-30]))
    refused = 0
    for place in range(0, len(whole), 7):
        damaged = write("a.fourfold", whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            assert fourfold.analyze(damaged).to_dict() == expected
        except fourfold.InputError:
            refused += 1
    assert refused > len(whole) / 7 / 2


def test_an_archive_obeys_the_size_limit(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "a.fourfold", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("settings.toml", "format = 1")
        archive.writestr("data/1 a.csv", "1,0.5\n" * 400_000)
    monkeypatch.setenv("FOURFOLD_MAX_UPLOAD_MB", "1")
    assert "unpacks to more than the limit of 1 MB" in refusal(tmp_path / "a.fourfold")


def test_an_archive_beside_other_data_is_refused_but_can_lend_its_settings(write):
    archive = FORMAT_1 / "study.fourfold"
    files = [write("first.csv", ROWS), write("third.csv", ROWS.replace("well,2", "well,5"))]
    assert "open it by itself" in refusal(*files, archive)
    assert fourfold.analyze(files, settings=archive).counts == Counts(3, 2, 0, 1)


def test_data_that_may_have_changed_are_not_saved(write, tmp_path):
    path = write("a.csv", ROWS)
    for data, said in ((pl.read_csv(path), "came from files"), (path, "has changed")):
        report = fourfold.analyze(data, **TWO_TESTS)
        path.write_text(path.read_text() + "ill,1,1\n")
        with pytest.raises(fourfold.InputError, match=said):
            report.save(tmp_path / "a.fourfold")
    assert not (tmp_path / "a.fourfold").exists()


def test_an_only_tests_settings_do_not_spread_to_one_that_is_added(write, tmp_path):
    path = write("a.csv", ROWS)
    fourfold.analyze(path, positive="ill", score_column="b", direction="lower", threshold=3).save(tmp_path / "s.toml")
    tests = fourfold.analyze(path, settings=tmp_path / "s.toml", score_column=["a", "B"]).scores
    assert (tests["a"].metrics["roc_auc"].value, tests["b"].counts) == (pytest.approx(8 / 9), Counts(2, 1, 1, 2))


def test_options_can_move_a_label_and_clear_a_setting(write):
    saved = 'format = 1\nscore_column = "a"\npositive = "ill"\nnegative = "well"\nthreshold = 5\nwhere = { gone = 1 }\n'
    settings = write("s.toml", saved + 'group_column = "site"\nreference_group = "x"')
    report = fourfold.analyze(write("a.csv", ROWS), settings=settings, positive="well", where="", group_column="none")
    assert report.counts == Counts(1, 2, 2, 1)


def test_the_default_threshold_and_the_sheet_do_not_change_with_the_data(write, tmp_path):
    old = [["label", "score"], [1, 0.9], [0, 0.6], [1, 0.7], [0, 0.1]]
    other = [["label", "score"], [1, 0.1], [0, 0.9]]
    fourfold.analyze(write("a.xlsx", workbook({"mine": old, "other": other}))).save(tmp_path / "s.toml")
    later = write("b.xlsx", workbook({"other": other, "mine": [*old, [1, 1.001]]}))
    assert fourfold.analyze(later, settings=tmp_path / "s.toml").counts == Counts(3, 1, 0, 1)


def test_free_text_that_counts_as_negative_stays_out_of_the_settings(write, tmp_path):
    rows = write("a.csv", "label,score\nill,9\nill,8\nseen by Dr A,2\nphoned home,1\n")
    fourfold.analyze(rows, label_column="label", positive="ill", exact_labels=True).save(tmp_path / "s.toml")
    assert "phoned" not in (tmp_path / "s.toml").read_text()
    assert fourfold.analyze(rows, settings=tmp_path / "s.toml").counts == Counts(2, 0, 0, 2)


def test_a_saved_gate_neither_moves_to_another_test_nor_vanishes(write, tmp_path):
    path = write("a.csv", "label,rapid,lab\n1,1,9\n1,0,8\n0,0,1\n0,0,2\n1,1,\n")
    fourfold.analyze(path, prediction_column="rapid", require="recall > 0.9").save(tmp_path / "a.fourfold")
    assert "named before it" in refusal(tmp_path / "a.fourfold", score_column="lab", threshold=5)
    assert (
        fourfold.analyze(tmp_path / "a.fourfold", settings=write("s.toml", "format = 1\ndecimals = 3")).passed is False
    )
    assert "not judged: 1." in repr(fourfold.analyze(path, score_column="lab", threshold=5, require="recall > 0.9"))
    assert "Write 25%" in refusal(path, require="psi < 25")
