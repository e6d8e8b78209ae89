"""Where the owner and their editors write the site."""

from records.admin import demo, editors, kinds

__all__ = ["demo", "editors", "kinds"]
