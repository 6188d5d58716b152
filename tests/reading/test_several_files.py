"""Files that are stacked, joined or packed give the figures of the one clean file."""

import gzip
import io
import json
import zipfile

import pandas as pd
import polars as pl
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import fourfold
from fourfold.cli import main
from tests.support import analyse, as_keywords, as_text, figures, random_cases, refusal_of, workbook

CASES = random_cases(3, 60, decimals=4)
CLEAN = figures(analyse(as_text(CASES)))
IDS = [f"c{number:03}" for number in range(60)]
SCORES = as_text(reversed([(name, score) for name, (_, score) in zip(IDS, CASES, strict=True)]), "id,score")
LABELS = as_text([(name, label) for name, (label, _) in zip(IDS, CASES, strict=True)], "id,label")


def named(name, data):
    file = io.BytesIO(data.encode() if isinstance(data, str) else data)
    file.name = name
    return file


def of_files(*contents, labels=None, **options):
    files = [named(f"{letter}.csv", data) for letter, data in zip("abcdefgh", contents, strict=False)]
    return fourfold.analyze(files, labels_from=labels and named("truth.csv", labels), **options)


def problems_of(*contents, **options):
    with pytest.raises(fourfold.InputError) as caught:
        of_files(*contents, **options)
    return caught.value.problems


def as_parquet(cases):
    pl.DataFrame(cases, schema=["label", "score"], orient="row").write_parquet(out := io.BytesIO())
    return out.getvalue()


def zipped(members):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


WAYS_TO_SAVE = {
    "plain": as_text,
    "swapped": lambda cases: as_text([(score, label) for label, score in cases], "Score,LABEL"),
    "German": lambda cases: "Export\n\n" + as_text(cases).replace(",", ";").replace(".", ",") + "\nTotal;\n",
    "Markdown": lambda cases: "|label|score|\n|--|--|\n" + "".join(f"|{label}|{score}|\n" for label, score in cases),
    "a spare column": lambda cases: as_text([(*case, "ok") for case in cases], "label,score,note"),
    "JSON Lines": lambda cases: "".join(json.dumps({"score": score, "label": label}) + "\n" for label, score in cases),
    "Parquet": as_parquet,
    "gzip": lambda cases: gzip.compress(as_text(cases).encode()),
    "zip": lambda cases: zipped({"inner/data.csv": as_text(cases), "__MACOSX/inner/._data.csv": "junk"}),
}


@settings(max_examples=25)
@given(st.lists(st.sampled_from(list(WAYS_TO_SAVE)), min_size=3, max_size=3), st.integers(8, 22))
def test_a_stack_of_files_saved_in_any_way_is_the_clean_file(ways, size):
    parts = (CASES[:size], CASES[size : 2 * size], CASES[2 * size :])
    contents = [WAYS_TO_SAVE[way](part) for way, part in zip(ways, parts, strict=True)]
    assert figures(of_files(*contents)) == CLEAN
    groups = of_files(*contents, group_column="file").groups
    assert [group.counts for group in groups.values()] == [analyse(as_text(part)).counts for part in parts]


def test_a_second_files_own_spelling_of_a_label_is_never_counted_as_negative():
    first = as_text((("No", "Yes")[label], score) for label, score in CASES[:30])
    second = as_text((("No", "yes")[label], score) for label, score in CASES[30:])
    assert figures(of_files(first, second)) == CLEAN
    (twin,) = problems_of(first, second, positive="Yes")
    assert figures(of_files(first, second, **as_keywords(twin.likely.options))) == CLEAN


def test_a_bad_row_is_quoted_with_its_file_and_can_be_left_out():
    contents = (as_text(CASES[:30]), as_text([*CASES[30:32], (1, "abc"), *CASES[32:]]))
    (problem,) = problems_of(*contents)
    assert [(bad.file, bad.line, bad.text) for bad in problem.lines] == [("b.csv", 4, "1,abc")]
    report = of_files(*contents, skip_bad_rows=True)
    assert (figures(report), "b.csv: 4" in repr(report)) == (CLEAN, True)


@pytest.mark.parametrize("first_header", ["y,p\n", ""])
def test_headers_that_do_not_match_are_asked_about(first_header):
    contents = (first_header + as_text(CASES[:30]).partition("\n")[2], as_text(CASES[30:]))
    (problem,) = problems_of(*contents)
    assert problem.answers[0].options == {"stack_by": ("position",)}
    assert figures(of_files(*contents, stack_by="position")) == CLEAN


def test_a_column_that_one_file_lacks_is_missing_there_if_the_user_says_so():
    contents = (as_text(CASES), as_text([(label, "x") for label, _ in CASES[:9]], "label,note"))
    assert [problem.field for problem in problems_of(*contents)] == ["stack_by"]
    report = of_files(*contents, stack_by="name")
    assert (figures(report), report.to_dict()["input"]["left_out"]) == (CLEAN, 9)


def test_a_stated_header_or_decimal_mark_does_not_spoil_a_file_that_shows_its_own():
    first = "title;here\nlabel;score\n1;1,250\n0;1,100\n"
    second = "label,score\n1,1.234\n0,0.5\n"
    report = of_files(first, second, header=2, decimal_mark=",")
    assert report.threshold_table()["threshold"].drop_nulls().to_list() == [1.25, 1.234, 1.1, 0.5]


def test_files_in_different_units_are_not_pooled():
    contents = [as_text((label, f"{score} {unit}") for label, score in CASES) for unit in ("ng/mL", "pg/mL")]
    assert "“ng/mL” and “pg/mL”" in problems_of(*contents)[0].message


@pytest.mark.parametrize("words", [("no", "yes"), ("False", "True"), ("Healthy", "Sick")])
def test_files_that_code_their_labels_differently_are_offered_the_right_answer(words):
    contents = (as_text(CASES[:30]), as_text((words[label], score) for label, score in CASES[30:]))
    for options in ({}, {"positive": words[1]}):
        (problem,) = problems_of(*contents, **options)
        assert figures(of_files(*contents, **as_keywords(problem.likely.options))) == CLEAN


def test_a_copy_or_an_earlier_export_is_not_counted_twice():
    for copy in (gzip.compress(as_text(CASES).encode()), as_text(CASES[:40])):
        assert "start with the same rows" in problems_of(as_text(CASES), copy)[0].message


def test_fractions_and_percentages_are_not_pooled_unasked():
    contents = (as_text(CASES[:30]), as_text((label, 100 * score) for label, score in CASES[30:]))
    (problem,) = problems_of(*contents)
    assert of_files(*contents, **as_keywords(problem.answers[0].options)).counts.total == 60


def test_scores_beside_names_ask_for_their_labels():
    assert [problem.field for problem in problems_of(SCORES.replace("id,", "image,"))] == ["data", "labels_from"]


def test_a_file_for_each_class():
    contents = ["".join(f"{score}\n" for label, score in CASES if label == side) for side in (1, 0)]
    assert problems_of(*contents)[0].likely.options == {"label_column": ("file",)}
    assert figures(of_files(*contents, label_column="file", positive="a.csv")) == CLEAN


@pytest.mark.parametrize(("answer", "subjects"), [("same", 15), ("different", 30)])
def test_subjects_that_are_numbered_alike_in_two_files_are_asked_about(answer, subjects):
    rows = [(place % 30 // 2, *case) for place, case in enumerate(CASES)]
    contents = [as_text(part, "patient,label,score") for part in (rows[:30], rows[30:])]
    assert [problem.field for problem in problems_of(*contents, cluster_column="patient")] == ["ids_across_files"]
    report = of_files(*contents, cluster_column="patient", ids_across_files=answer)
    assert report.to_dict()["input"]["clusters"] == subjects


def test_two_models_files_for_the_same_cases_are_not_pooled_in_silence():
    rows = as_text([(name, *case) for name, case in zip(IDS, CASES, strict=True)], "kimlik,label,score")
    asked = [answer.options for problem in problems_of(rows, rows.replace(",0.", ",0.0")) for answer in problem.answers]
    assert {"group_column": ("file",)} in asked


def test_several_sheets_are_stacked_and_named():
    header = ["label", "score"]
    book = workbook({"Notes": [["hello"]], "early": [header, *CASES[:20]], "late": [header, *CASES[20:]]})
    report = analyse(book, sheet=["early", "3"], group_column="sheet")
    assert {name: group.counts.total for name, group in report.groups.items()} == {"early": 20, "late": 40}
    assert report.to_dict()["input"]["sheet"] == "early and late"
    assert report.to_dict()["input"]["unread_sheets"] == ["Notes"]
    assert "no sheet “lat”" in str(refusal_of(book, sheet=["early", "lat"]))


def test_a_folder_as_spark_writes_it(tmp_path):
    for split, cases in {"train": CASES[:20], "test": CASES[20:]}.items():
        folder = tmp_path / "out" / f"split={split}"
        folder.mkdir(parents=True)
        (folder / "part-00000.csv").write_text("label,score\n")
        (folder / "part-00001.csv.gz").write_bytes(gzip.compress(as_text(cases[:7]).encode()))
        (folder / "part-00002.parquet").write_bytes(as_parquet(cases[7:]))
        (folder / ".part-00001.csv.crc").write_bytes(b"crc\0")
    (tmp_path / "out" / "_SUCCESS").touch()
    assert figures(fourfold.analyze(tmp_path / "out", group_column="none")) == CLEAN
    assert fourfold.analyze(tmp_path / "out", where={"split": "test"}).counts == analyse(as_text(CASES[20:])).counts
    (tmp_path / "out" / "_delta_log").mkdir()
    with pytest.raises(fourfold.InputError, match="Delta"):
        fourfold.analyze(tmp_path / "out")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({"train.csv": "a", "test.csv": "b"}), "“train.csv” and “test.csv”"),
        (gzip.compress(as_text(CASES).encode())[:-20], "damaged or incomplete"),
        (gzip.compress(bytes(3_000_000)), "unpacks to more than the limit of 1 MB"),
        (zipped({"data.csv": bytes(3_000_000)}), "unpacks to more than the limit of 1 MB"),
    ],
    ids=["two files", "cut off", "gzip past the limit", "zip past the limit"],
)
def test_an_archive_that_cannot_be_used_is_refused_with_the_cause(data, cause, monkeypatch):
    monkeypatch.setenv("FOURFOLD_MAX_UPLOAD_MB", "1")
    assert cause in str(refusal_of(data))


@pytest.mark.parametrize(("setting", "value"), [("MAX_UPLOAD_MB", "0.001"), ("MAX_ROWS", "100")])
def test_the_limits_hold_for_all_the_files_together(setting, value, monkeypatch):
    monkeypatch.setenv(f"FOURFOLD_{setting}", value)
    assert figures(of_files(as_text(CASES))) == CLEAN
    assert setting in problems_of(as_text(CASES), as_text(CASES[::-1]))[0].message


@given(st.data())
@settings(max_examples=20)
def test_a_join_agrees_with_pandas(data):
    numbers = st.lists(st.integers(0, 59), min_size=25, max_size=60, unique=True)
    scored = data.draw(numbers) + list(range(60, 64))
    labelled = data.draw(numbers) + list(range(60, 64))
    cases = [*CASES, (0, 0.2), (1, 0.8), (0, 0.5), (1, 0.4)]
    spell = data.draw(st.sampled_from(["{}", "{:03}", "{}.0", " {} "])).format
    scores = pd.DataFrame({"id": scored, "score": [cases[number][1] for number in scored]})
    truth = pd.DataFrame({"id": labelled, "label": [cases[number][0] for number in labelled]})
    merged = scores.merge(truth)
    labels = as_text([(spell(number), cases[number][0]) for number in labelled], "id,label")
    report = of_files(scores.to_csv(index=False), labels=labels, join_on="id")
    account = report.to_dict()["input"]
    assert figures(report) == figures(fourfold.evaluate(merged.label, merged.score))
    assert account["left_out"] == len(scores) - len(merged)
    assert account["join"]["unmatched_labels"] == len(truth) - len(merged)
    assert ("unmatched_labels" in [notice.code for notice in report.notices]) == (len(truth) > len(merged))


def test_a_shared_id_is_offered_as_likely():
    (problem,) = problems_of(SCORES, labels=LABELS)
    assert [(answer.options["join_on"], answer.is_likely) for answer in problem.answers] == [
        (("id",), True),
        (("row",), False),
    ]
    renamed = LABELS.replace("id,", "image,")
    assert problems_of(SCORES, labels=renamed)[0].answers[0].options == {"join_on": ("id=image",)}
    assert figures(of_files(SCORES, labels=renamed, join_on="id=image")) == CLEAN


@pytest.mark.parametrize("roles", [{}, {"label_column": "target", "score_column": "target"}])
def test_the_label_is_the_labels_files_even_under_the_scores_header(roles):
    scores, labels = SCORES.replace("score", "target"), LABELS.replace("label", "target")
    report = of_files(scores, labels=labels, join_on="id", **roles)
    assert report.metrics["roc_auc"].value == CLEAN["metrics"]["roc_auc"]["value"]


def test_a_label_beside_the_scores_is_not_used_when_there_is_a_file_of_labels():
    with_guesses = SCORES.replace("\n", ",0\n").replace("score,0", "score,y_true")
    assert figures(of_files(with_guesses, labels=LABELS, join_on="id")) == CLEAN
    (problem,) = problems_of(with_guesses, labels=LABELS, join_on="id", label_column="y_true")
    assert [answer.options for answer in problem.answers] == [{"label_column": ("label",)}]


def test_one_id_with_two_labels_is_refused_but_a_repeated_row_is_not():
    label = CASES[7][0]
    assert figures(of_files(SCORES, labels=LABELS + f"c007,{label}\n", join_on="id")) == CLEAN
    (problem,) = problems_of(SCORES, labels=LABELS + f"c007,{1 - label}\n", join_on="id")
    assert ("“c007”" in problem.message, [bad.line for bad in problem.lines]) == (True, [9, 62])


def test_ids_that_differ_only_in_their_zeros_stay_apart_and_missing_ids_match_nothing():
    scores = "id,score\n07,0.9\n7,0.1\nNA,0.5\n,0.6\n8,0.3\n"
    report = of_files(scores, labels="id,label\n7,0\n07,1\nNA,1\n,1\n8,0\n", join_on="id")
    assert tuple(report.counts) == (1, 0, 0, 2)


def test_a_join_on_two_columns():
    keyed = [(place // 2, "LR"[place % 2], *case) for place, case in enumerate(CASES)]
    scores = as_text([(patient, eye, score) for patient, eye, _, score in reversed(keyed)], "key,eye,score")
    labels = as_text([(patient, eye, label) for patient, eye, label, _ in keyed], "key,eye,label")
    assert figures(of_files(scores, labels=labels, join_on=["key", "eye"])) == CLEAN


def test_rows_in_order_keep_their_places_past_a_blank_line():
    scores = ["" if place == 5 else str(score) for place, (_, score) in enumerate(CASES)]
    labels = ["" if place == 40 else ("not spam", "spam")[label] for place, (label, _) in enumerate(CASES)]
    report = of_files("\n".join(["p", *scores]), labels="\n".join(labels), join_on="row", positive="spam")
    assert figures(report) == figures(analyse(as_text(CASES[:5] + CASES[6:40] + CASES[41:])))
    account = report.to_dict()["input"]
    assert (account["left_out"], account["join"]["unmatched_labels"]) == (1, 1)


def test_rows_are_not_matched_in_order_where_that_cannot_be_right():
    assert "60 rows and “truth.csv” has 59" in problems_of(SCORES, labels=LABELS[:-7], join_on="row")[0].message
    assert problems_of(SCORES, labels=LABELS, join_on="row")[0].likely.options == {"join_on": ("id",)}
    renamed = LABELS.replace("id,", "image,")
    assert problems_of(SCORES, labels=renamed, join_on="row")[0].likely.options == {"join_on": ("id=image",)}


def test_ids_that_never_match_are_shown():
    (problem,) = problems_of(SCORES, labels=LABELS.replace("c0", "img_"), join_on="id")
    assert ("“c059”" in problem.message, "“img_00”" in problem.message) == (True, True)
    assert {"join_on": ("id",)} not in [answer.options for answer in problem.answers]


def test_a_prediction_is_noticed_although_its_label_is_in_another_file():
    rows = [(name, 20 + place * 7 % 50, CASES[place][0] ^ (place % 9 == 0)) for place, name in enumerate(IDS)]
    (problem,) = problems_of(as_text(reversed(rows), "id,yas,tahmin"), labels=LABELS, join_on="id")
    assert problem.answers[0].options == {"prediction_column": ("tahmin",)}


def test_labels_on_another_sheet_of_the_same_workbook():
    rows = {"scores": SCORES, "truth": LABELS}
    book = named("a.xlsx", workbook({name: [line.split(",") for line in text.split()] for name, text in rows.items()}))
    assert figures(fourfold.analyze(book, labels_from=book, labels_sheet="truth", join_on="id")) == CLEAN


def test_data_frames_are_stacked_and_joined():
    scores = pd.read_csv(io.StringIO(SCORES))
    labels = pl.read_csv(LABELS.encode())
    assert figures(fourfold.analyze([scores[:25], scores[25:]], labels_from=labels, join_on="id")) == CLEAN


def test_the_command_lines_answers_can_be_added_as_they_stand(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "p.csv").write_text(SCORES)
    (tmp_path / "t.csv").write_text(LABELS)

    def run(words):
        return CliRunner().invoke(main, ["analyze", *words.split(), "--format", "json"])

    assert "--labels-from" in run("p.csv").stderr
    assert "--labels-from t.csv" in run("p.csv t.csv").stderr
    assert "--join-on id" in run("p.csv t.csv --labels-from t.csv").stderr
    assert json.loads(run("p.csv t.csv --labels-from t.csv --join-on id").stdout)["counts"] == CLEAN["counts"]
    assert "twice" in run("p.csv ./p.csv").stderr
    assert "overwritten" in run("p.csv --labels-from t.csv --join-on id --output t.csv").stderr


def test_files_of_one_name_are_told_apart_by_their_folders(tmp_path):
    for folder, cases in {"old": CASES[:30], "new": CASES[30:]}.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "out.csv").write_text(as_text(cases))
    report = fourfold.analyze([tmp_path / "old/out.csv", tmp_path / "new/out.csv"], group_column="file")
    assert list(report.groups) == ["new/out.csv", "old/out.csv"]


@pytest.mark.parametrize(
    ("text", "command"),
    [
        (",pred_yes,pred_no\ngold_yes,80,20\ngold_no,10,90\n", "counts TP FP FN TN"),
        (",0,1\n0,90,10\n1,20,80\n", "counts TP FP FN TN"),
        ("80 20\n10 90\n", "counts TP FP FN TN"),
        ("Test,Krank,Gesund,Summe\nPositiv,80,20,100\nNegativ,10,90,100\nSumme,90,110,200\n", "counts TP FP FN TN"),
        ("TN,FP,FN,TP\n80,20,20,70\n", "counts 70 20 20 80"),
        ("True positives,80\nFalse positives,20\nFalse negatives,10\nTrue negatives,90\n", "counts 80 20 10 90"),
    ],
)
def test_a_confusion_matrix_is_named_as_one(text, command):
    assert str(refusal_of(text)).endswith(f"fourfold {command}")


def test_a_constant_is_not_taken_as_the_label_over_another_column():
    assert analyse("1,0.9\n1,0.4\n1,0.7\n").counts.tp == 2
    unnamed = as_text([(0, 30 + 7 * place, score) for place, (_, score) in enumerate(CASES)], "level,dose,score")
    assert refusal_of(unnamed, score_column="score").problems[0].field == "label_column"
    named_as_label = as_text([(0, *case) for case in CASES], "class,durum,score")
    assert refusal_of(named_as_label).problems[0].field == "label_column"


def test_rows_in_another_spelling_are_not_dropped_in_silence_by_where():
    text = as_text(
        [(*case, ("North", "north", "South")[place % 3]) for place, case in enumerate(CASES)], "y,score,site"
    )
    assert refusal_of(text, where="site=North").problems[0].field == "group_spellings"
    totals = [analyse(text, where="site=North", group_spellings=way).counts.total for way in ("merge", "keep")]
    assert totals == [40, 20]
