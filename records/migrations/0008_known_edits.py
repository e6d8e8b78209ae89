"""Work out two things that the first release did not store: what an import last set, and which figures are outdated."""

import json
from typing import Any

from django.conf import settings
from django.db import migrations
from django.utils import translation

from records.superseded import is_superseded
from records.transfer.store.edit_tracking import fingerprint

SETTINGS = {"record": ("position", "excluded", "original"), "translation": ("draft", "publish_at")}


def remember_imported_settings(apps: Any, schema_editor: Any) -> None:
    """Each import left a version in the history, under a comment in the importer's language."""
    comments = set()
    for code, _name in settings.LANGUAGES:
        with translation.override(code):
            comments.add(translation.gettext("Imported."))
    imports = apps.get_model("reversion", "Version").objects.filter(
        content_type__app_label="records", revision__comment__in=comments
    )
    for kind, names in SETTINGS.items():
        model = apps.get_model("records", kind)
        latest = imports.filter(content_type__model=kind).order_by("object_id", "-pk").distinct("object_id")
        for pk, serialized in latest.values_list("object_id", "serialized_data").iterator():
            fields, row = json.loads(serialized)[0]["fields"], model.objects.filter(pk=pk)
            if imported := row.values_list("imported", flat=True).first():
                given = {name: fingerprint(model._meta.get_field(name).to_python(fields[name])) for name in names}
                row.update(imported=given | imported)


def mark_superseded(apps: Any, schema_editor: Any) -> None:
    for record in apps.get_model("records", "Record").objects.prefetch_related("translations"):
        texts = list(record.translations.all())
        for original in (text for text in texts if text.lang == record.original):
            outdated = [text.pk for text in texts if is_superseded(text, original)]
            record.translations.filter(pk__in=outdated).update(superseded=True)


class Migration(migrations.Migration):
    dependencies = [("records", "0007_template_tags")]

    operations = [
        migrations.RunPython(remember_imported_settings, migrations.RunPython.noop),
        migrations.RunPython(mark_superseded, migrations.RunPython.noop),
    ]
