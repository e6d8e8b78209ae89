import gc
import os
from importlib import import_module

from django.conf import settings
from django.core.asgi import get_asgi_application

from config.handlers import with_short_way
from config.web.body_limit import limit_bodies

gc.disable()  # what the start makes is kept, so looking for garbage in it is wasted, now and in every later collection
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
application = limit_bodies(with_short_way(get_asgi_application()))

# Before the port opens, so that a healthy site is one that can answer at once.
import_module(settings.ROOT_URLCONF)
import_module("assistant.warm_up").warm_up()
gc.collect()
gc.freeze()
gc.enable()
