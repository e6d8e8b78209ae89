"""Work out what earlier releases did not store: which translations follow or are behind, and what was deleted."""

import json
from collections import defaultdict
from types import SimpleNamespace
from typing import Any

from django.db import migrations

from records.deletions import record_keys
from records.following import is_taken_to_follow
from records.models import Translation
from records.superseded import is_superseded


def compare_with_originals(apps: Any, schema_editor: Any) -> None:
    for record in apps.get_model("records", "Record").objects.prefetch_related("translations"):
        texts = {text.lang: text for text in record.translations.all()}
        original = texts.pop(record.original, None)
        for text in texts.values() if original else ():
            record.translations.filter(pk=text.pk).update(
                superseded=is_superseded(text, original),
                original_digest=text.original_digest or Translation.digest(original),
                follows=text.follows or bool(text.imported and is_taken_to_follow(text, original)),
            )


def remember_deletions(apps: Any, schema_editor: Any) -> None:
    """A deleted record's last version is in the history. One that an editor deleted is signed."""
    versions = apps.get_model("reversion", "Version").objects.filter(content_type__app_label="records")
    standing = list(map(str, apps.get_model("records", "Record").objects.values_list("pk", flat=True)))
    gone = versions.filter(content_type__model="record").exclude(object_id__in=standing)
    last = [one for one in gone.order_by("object_id", "-pk").distinct("object_id") if one.revision.user_id]
    texts = defaultdict(list)
    for version in versions.filter(content_type__model="translation", revision__in=[one.revision_id for one in last]):
        text = SimpleNamespace(**{"imported": {}} | json.loads(version.serialized_data)[0]["fields"])
        texts[version.revision_id, str(text.record)].append(text)
    deletion = apps.get_model("records", "Deletion")
    for version in last:
        record = SimpleNamespace(**{"imported": {}} | json.loads(version.serialized_data)[0]["fields"])
        keys = () if record.demo else record_keys(record, texts[version.revision_id, version.object_id])
        deletion.objects.bulk_create([deletion(key=key) for key in keys], ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("records", "0011_reach_and_deletions")]

    operations = [
        migrations.RunPython(compare_with_originals, migrations.RunPython.noop),
        migrations.RunPython(remember_deletions, migrations.RunPython.noop),
    ]
