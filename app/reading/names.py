"""What a column's header, or a label, suggests that it is."""

import re
from functools import lru_cache


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_TRUTH = _set("y true truth actual target targets outcome gold reference diagnosis disease observed obs gt ytrue human")
_TRUTH |= _set("expected biopsy histology pathology")
_LABEL = _TRUTH | _set("label labels class")
_PREDICTED = _set("pred preds predict predicted prediction predictions yhat hat")
_MODEL_OUTPUT = _PREDICTED | _set("score scores scored prob probs proba probability probabilities logit confidence p")
_SCORE = _MODEL_OUTPUT | _set("risk marker rating")
_VERDICT = _PREDICTED | _set("verdict judge decision test result")
_FILLER = _set("y ground standard test value model pos positive yes class final 1")
_ROW_NAME = _set("id uid uuid index idx row rownames rownum no nr name filename unnamed number num inst record case 0")
_SUBJECT = _set("patient subject participant person customer user client donor animal mrn pid usubjid subjid patientid")
_COUNT = _set("count counts cnt n freq frequency cases len tally total size")
_COUNTED = _set("1 id of star num number row rows case patient patients subjects records obs")
_WEIGHT = _set("weight weights wt wgt sampwt pweight ipw")
_SAMPLING = _set("sample sampling survey case row design ipw sampwt pweight")
_SPLIT = _set("model split set subset dataset partition classifier algorithm")
_TRAIT = _set(
    "sex gender male female age race ethnicity smoker smoking site centre center hospital ward clinic region country"
    " group arm cohort fold batch year month week day date time timestamp eye side visit"
)
_CLASSES = {
    "positive": _set("pos positive positives case cases patient patients disease diseased abnormal events sick"),
    "negative": _set("neg negative negatives control controls healthy normal nonevents well"),
}

LABEL_PAIRS = (("1", "0"), ("1", "-1"), ("true", "false"), ("yes", "no"), ("positive", "negative"))
_USUALLY_POSITIVE = _set(
    "+ true t yes y positive pos case sick disease diseased poor malignant abnormal dead died event present fraud spam"
    " bad ja oui reactive detected cancer default churn"
)
_UNKNOWN = _set(
    "unknown indeterminate equivocal pending inconclusive unsure unclear uncertain invalid missing n.a. n.a -"
    " abstain abstained refused refusal"
)


@lru_cache(maxsize=4096)
def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200]).lower()))


def _made_of(name: str, vocabulary: frozenset[str], filler: frozenset[str] = _FILLER) -> bool:
    return _mentions(name, vocabulary) and set(_words(name)) <= vocabulary | filler


def _mentions(name: str, vocabulary: frozenset[str]) -> bool:
    return not vocabulary.isdisjoint(_words(name))


def is_label(name: str) -> bool:
    return _made_of(name, _LABEL, _FILLER | {"id"})


def says_it_is_true(name: str) -> bool:
    """Unlike “label” and “class”, which some tools put over their predictions."""
    return is_label(name) and _mentions(name, _TRUTH)


def is_model_output(name: str) -> bool:
    return _made_of(name, _MODEL_OUTPUT)


def is_role(name: str) -> bool:
    return is_label(name) or _made_of(name, _SCORE)


def mentions_score(name: str) -> bool:
    return _mentions(name, _SCORE)


def mentions_prediction(name: str) -> bool:
    return _mentions(name, _MODEL_OUTPUT | {"judge"})


def mentions_verdict(name: str) -> bool:
    return _mentions(name, _VERDICT)


def is_confidence(name: str) -> bool:
    return _mentions(name, _set("confidence conf certainty"))


def class_named(name: str) -> str | None:
    return next((side for side, words in _CLASSES.items() if _mentions(name, words)), None)


def is_of_negatives(name: str) -> bool:
    return _words(name)[-1:] in (("0",), ("no",), ("false",)) or class_named(name) == "negative"


def ends_in_id(name: str) -> bool:
    return _words(name)[-1:] == ("id",)


def is_row_name(name: str) -> bool:
    return name in ("", "#") or _made_of(name, _ROW_NAME | {"sample"}, _SUBJECT)


def is_subject(name: str) -> bool:
    return _made_of(name, _SUBJECT, _ROW_NAME | {"code"})


def is_count(name: str) -> bool:
    return _made_of(name, _COUNT, _COUNTED)


def mentions_count(name: str) -> bool:
    return _mentions(name, _set("count counts"))


def is_weight(name: str) -> bool:
    return _made_of(name, _WEIGHT, _SAMPLING)


def is_sampling_weight(name: str) -> bool:
    """A bare “weight” may be the patient's."""
    return is_weight(name) and _mentions(name, _SAMPLING)


def is_split(name: str) -> bool:
    return _made_of(name, _SPLIT, _set("name id data train test version type"))


def is_trait(name: str) -> bool:
    """Something known about a case, which is seldom what a test predicts or what it measures."""
    return _made_of(name, _TRAIT, _set("id is of at name years code"))


def is_usually_positive(label: str) -> bool:
    return label.casefold().rpartition(":")[2] in _USUALLY_POSITIVE  # Weka writes 2:yes


def means_unknown(label: str) -> bool:
    return label.casefold() in _UNKNOWN or label in ("–", "—")
