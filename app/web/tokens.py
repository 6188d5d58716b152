"""What a view that takes a form must do first."""

from flask import request
from flask_wtf import FlaskForm

from ..settings import MEGABYTE
from . import context
from .errors import StaleForm


def require_token() -> None:
    if not FlaskForm().validate():
        raise StaleForm


def allow_upload() -> None:
    if request.mimetype == "multipart/form-data":
        request.max_content_length = context.current().settings.upload_bytes + MEGABYTE
