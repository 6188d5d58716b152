"""What a column's header, or a label, suggests that it is."""

import re
from functools import lru_cache


def _vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


# The roles of a test's columns.
_TRUTH = _vocabulary(
    "y true truth actual target targets outcome gold reference diagnosis disease observed obs gt ytrue human"
    " expected biopsy histology pathology"
)
_LABEL = _TRUTH | _vocabulary("label labels class")
_PREDICTED = _vocabulary("pred preds predict predicted prediction predictions yhat hat")
_MODEL_OUTPUT = _PREDICTED | _vocabulary(
    "score scores scored prob probs proba probability probabilities logit confidence p"
)
_SCORE = _MODEL_OUTPUT | _vocabulary("risk marker rating")
_VERDICT = _PREDICTED | _vocabulary("verdict judge decision test result")
_CONFIDENCE = _vocabulary("confidence conf certainty")
_BESIDE_ROLE = _vocabulary("y ground standard test value model pos positive yes class final 1")

# Other columns. A _BESIDE vocabulary has the words that may go with such a name, but do not make one by themselves.
_ROW_NAME = _vocabulary(
    "id uid uuid index idx row rownames rownum no nr name filename unnamed number num inst record case 0"
)
_SUBJECT = _vocabulary(
    "patient subject participant person customer user client donor animal mrn pid usubjid subjid patientid"
)
_COUNT = _vocabulary("count counts cnt n freq frequency cases len tally total size")
_BESIDE_COUNT = _vocabulary("1 id of star num number row rows case patient patients subjects records obs")
_HOW_MANY = _vocabulary("n num number no nr nb count total")
_COUNTED = _vocabulary(
    "obs observations records recs rows cases samples examples instances items entries patients subjects people persons"
)
_TEST_NAME = _vocabulary("test assay kit method reader rater")
_WEIGHT = _vocabulary("weight weights wt wgt sampwt pweight ipw")
_SAMPLING = _vocabulary("sample sampling survey case row design ipw sampwt pweight")
_SPLIT = _vocabulary("model split set subset dataset partition classifier algorithm")
_DERIVATION = _vocabulary("train training dev development derivation discovery")
_BESIDE_SPLIT = _vocabulary("name id data train test version type")
_TRAIT = _vocabulary(
    "sex gender male female age race ethnicity smoker smoking site centre center hospital ward clinic region country"
    " group arm cohort fold batch year month week day date time timestamp eye side visit"
)
_BESIDE_TRAIT = _vocabulary("id is of at name years code")
_POSITIVES = _vocabulary("pos positive positives case cases patient patients disease diseased abnormal events sick")
_NEGATIVES = _vocabulary("neg negative negatives control controls healthy normal nonevents well")

# Labels. In each pair, the positive one comes first.
LABEL_PAIRS = (("1", "0"), ("1", "-1"), ("true", "false"), ("yes", "no"), ("positive", "negative"))
_USUALLY_POSITIVE = _vocabulary(
    "+ true t yes y positive pos case sick disease diseased poor malignant abnormal dead died event present fraud spam"
    " bad ja oui reactive detected cancer default churn"
)
_UNKNOWN = _vocabulary(
    "unknown indeterminate equivocal pending inconclusive unsure unclear uncertain invalid missing n.a. n.a - – —"
    " abstain abstained refused refusal"
)

_LONGEST_NAME = 200
_CAMEL_CASE_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LETTERS_OR_DIGITS = re.compile(r"[^\W\d_]+|\d+")


@lru_cache(maxsize=4096)
def _words(name: str) -> tuple[str, ...]:
    """A name's words in lower case: yTrue_2 gives y, true and 2."""
    spaced = _CAMEL_CASE_JOINT.sub(" ", name[:_LONGEST_NAME])
    return tuple(_LETTERS_OR_DIGITS.findall(spaced.lower()))


def _last_word(name: str) -> str:
    words = _words(name)
    return words[-1] if words else ""


def _mentions(name: str, vocabulary: frozenset[str]) -> bool:
    return not vocabulary.isdisjoint(_words(name))


def _made_of(name: str, vocabulary: frozenset[str], beside: frozenset[str]) -> bool:
    """Whether it has a word of the vocabulary, and no other words but those allowed beside it."""
    return _mentions(name, vocabulary) and set(_words(name)) <= vocabulary | beside


def is_label(name: str) -> bool:
    return _made_of(name, _LABEL, _BESIDE_ROLE | {"id"})


def says_it_is_true(name: str) -> bool:
    """Whether it can only head the truth, unlike “label” and “class”, which some tools put over predictions."""
    return is_label(name) and _mentions(name, _TRUTH)


def is_model_output(name: str) -> bool:
    return _made_of(name, _MODEL_OUTPUT, _BESIDE_ROLE)


def is_role(name: str) -> bool:
    """Whether it is a usual name for a label or a score."""
    return is_label(name) or _made_of(name, _SCORE, _BESIDE_ROLE)


def mentions_score(name: str) -> bool:
    return _mentions(name, _SCORE)


def mentions_prediction(name: str) -> bool:
    return _mentions(name, _MODEL_OUTPUT | {"judge"})


def mentions_verdict(name: str) -> bool:
    return _mentions(name, _VERDICT)


def is_confidence(name: str) -> bool:
    return _mentions(name, _CONFIDENCE)


def class_named(name: str) -> str | None:
    """The class that it mentions, as "positive" or "negative", or None."""
    if _mentions(name, _POSITIVES):
        return "positive"
    if _mentions(name, _NEGATIVES):
        return "negative"
    return None


def is_of_negatives(name: str) -> bool:
    """Whether it belongs to the negative class, as prob_0 and p_healthy do."""
    return _last_word(name) in ("0", "no", "false") or class_named(name) == "negative"


def ends_in_id(name: str) -> bool:
    return _last_word(name) == "id"


def is_row_name(name: str) -> bool:
    return name in ("", "#") or _made_of(name, _ROW_NAME | {"sample"}, _SUBJECT)


def is_subject(name: str) -> bool:
    return _made_of(name, _SUBJECT, _ROW_NAME | {"code"})


def is_count(name: str) -> bool:
    return _made_of(name, _COUNT, _BESIDE_COUNT) or _says_how_many(name)


def _says_how_many(name: str) -> bool:
    """Whether it is like num_obs, NOBS or “number of records”. The other way round, obs_num is an ID."""
    joined = "".join(word for word in _words(name) if word != "of")
    return any(joined.startswith(start) and joined.removeprefix(start) in _COUNTED for start in _HOW_MANY)


def mentions_count(name: str) -> bool:
    return _mentions(name, _vocabulary("count counts"))


def is_weight(name: str) -> bool:
    return _made_of(name, _WEIGHT, _SAMPLING)


def is_sampling_weight(name: str) -> bool:
    """Whether it says what kind of weight it is. A bare “weight” may be the patient's."""
    return is_weight(name) and _mentions(name, _SAMPLING)


def is_split(name: str) -> bool:
    return _made_of(name, _SPLIT, _BESIDE_SPLIT)


def marks_derivation(value: str) -> bool:
    """Whether a split's value is a usual name for the rows that a model or a threshold is made on."""
    return _mentions(value, _DERIVATION)


def is_test_name(name: str) -> bool:
    """Whether it heads the names of tests, as Test_Name and assay do."""
    return _made_of(name, _TEST_NAME, _BESIDE_SPLIT)


def is_trait(name: str) -> bool:
    """Whether it is something known about a case, which is seldom what a test predicts or what it measures."""
    return _made_of(name, _TRAIT, _BESIDE_TRAIT)


def is_usually_positive(label: str) -> bool:
    return label.casefold().rpartition(":")[2] in _USUALLY_POSITIVE  # Weka writes 2:yes


def means_unknown(label: str) -> bool:
    return label.casefold() in _UNKNOWN
