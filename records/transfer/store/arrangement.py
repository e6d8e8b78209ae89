"""The look, the menu and the redirects of an import. They have the rule and the history that texts have."""

from collections.abc import Collection
from typing import Any

from django.utils.translation import gettext as _

from records import history
from records.importable import fingerprint
from records.languages import languages
from records.models import Look, MenuItem, Redirect
from records.transfer.read.site_file import Presentation
from records.transfer.report import Report, printable
from records.transfer.store.edit_tracking import differences, hashes, is_edited, warn_of_replacing, write


def _labels(item: MenuItem, given: dict[str, str]) -> tuple[dict[str, str], list[str]]:
    """Each language's name is a field of its own. Returns them all, and the languages whose edit is replaced."""
    # An item stored without a hash for each name has one for all, which says what they were if either side fits it.
    earlier = next(
        (labels for labels in (given, item.labels) if fingerprint(labels) == item.imported.get("labels")), {}
    )
    merged, lost = {}, []
    for code, language in languages().items():
        new, now = given.get(code, ""), item.labels.get(code, "")
        last = item.imported.get(f"labels.{code}", fingerprint(earlier.get(code, "")))
        merged[code] = now if fingerprint(new) == last else new
        lost += [language.name] if merged[code] != now and fingerprint(now) != last else []
    return {code: label for code, label in merged.items() if label}, lost


class Arrangement:
    def __init__(self, report: Report, user: Any, deleted: Collection[str]) -> None:
        self.report, self.user, self.deleted = report, user, deleted

    def _save(self, row: history.Arranged, given: dict[str, Any]) -> bool:
        """Whether the site now has it."""
        new, name = row._state.adding, printable(f"{row._meta.verbose_name}: {row}")
        if new and history.row_key(row) in self.deleted:
            self.report.still_deleted.append(name)
            return False
        changes, imported = differences(row, given), hashes(row, given)
        named = (field for field in changes if field not in ("labels", "position") and is_edited(row, field))
        lost = [str(row._meta.get_field(field).verbose_name) for field in named]  # type: ignore[union-attr]
        if isinstance(row, MenuItem):
            changes["labels"], languages_lost = _labels(row, given["labels"])
            changes = {field: value for field, value in changes.items() if value != getattr(row, field)}
            imported |= {f"labels.{code}": fingerprint(given["labels"].get(code, "")) for code in languages()}
            lost += languages_lost
        if changes and not new:
            history.remember_first_state(row.pk, type(row))
            warn_of_replacing(lost, "", name, self.report)
        if changes or new or imported != row.imported:
            write(row, changes, imported)
        if changes and not new:
            history.remember(row.pk, self.user, _("Imported."), type(row))
        self.report.rearranged |= bool(changes) or new
        return True

    def save(self, presentation: Presentation) -> None:
        if presentation.look:
            self._save(Look.objects.first() or Look(pk=1), presentation.look)
        items = MenuItem.objects.in_bulk(field_name="target")
        for position, item in enumerate({item["target"]: item for item in presentation.menu}.values(), 1):
            given = {"labels": item.get("labels", {}), "hidden": item.get("hidden", False), "position": position}
            self._save(items.get(item["target"]) or MenuItem(target=item["target"]), given)
        redirects = Redirect.objects.in_bulk(field_name="old")
        self.report.redirects = sum(
            self._save(redirects.get(old) or Redirect(old=old), {"new": new})
            for old, new in presentation.redirects.items()
        )
