"""Content raises a doubt whatever the headers say, each answer settles it, and innocent columns raise none."""

import numpy as np
import polars as pl
import pytest

import fourfold
from fourfold.errors import refusal
from fourfold.reading import names
from fourfold.reading.formats.typed_table import FrameTable
from fourfold.reading.options import ReadOptions
from fourfold.reading.proposal.propose import propose
from fourfold.reading.table import Provenance
from fourfold.settings import Limits
from tests.support import analyse, as_keywords, as_text, figures, random_cases, refusal_of

ROLES = {"label_column": "y", "score_column": "s"}


def csv(**columns):
    return pl.DataFrame(columns).write_csv()


def cases(size, share=0.4, seed=1):
    labels, scores = zip(*random_cases(seed, size, share, decimals=4), strict=True)
    return np.array(labels), np.array(scores)


def doubts_of(text, **given):
    try:
        analyse(text, **given)
    except fourfold.InputError as error:
        return {doubt.field: doubt for doubt in error.problems}
    return {}


def settled_doubt(text, field, **given):
    """The doubt about a field, once each of its answers has been seen to make it go away."""
    doubt = doubts_of(text, **given)[field]
    assert len(doubt.answers) > 1
    for answer in doubt.answers:
        assert field not in doubts_of(text, **given | as_keywords(answer.options))
    return doubt


def predicted(size, share, right=0.85, words=(0, 1)):
    rng = np.random.default_rng(2)
    labels, _ = cases(size, share)
    verdicts = np.where(rng.random(size) < right, labels, 1 - labels)
    return csv(yas=rng.integers(20, 80, size), durum=np.take(words, labels), tahmin=np.take(words, verdicts))


@pytest.mark.parametrize(
    ("size", "share", "words"), [(80, 0.4, (0, 1)), (80, 0.4, ("no", "yes")), (30_000, 0.001, (0, 1))]
)
def test_a_column_that_agrees_with_the_label_may_be_the_test(size, share, words):
    doubt = settled_doubt(predicted(size, share, words=words), "prediction_column", label_column="durum")
    assert [answer.options for answer in doubt.answers] == [
        {"prediction_column": ("tahmin",)},
        {"score_column": ("yas",)},
    ]
    assert not doubt.likely


def test_no_prediction_is_suspected_by_chance_or_beside_a_named_score():
    assert not doubts_of(predicted(300, 0.4, right=0.5), label_column="durum")
    assert not doubts_of(predicted(300, 0.4).replace("yas", "risk"), label_column="durum")


def repeated(size, times, ids=None, **others):
    labels, _ = cases(size)
    ids = np.arange(size) if ids is None else ids
    return csv(y=np.tile(labels, times), s=cases(size * times)[1], k=np.tile(ids, times), **others)


@pytest.mark.parametrize(("size", "times"), [(40, 3), (6_000, 2), (2_000, 12)])
@pytest.mark.parametrize("as_words", [False, True])
def test_an_id_that_repeats_with_its_label_is_asked_about(size, times, as_words):
    text = repeated(size, times, [f"c{number}" for number in range(size)] if as_words else None)
    doubt = settled_doubt(text, "cluster_column", **ROLES)
    assert f"{size:,} values in {size * times:,} rows" in doubt.message


def test_subjects_with_uneven_numbers_of_rows_are_asked_about():
    subjects = np.random.default_rng(1).integers(0, 80, 200)
    text = csv(y=cases(80)[0][subjects], s=cases(200)[1], k=subjects)
    assert settled_doubt(text, "cluster_column", **ROLES)


@pytest.mark.parametrize("share", [0.005, 0.4])
def test_other_repeating_columns_are_not_taken_for_ids(share):
    rng = np.random.default_rng(3)
    labels, scores = cases(400, share)
    text = csv(
        y=labels,
        s=scores,
        a=rng.integers(18, 90, 400),
        b=rng.integers(0, 20_000, 400),
        c=rng.integers(0, 60, 400) + 60 * labels,  # a measurement that separates the classes
        d=[f"kind {kind}" for kind in rng.integers(0, 8, 400) + 8 * labels],
        e=[f"2025-{1 + label:02}-{day:02}" for label, day in zip(labels, rng.integers(1, 29, 400), strict=True)],
        f=labels * rng.integers(1, 50, 400),
    )
    assert not doubts_of(text, **ROLES)


@pytest.mark.parametrize("given", [{}, {"cluster_column": "k"}, {"cluster_column": "none"}])
def test_stacked_tests_are_offered_as_groups_once(given):
    kits = np.repeat(["A", "B"], 50)
    text = repeated(50, 2, t=kits, twin=np.repeat([7, 8], 50), noise=cases(100, seed=5)[0])
    doubt = settled_doubt(text, "group_column", **ROLES, **given)
    assert [answer.options for answer in doubt.answers[:2]] == [{"group_column": ("t",)}, {"where": ("t=A",)}]
    assert not doubts_of(text, **ROLES | given | {"group_column": "t", "cluster_column": "k"})
    assert not doubts_of(text, **ROLES, **given, where="t=A")


def test_stacked_tests_beside_another_group_are_offered_for_where():
    text = repeated(50, 2, t=np.repeat(["A", "B"], 50), g=np.tile(["n", "s"], 50))
    assert settled_doubt(text, "where", **ROLES, group_column="g", cluster_column="k")


class Files(FrameTable):
    """A table with a column `file`, and in which a column `broken` cannot be read."""

    def provenance(self, index):
        return Provenance.PART_NAME if self.names[index] == "file" else Provenance.DATA

    def read(self, wanted):
        if any(self.names[index].startswith("broken") for index in (*wanted.words, *wanted.ids)):
            raise refusal("It cannot be read.")
        return super().read(wanted)


def fields_in_doubt(columns, **given):
    table = Files(list(columns), [pl.Series(cells) for cells in columns.values()], Limits())
    options = ReadOptions(label_column="y", score_column=("s",), **given)
    return [doubt.field for doubt in propose(table, "files", options, Limits())[0].doubts]


def test_two_files_have_the_same_cases_only_if_the_labels_match():
    labels, scores = cases(120)
    columns = {"id": np.tile(np.arange(60), 2), "y": labels, "s": scores, "file": np.repeat(["a.csv", "A.csv"], 60)}
    assert fields_in_doubt(columns) == []
    assert fields_in_doubt(columns, group_column="file") == []
    assert fields_in_doubt(columns | {"y": np.tile(labels[:60], 2)}) == ["group_column", "cluster_column"]
    assert fields_in_doubt(columns | {"patient": columns["id"]}) == ["cluster_column"]


def test_a_spare_column_that_cannot_be_read_hides_no_other():
    ids = np.tile(np.arange(60), 2)
    columns = {"broken_id": ids, "k": ids, "y": cases(60)[0][ids], "s": cases(120)[1], "broken": np.repeat([1, 2], 60)}
    assert fields_in_doubt(columns) == ["cluster_column"]


def labelled(*labels):
    return as_text([(label, place / 20) for place, label in enumerate(labels * 3)])


@pytest.mark.parametrize("given", [{}, {"positive": "Positive"}])
def test_a_third_label_beside_a_usual_pair_is_asked_about(given):
    text = labelled("Positive", "IND", "Negative")
    doubt = settled_doubt(text, "ignore_label", **given)
    results = [analyse(text, **given | as_keywords(answer.options)).counts for answer in doubt.answers]
    assert [(counts.tp + counts.fn, counts.total) for counts in results] == [(3, 6), (6, 9), (3, 9)]
    assert not doubts_of(text, positive="Positive", negative=["Negative", "IND"])


def test_grades_and_a_stated_third_label_need_no_question():
    assert not doubts_of(labelled(0, 1, 2), positive=1)
    assert not doubts_of(labelled("yes", "no", "maybe"), positive="maybe")


@pytest.mark.parametrize("other", ["north 1", "North 1.", "Ｎorth 1", "North1"])
def test_groups_in_two_spellings_merge_under_the_commonest(other):
    labels, scores = cases(60)
    clean = ["North 1", "South"] * 30
    groups = [other, *clean[1:]]
    text = csv(y=labels, s=scores, g=groups)
    assert settled_doubt(text, "group_spellings", **ROLES, group_column="g")
    merged = fourfold.evaluate(labels, scores, group=groups, group_spellings="merge")
    assert figures(merged) == figures(fourfold.evaluate(labels, scores, group=clean))
    assert len(analyse(text, **ROLES, group_column="g", group_spellings="keep").to_dict()["groups"]) == 3


@pytest.mark.parametrize(("code", "scale"), [(999, 100), (-999, 5_000), (9999, 1), (-99, 10), (-1, 1), (99, 10)])
def test_a_code_for_missing_is_left_out_and_counted(code, scale):
    labels, scores = cases(50)
    scores = scores * scale
    coded = np.append([code, code], scores[2:])
    doubt = settled_doubt(csv(y=labels, s=coded), "missing", **ROLES)
    with pytest.raises(fourfold.InputError, match="missing="):
        fourfold.evaluate(labels, coded)
    report = fourfold.evaluate(labels, coded, **as_keywords(doubt.likely.options))
    assert report.to_dict()["input"]["left_out"] == 2
    assert figures(report) == figures(fourfold.evaluate(labels, np.append([np.nan, np.nan], scores[2:])))


def test_a_second_code_is_asked_about_and_no_keeps_the_first():
    labels, scores = cases(50)
    text = csv(y=labels, s=np.append([999, -999], scores[2:]))
    doubt = settled_doubt(text, "missing", **ROLES, missing="999")
    assert [analyse(text, **as_keywords(answer.options)).counts.total for answer in doubt.answers] == [48, 49]
    assert refusal_of(text, missing="ND").problems[0].field == "missing"


def test_a_code_in_a_column_of_one_class_is_counted():
    text = "a,b\n0.9,0.2\n-999,0.3\n0.7,0.6\n0.5,\n"
    given = {"positives_column": "a", "negatives_column": "b"}
    assert settled_doubt(text, "missing", **given)
    found = analyse(text, **given, missing=-999).to_dict()["input"]
    assert (found["positives"], found["left_out"]) == (3, 1)


@pytest.mark.parametrize(
    "scores", [np.linspace(300, 999, 40).round(), [*range(100, 4000, 100), 999], [-1, 0, 1, 2] * 10, range(60, 100)]
)
def test_a_scale_may_reach_a_code(scores):
    assert not doubts_of(csv(y=cases(40)[0], s=np.array(scores)))


def test_names_of_counts():
    assert all(map(names.is_count, ["num_obs", "n_records", "NOBS", "Number of observations", "nSamples", "num_rows"]))
    assert not any(map(names.is_count, ["obs_num", "record_no", "n_children", "obs"]))
