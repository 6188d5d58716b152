"""For `gunicorn --config python:fourfold.web.gunicorn_settings`. Flags on its command line override these."""

import os
from typing import Any

from .turns import THREADS

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle BLAS threads would spin on the cores that polars needs
wsgi_app = "fourfold.web:create_app()"
workers = 2
# A sync worker is killed after 30 seconds, which a slow upload can take.
worker_class = "gthread"
threads = THREADS
control_socket_disable = True


def post_worker_init(worker: Any) -> None:
    from .process import prepare

    prepare(worker.wsgi)
