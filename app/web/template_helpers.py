"""What only the pages' templates need."""

from typing import Any

import numpy as np
from flask import Flask, request
from flask_wtf.csrf import generate_csrf

from ..reading.options import SEPARATORS
from ..reading.proposal.unlabelled import ANSWERS
from ..render.style import Style
from ..results import Results
from ..sections.by_result import may_choose_thresholds
from ..sections.curves import Curves, TablePage
from ..sections.point import Point
from ..sections.rates import Rates
from ..sections.thresholds import Best, Targets
from ..settings import Settings
from ..stats.counts import Counts
from ..stats.estimate import exact_text
from . import context
from .forms import OptionsForm


def init_app(app: Flask, settings: Settings) -> None:
    helpers = (datasets_kept, slider, shortcuts, table_page, required_cuts, rates_of, steps_of_rates)
    app.jinja_env.globals.update({helper.__name__: helper for helper in helpers})
    app.jinja_env.globals.update(
        settings=settings, csrf_token=generate_csrf, SEPARATORS=SEPARATORS, UNLABELLED_ANSWERS=ANSWERS
    )
    app.jinja_env.filters["worded"] = worded


def shown_with(results: Results | None) -> dict[str, Any]:
    """What a template sees of some results."""
    if results is None:
        return {"report": None}
    tables = {table.key: table for table in results.tables("page")}
    return {"report": results, "style": results.style, "tables": tables, "charts": results.charts()}


def worded(text: str, form: OptionsForm) -> str:
    """Our own text in the user's terms, on a page that may have no results."""
    return Style(0, False, "", form.wording.data).words(text)


def datasets_kept() -> int:
    return context.current().store.count(context.owner())


def slider(results: Results) -> tuple[list[str], int]:
    """The outline's thresholds from lowest to highest, and the place of the one in use."""
    ascending = np.sort(results[Curves].table.outline.thresholds)
    limit = results[Point].limit
    if results.score.direction == "higher":
        place = np.searchsorted(ascending, limit)
    else:
        place = np.searchsorted(ascending, limit, "right") - 1
    return list(map(exact_text, ascending.tolist())), int(np.clip(place, 0, len(ascending) - 1))


def shortcuts(results: Results) -> dict[str, str]:
    """The titles of the two commonest rules, where they have a threshold."""
    if not may_choose_thresholds(results.study):
        return {}
    titles = {"f1": "Best F1", "youden": "Best J"}
    return {rule: title for rule, title in titles.items() if results[Best].choices[rule].threshold is not None}


def table_page(results: Results) -> TablePage:
    """The page of the threshold table that the request asks for."""
    return results[Curves].page(results.context(Curves), request.args.get("page", type=int))


def required_cuts(results: Results) -> list[float]:
    """The thresholds for the required recall and the required specificity, of those that were found."""
    targets = results.get(Targets)
    picks = [targets.choices.get(rule) for rule in ("min_recall", "min_specificity")] if targets else []
    return [pick.threshold for pick in picks if pick and pick.threshold is not None]


def rates_of(counts: Counts[int], stated_prevalence: list[str]) -> dict[str, str]:
    """Four counts' rates as fractions, which the other calculators take without rounding."""
    return {
        "sensitivity": f"{counts.tp}/{counts.positives}",
        "specificity": f"{counts.tn}/{counts.negatives}",
        "prevalence": stated_prevalence[0] if stated_prevalence else f"{counts.positives}/{counts.total}",
    }


def steps_of_rates(results: Results) -> dict[str, list[str]]:
    return results[Rates].steps(results.style)
