"""Puts the Flask application together."""

import mimetypes

from flask import Flask
from werkzeug.middleware.proxy_fix import ProxyFix

from ..render import templating
from ..settings import Settings
from . import (
    api,
    calculator_views,
    change_views,
    context,
    criteria,
    dataset_views,
    errors,
    guide_views,
    intake_views,
    save_views,
    security,
    source_views,
    template_helpers,
)
from .derivation_menu import derivation_choices


def build(settings: Settings | None, is_temporary: bool) -> Flask:
    settings = settings or Settings.from_environment()
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may call it plain text, which no browser runs
    app = errors.SturdyFlask(
        __name__, template_folder=templating.TEMPLATES, static_folder=templating.STATIC, static_url_path="/static"
    )
    app.jinja_options = templating.JINJA_OPTIONS
    templating.configure(app.jinja_env)
    template_helpers.init_app(app, settings)
    app.add_template_global(derivation_choices)
    app.add_template_global(save_views.code_for)
    security.init_app(app, settings)
    context.init_app(app, settings, is_temporary)
    errors.init_app(app)
    criteria.init_app(app)
    for blueprint in (
        *calculator_views.blueprints,
        intake_views.blueprint,
        dataset_views.blueprint,
        change_views.blueprint,
        source_views.blueprint,
        save_views.blueprint,
        guide_views.blueprint,
        api.blueprint,
    ):
        app.register_blueprint(blueprint)
    if hops := settings.proxies:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=hops, x_proto=hops, x_host=hops, x_prefix=hops)  # type: ignore[method-assign]
    return app
