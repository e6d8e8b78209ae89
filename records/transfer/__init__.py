"""Import and export of a whole site."""

from records.transfer.importing import Report, import_site

__all__ = ["Report", "import_site"]
