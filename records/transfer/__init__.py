"""Import and export of a whole site. docs/importing.md describes the files."""

from records.transfer.export.write import export_site
from records.transfer.importing import import_site
from records.transfer.report import ImportFailed, Report

__all__ = ["ImportFailed", "Report", "export_site", "import_site"]
