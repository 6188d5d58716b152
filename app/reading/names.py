"""What a column's header suggests that it holds."""

import re

_LABEL = {"label", "y", "true", "truth", "actual", "target", "outcome", "gold", "reference", "diagnosis", "disease"}
_LABEL |= {"class", "observed", "obs", "gt", "ytrue", "labels", "targets"}
_SCORE = {"score", "prob", "proba", "probability", "pred", "predicted", "prediction", "logit", "risk", "marker"}
_SCORE |= {"scores", "probs", "probabilities", "preds", "predictions", "confidence", "rating", "yhat", "hat", "p"}
_ID = {"id", "uid", "uuid", "index", "idx", "row", "rownames", "rownum", "no", "nr", "name", "filename", "unnamed"}
_ID_IF_UNIQUE = {"", "#", "patient", "subject", "sample", "case", "participant", "record", "number", "num"}
_COUNT = {"count", "counts", "cnt", "n", "freq", "frequency", "weight", "weights", "wt", "cases", "len", "tally"}
_COUNT |= {"total", "size"}
_PREDICTION = {"pred", "preds", "predicted", "prediction", "predictions", "yhat", "hat", "score", "prob", "proba"}
_CLASSES = {
    "positive": {"pos", "positive", "positives", "cases", "diseased", "abnormal", "events"},
    "negative": {"neg", "negative", "negatives", "controls", "healthy", "normal", "nonevents"},
}
_FILLER = {"y", "ground", "standard", "test", "value", "model", "pos", "positive", "class", "final", "1"}


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _made_of(name: str, vocabulary: set[str]) -> bool:
    words = set(_words(name))
    return bool(words & vocabulary) and words <= vocabulary | _FILLER


def is_label_name(name: str) -> bool:
    return _made_of(re.sub(r"(?i)[_ .]id$", "", name), _LABEL)


def is_score_name(name: str) -> bool:
    return _made_of(name, _SCORE)


def mentions_score(name: str) -> bool:
    return bool(_SCORE.intersection(_words(name)))


def mentions_prediction(name: str) -> bool:
    return bool(_PREDICTION.intersection(_words(name)))


def class_named(name: str) -> str | None:
    return next((side for side, words in _CLASSES.items() if words.intersection(_words(name))), None)


def is_of_negatives(name: str) -> bool:
    return name.endswith("0") or class_named(name) == "negative"


def ends_in_id(name: str) -> bool:
    return _words(name)[-1:] == ["id"]


def is_count_name(name: str) -> bool:
    return bool(_COUNT.intersection(_words(name)))


def is_id_name(name: str, values_unique: bool) -> bool:
    if ends_in_id(name):
        return True
    return values_unique and (name.lower() in _ID_IF_UNIQUE or _made_of(name, _ID | _ID_IF_UNIQUE | {"0"}))
