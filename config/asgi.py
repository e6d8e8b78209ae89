"""The whole site, with the local models. Under `up`, Caddy sends it only the requests that need them."""

from importlib import import_module
from typing import cast

from django.core.asgi import get_asgi_application

from config.web.body_limit import Application, limit_bodies
from config.web.loading import loading
from config.web.static_files import WithStaticFiles

with loading():
    application = WithStaticFiles(limit_bodies(cast(Application, get_asgi_application())))
    # Before it takes a request, so that a healthy site is one that can answer at once.
    import_module("assistant.warm_up").warm_up()
import_module("assistant.admin.inbox_sweep").start()
