"""How a web process starts."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from django.conf import settings


@contextmanager
def loading() -> Iterator[None]:
    """Objects made during the start live as long as the process. So collection is paused, and then they are frozen."""
    gc.disable()
    # A quick reply takes the interpreter's lock dozens of times, and would wait 5 ms for each behind slow work.
    sys.setswitchinterval(0.0005)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    yield
    import_module(settings.ROOT_URLCONF)
    gc.freeze()
    gc.enable()
