"""Our own text in the terms of the user's field: sensitivity and PPV, or recall and precision."""

import re
from functools import lru_cache

from ..text import capitalised

# A longer term comes before any that it holds, since the first to match is taken.
_TERMS = {
    "clinical": {
        "true positive rate (sensitivity, recall)": "sensitivity",
        "true positive rate (recall)": "sensitivity",
        "positive predictive value (precision)": "positive predictive value",
        "recall": "sensitivity",
        "precision": "PPV",
    },
    "ml": {
        "true positive rate (sensitivity, recall)": "recall",
        "true positive rate (recall)": "recall",
        "positive predictive value (precision)": "precision",
        "positive predictive value": "precision",
        "sensitivity": "recall",
        "ppv": "precision",
    },
}
_FIXED_PHRASES = r"“[^”]*”|average precision|precision-recall"  # matched whole, so that no term is found inside


@lru_cache(maxsize=1024)
def reworded(text: str, wording: str) -> str:
    terms = _TERMS[wording]

    def reword(found: re.Match[str]) -> str:
        old = found[0]
        new = terms.get(old.lower())
        if new is None:
            return old
        # An abbreviation has capitals wherever it stands.
        starts_sentence = found.start() == 0 if old == "PPV" else old[0].isupper()
        return capitalised(new) if starts_sentence else new

    any_term = "|".join(map(re.escape, terms))
    return re.sub(rf"{_FIXED_PHRASES}|\b(?:{any_term})(?!\w)", reword, text, flags=re.IGNORECASE)
