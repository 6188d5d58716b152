"""The Flask application."""

from flask import Flask
from werkzeug.middleware.proxy_fix import ProxyFix

from ..render import templating
from ..settings import Settings
from . import (
    api,
    counts_views,
    dataset_views,
    errors,
    help_views,
    intake_views,
    security,
    services,
    template_helpers,
)


def create_app(settings: Settings | None = None, is_temporary: bool = False) -> Flask:
    """With `is_temporary`, kept data do not outlive this process."""
    settings = settings or Settings.from_environment()
    app = Flask(
        __name__, template_folder=templating.TEMPLATES, static_folder=templating.STATIC, static_url_path="/static"
    )
    app.jinja_options = templating.JINJA_OPTIONS
    templating.configure(app.jinja_env)
    template_helpers.init_app(app, settings)
    security.init_app(app, settings)
    services.init_app(app, settings, is_temporary)
    errors.init_app(app)
    for views in (counts_views, intake_views, dataset_views, help_views, api):
        app.register_blueprint(views.blueprint)
    if hops := settings.proxies:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=hops, x_proto=hops, x_host=hops, x_prefix=hops)  # type: ignore[method-assign]
    return app
