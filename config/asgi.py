import gc
import os
from importlib import import_module
from typing import cast

from django.conf import settings
from django.core.asgi import get_asgi_application

from config.web.body_limit import Application, limit_bodies

# Objects made during the start live as long as the process. Collection is paused for them, and then they are frozen.
gc.disable()
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
application = limit_bodies(cast(Application, get_asgi_application()))

# Before the port opens, so that a healthy site is one that can answer at once.
import_module(settings.ROOT_URLCONF)
import_module("assistant.warm_up").warm_up()
gc.collect()
gc.freeze()
gc.enable()
