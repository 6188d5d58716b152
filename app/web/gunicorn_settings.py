"""For `gunicorn --config python:fourfold.web.gunicorn_settings`. Flags on its command line override these."""

from typing import Any

from . import process
from .slots import THREADS

wsgi_app = "fourfold.web:create_app()"
workers = 2
# A sync worker is killed after 30 seconds, which a slow upload can take.
worker_class = "gthread"
threads = THREADS
control_socket_disable = True


def post_worker_init(worker: Any) -> None:
    process.prepare()
