"""How this browser likes its figures shown. A URL that says otherwise changes it."""

from flask import request, session

from .forms import Texts

_CHOICES = {"percent": ("no", "yes"), "wording": ("usual", "clinical", "ml")}  # the first is the default


def query_with_preferences() -> Texts:
    given = Texts(request.args.to_dict(flat=False))
    for name, (usual, *others) in _CHOICES.items():
        value = given.pop(name, [session.get(name, usual)])[-1] or usual
        if value != session.get(name, usual) and value in (usual, *others):
            session[name] = value
        given |= {name: [value]} if value != usual else {}
    return given
