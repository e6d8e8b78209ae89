"""The look, the menu and the redirects of an import. As with records, only what the files changed is written."""

from typing import Any

from records.models import Look, MenuItem, Redirect
from records.transfer.read.site_file import Presentation
from records.transfer.report import Report
from records.transfer.store.edit_tracking import Row, differences, hashes, write


def _save(row: Row, given: dict[str, Any], report: Report) -> None:
    changes, imported = differences(row, given), hashes(row, given)
    if changes or row._state.adding or imported != row.imported:
        report.rearranged |= bool(changes) or row._state.adding
        write(row, changes, imported)


def save_presentation(presentation: Presentation, report: Report) -> None:
    if presentation.look:
        _save(Look.objects.first() or Look(pk=1), presentation.look, report)
    items = MenuItem.objects.in_bulk(field_name="target")
    for position, item in enumerate({item["target"]: item for item in presentation.menu}.values(), 1):
        given = {"labels": item.get("labels", {}), "hidden": item.get("hidden", False), "position": position}
        _save(items.get(item["target"]) or MenuItem(target=item["target"]), given, report)
    redirects = Redirect.objects.in_bulk(field_name="old")
    for old, new in presentation.redirects.items():
        _save(redirects.get(old) or Redirect(old=old), {"new": new}, report)
    report.redirects = len(presentation.redirects)
