"""How this browser likes its figures shown. An address may say otherwise, but only the controls change it."""

from urllib.parse import urlsplit

from flask import request, session

from .forms import Texts

_CHOICES = {"percent": ("no", "yes"), "wording": ("usual", "clinical", "ml")}  # the first is the default


def query_with_preferences() -> Texts:
    """The request's query, with this browser's preferences where it states none."""
    given = Texts(request.args.to_dict(flat=False))
    is_from_our_page = urlsplit(request.referrer or "").netloc == request.host
    for name, choices in _CHOICES.items():
        usual = choices[0]
        value = given.pop(name, [session.get(name, usual)])[-1] or usual
        # A form says what its control showed at first, so a difference means that the user changed it.
        shown = given.pop(f"shown_{name}", [value])[-1]
        if value != shown and value in choices and is_from_our_page:
            session[name] = value
        if value != usual:
            given[name] = [value]
    return given


def overriding_preferences(query: Texts) -> Texts:
    """The query, with each default stated that this browser's preference would otherwise replace."""
    defaults = {name: [choices[0]] for name, choices in _CHOICES.items() if session.get(name, choices[0]) != choices[0]}
    return Texts(query | {name: texts for name, texts in defaults.items() if name not in query})
