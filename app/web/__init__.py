"""The Flask application. It is imported only when asked for, since the PDF processes need none of it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flask import Flask

    from ..settings import Settings


def create_app(settings: "Settings | None" = None, is_temporary: bool = False) -> "Flask":
    """With `is_temporary`, stored data do not outlive this process."""
    from .application import build

    return build(settings, is_temporary)
