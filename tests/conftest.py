import re

import pytest
from hypothesis import HealthCheck, settings

from fourfold.settings import Settings
from fourfold.web import create_app

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=80, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


class Visitor:
    """A browser without script: it has its own cookie and sends the form token."""

    def __init__(self, app):
        self.client = app.test_client()
        self.token = re.search(r'name="csrf_token" value="([^"]+)', self.get("/dataset").text)[1]

    def get(self, url, **query):
        return self.client.get(url, query_string=query or None, follow_redirects=True, buffered=True)

    def post(self, url, **fields):
        data = {"csrf_token": self.token} | fields
        reply = self.client.post(url, data=data, content_type="multipart/form-data", buffered=True)
        reply.request.input_stream.close()  # a temporary file, if the body was large
        return self.get(reply.location) if reply.status_code == 303 else reply

    def keep(self, text, **fields):
        """The address of these data's results."""
        return self.post("/dataset", paste=text, **fields).request.path


@pytest.fixture
def make_app(tmp_path):
    def make(**chosen):
        app = create_app(Settings(**{"data_dir": str(tmp_path / "data")} | chosen))
        app.testing = True
        return app

    return make


@pytest.fixture
def app(make_app):
    return make_app()


@pytest.fixture
def visit():
    return Visitor


@pytest.fixture
def visitor(app):
    return Visitor(app)
