"""Where the owner and their editors write the site."""

from records.admin import demo, editors, parts

__all__ = ["demo", "editors", "parts"]
