"""What only the pages' templates need."""

from urllib.parse import urlencode

import numpy as np
from flask import Flask
from flask_wtf.csrf import generate_csrf

from ..reading.problems import Answer
from ..report import DataReport, Report
from ..settings import Settings
from ..stats.estimate import exact_text
from . import services


def init_app(app: Flask, settings: Settings) -> None:
    app.jinja_env.globals.update(
        settings=settings, csrf_token=generate_csrf, slider=slider, datasets_kept=datasets_kept
    )
    app.jinja_env.filters["as_form_data"] = as_form_data


def datasets_kept() -> int:
    return services.current().store.count(services.owner())


def slider(report: Report, data: DataReport) -> tuple[list[str], int]:
    """The outline's thresholds from lowest to highest, and the place of the one in use."""
    ascending = np.sort(data.score.table.outline.thresholds)
    threshold, is_higher = report.options.threshold, data.score.direction == "higher"
    place = np.searchsorted(ascending, threshold) if is_higher else np.searchsorted(ascending, threshold, "right") - 1
    return list(map(exact_text, ascending.tolist())), int(np.clip(place, 0, len(ascending) - 1))


def as_form_data(answer: Answer) -> str:
    """An answer in one string, so that a single button can send it."""
    values = {name: values or ("yes",) for name, values in answer.options.items()}
    return urlencode({"set": tuple(values), **values}, doseq=True)
