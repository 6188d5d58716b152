"""What only the pages' templates need."""

import numpy as np
from flask import Flask
from flask_wtf.csrf import generate_csrf

from ..reading.options import SEPARATORS
from ..render.style import Style
from ..report import Report
from ..sections.curves import Curves
from ..sections.point import Point
from ..settings import Settings
from ..stats.estimate import exact_text
from . import context
from .forms import OptionsForm


def init_app(app: Flask, settings: Settings) -> None:
    app.jinja_env.globals.update(
        settings=settings,
        csrf_token=generate_csrf,
        slider=slider,
        datasets_kept=datasets_kept,
        rates_of=rates_of,
        SEPARATORS=SEPARATORS,
    )
    app.jinja_env.filters["worded"] = worded


def worded(text: str, form: OptionsForm) -> str:
    """Our own text in the user's terms, on a page that may have no report."""
    return Style(0, False, "", form.wording.data).words(text)


def datasets_kept() -> int:
    return context.current().store.count(context.owner())


def slider(report: Report) -> tuple[list[str], int]:
    """The outline's thresholds from lowest to highest, and the place of the one in use."""
    ascending, limit = np.sort(report[Curves].table.outline.thresholds), report[Point].limit
    place = (
        np.searchsorted(ascending, limit)
        if report.score.direction == "higher"
        else np.searchsorted(ascending, limit, "right") - 1
    )
    return list(map(exact_text, ascending.tolist())), int(np.clip(place, 0, len(ascending) - 1))


def rates_of(report: Report, stated: list[str]) -> dict[str, str]:
    """Four counts' rates as fractions, which the other calculators take without rounding."""
    counts = report.counts
    shares = {
        "sensitivity": (counts.tp, counts.positives),
        "specificity": (counts.tn, counts.negatives),
        "prevalence": (counts.positives, counts.total),
    }
    return {name: "{}/{}".format(*parts) for name, parts in shares.items()} | (
        {"prevalence": stated[0]} if stated else {}
    )
