"""How a web process starts."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from django.conf import settings


@contextmanager
def loading() -> Iterator[None]:
    """Objects made during the start live as long as the process. So collection is paused, and then they are frozen."""
    gc.disable()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    yield
    import_module(settings.ROOT_URLCONF)
    gc.freeze()
    gc.enable()
