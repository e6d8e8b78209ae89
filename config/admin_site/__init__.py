"""Django's admin, with our front page and menu."""

from config.aliases import forwarding

__getattr__ = forwarding(__name__)
