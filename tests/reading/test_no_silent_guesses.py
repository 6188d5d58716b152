"""Files that a careless reader gets wrong without a word."""

import pytest

from tests.support import analyse, refusal_of, results_of

YES = {"positive": ("Yes",)}
FOUR_CASES = "label,score\nYes,.9\nNo,.2\nYes,.7\nNo,.4\n"


def with_one_positive(header, pattern, labels=(0, 1)):
    """The positive lies where no sample will see it."""
    rows = (pattern.format(label=labels[n == 23_456], other=labels[n % 2], n=n, few=n % 50) for n in range(40_000))
    return "\n".join([header, *rows, ""])


def flags(header):
    return f"{header}\n1,0,.9\n0,0,.2\n1,1,.7\n0,1,.4\n"


READ = {
    "a rare label beside predictions": (
        with_one_positive("actual,predicted,score", "{label},{other},0.{n}", ("No", "Yes")),
        YES,
        ("actual", 40_000, 1),
    ),
    "a rare label after whole scores": (with_one_positive("points,fraud", "{few},{label}"), {}, ("fraud", 40_000, 1)),
    "a label named like an ID": (flags("label_id,pred_id,score"), {}, ("label_id", 4, 2)),
    "a label of True on the first row": (
        "label,score\nTrue,.9\nFalse,.2\nFalse,.3\n",
        {"positive": ("True",)},
        ("label", 3, 1),
    ),
    "the same with no header": ("Disease,.9\nWell,.2\nWell,.3\n", {"positive": ("Disease",)}, ("column 1", 3, 1)),
    "a header of class numbers": (
        "label,0,1\na,.2,.8\nb,.7,.3\nb,.6,.4\n",
        {"positive": ("a",), "score_column": ("1",)},
        ("label", 3, 1),
    ),
    "IDs that start with #": ("id,label,score\n#A1,1,.9\n#A2,0,.2\n#A3,1,.7\n#A4,0,.4\n", {}, ("label", 4, 2)),
    "IDs that hold another separator": (
        "id,label,score\ngi|12|r,1,.9\ngi|13|r,0,.2\ngi|14|r,1,.7\n",
        {},
        ("label", 3, 2),
    ),
    "several closing rows": (FOUR_CASES + "Total,2.2\nCount,4\nSD,.3\nSource: ward 2, 2020\n", YES, ("label", 4, 2)),
    "a last patient called Max": ("name,label,score\nAda,1,.9\nBo,0,.2\nCy,0,.3\nMax,1,.7\n", {}, ("label", 4, 2)),
    "two rows, score first": ("0.9,Yes\n0.7,No\n", YES, ("column 2", 2, 1)),
}

ASKED = {
    "a rare label beside a flag": (
        with_one_positive("is_fraud,is_online,score", "{label},{other},0.{n}"),
        {},
        "label_column",
    ),
    "a label named like a score": (flags("credit_risk,sex,score"), {}, "label_column"),
    "the positive word in another column": (
        "smoker,outcome,score\nYes,0,.9\nNo,0,.2\nYes,1,.7\nNo,1,.4\n",
        YES,
        "label_column",
    ),
    "a class that is not the outcome": ("survived,class,prob\n1,1,.9\n0,2,.2\n1,3,.7\n0,1,.4\n", {}, "label_column"),
    "predictions headed as labels": (
        "survived,class,prob\n" + "".join(f"{int(n % 3 == 0)},{int(n > 15)},{n / 31}\n" for n in range(1, 31)),
        {},
        "label_column",
    ),
    "a count of IDs": ("label,score,COUNT(id)\n0,1,33\n0,2,7\n1,1,3\n1,3,12\n", {}, "count_column"),
    "a count with a thousands point": ("label;score;n\n0;0,1;1.330\n0;0,2;7\n1;0,3;3\n1;0,2;12\n", {}, "count_column"),
    "a timing beside a prediction": ("label,pred,latency\n1,1,.2\n0,0,.8\n1,1,.5\n0,1,.3\n", {}, "prediction_column"),
    "verdicts headed as labels": ("label,expected\nyes,yes\nno,yes\nno,no\nyes,no\n", {}, "label_column"),
    "subtotals": ("label,score\nYes,.9\nYes,.7\nYes Total,1.6\nNo,.2\nNo,.4\n", YES, "ignore_label"),
}

REFUSED = {
    "a bad score on the only positive": ("label,score\nYes,<0.01\nNo,0.2\nNo,0.3\n", YES, "Yes,<0.01"),
    "a gap between spaces": ("id label score age\n1 1 .9 40\n2 0    55\n3 1 .7 61\n4 0 .2 38\n", {}, "2 0 55"),
    "pandas' own header": ("0,1\n1,.9\n0,.2\n1,.7\n0,.4\n", {}, "may be a header"),
    "the same, score first": ("0,1\n.9,1\n.2,0\n.7,1\n.4,0\n", {}, "may be a header"),
    "counts in a column for each class": (
        "score,positives,negatives\n1,1,33\n2,2,5\n3,2,3\n4,33,2\n",
        {},
        "its own rows",
    ),
    "no scores at all": ("1,NA\n0,NA\n", {}, "no rows left"),
}


@pytest.mark.parametrize("name", READ)
def test_read(name):
    text, options, expected = READ[name]
    summary = results_of(analyse(text, **options)).study.summary
    assert (summary.label_column, summary.rows, summary.positives) == expected


@pytest.mark.parametrize("name", ASKED)
def test_asked(name):
    text, options, field = ASKED[name]
    first = refusal_of(text, **options).problems[0]
    assert (first.field, len(first.answers) > 1) == (field, True)


@pytest.mark.parametrize("name", REFUSED)
def test_refused(name):
    text, options, cause = REFUSED[name]
    assert cause in str(refusal_of(text, **options))
