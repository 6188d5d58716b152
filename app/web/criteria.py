"""The menus that add an acceptance criterion to a page's address, and the buttons that remove one."""

from dataclasses import dataclass
from urllib.parse import urlencode

from flask import Flask, redirect, request, url_for
from werkzeug.wrappers import Response

from ..requirement import CORRECTED, DIFFERENCE, GROUP, MEASURES, PSI, Requirement, UnfitRequirement
from ..results import Results
from ..rules import Unfit
from ..sections.areas import LargestFpr
from ..stats.areas import AREAS

_PAGES = ("dataset.page", "counts.page")
_PREFIX = "criterion_"  # of each control's name
_ENDS = {"": "Estimate", "low": "Lower limit", "high": "Upper limit"}
_COMPARISONS = {">=": "At least", ">": "Above", "<=": "At most", "<": "Below"}


@dataclass(frozen=True)
class Draft:
    """What the menus hold."""

    whose: str
    measure: str
    end: str
    comparison: str
    number: str

    @classmethod
    def of_request(cls) -> "Draft":
        names = ("whose", "measure", "end", "comparison", "number")
        return cls(*(request.args.get(_PREFIX + name, "").strip() for name in names))

    @property
    def text(self) -> str:
        path = ".".join(part for part in (self.whose, self.measure, self.end) if part)
        return f"{path} {self.comparison} {self.number}"

    @property
    def error(self) -> str:
        """Why it was not added. Empty unless the user asked to add it."""
        if "criterion_add" not in request.args:
            return ""
        try:
            Requirement.of(self.text)
        except UnfitRequirement as error:
            return error.advice
        except Unfit:
            return "Enter a number, such as 90% or 0.9."
        return ""


def init_app(app: Flask) -> None:
    app.before_request(_follow_buttons)
    app.jinja_env.globals.update(criterion_draft=Draft.of_request, criterion_menus=menus)


def _follow_buttons() -> Response | None:
    """After Add or Remove, a redirect to the address that has the new list."""
    if request.endpoint not in _PAGES:
        return None
    texts = [text.strip() for text in request.args.getlist("require")]
    draft = Draft.of_request()
    if "criterion_remove" in request.args:
        texts = [text for text in texts if text != request.args["criterion_remove"]]
    elif "criterion_add" in request.args and not draft.error:
        texts.append(draft.text)
    else:
        return None
    query = [
        pair for pair in request.args.items(multi=True) if pair[0] != "require" and not pair[0].startswith(_PREFIX)
    ]
    query += [("require", text) for text in dict.fromkeys(texts)]
    return redirect(f"{url_for(request.endpoint, **request.view_args or {})}?{urlencode(query)}#criteria")


def menus(results: Results) -> dict[str, dict[str, str]]:
    """Each menu's values with their titles. They offer only what these data have."""
    study = results.study
    lacking: set[str] = set()
    if study.scores[0].is_prediction:
        lacking.update(AREAS)
    if not results.analysis.of(LargestFpr).max_fpr:
        lacking.update(("partial_auc", "partial_auc_standardized"))
    if not study.split:
        lacking.add(PSI)
    if not study.unlabelled:
        lacking.add(CORRECTED)
    measures = {key: results.style.words(measure.name) for key, measure in MEASURES.items() if key not in lacking}
    has_several = len(study.scores) > 1
    whose = {"": study.scores[0].name if has_several else "All cases"}
    if study.groups:
        whose[GROUP] = "Every group"
    if has_several:
        whose[DIFFERENCE] = f"{study.scores[0].name} minus each other test"
    return {"measure": measures, "whose": whose, "end": _ENDS, "comparison": _COMPARISONS}
