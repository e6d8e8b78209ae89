"""The first release hid template tags whenever it showed a text. Now an import comments them out, once.

This does the same to what was imported then, and to its history, so that restoring a version shows none either.
"""

import hashlib
import json
from typing import Any

from django.db import migrations

from records.text.markdown_plain import comment_out_tags
from records.transfer.field_parsers import body as as_imported
from records.transfer.store.edit_tracking import fingerprint

Fields = dict[str, Any]
TEXT_FIELDS = ("title", "subtitle", "organisation", "location", "summary", "highlights", "tags", "body")


def digest(fields: Fields) -> str:
    return hashlib.sha256(json.dumps([fields[name] for name in TEXT_FIELDS]).encode()).hexdigest()


def commented(fields: Fields, digests: dict[str, str]) -> Fields:
    """The fields to change. `digests` learns the text's new digest, so that its translations stay current."""
    body = comment_out_tags(fields["body"]) if fields["imported"] else fields["body"]
    if body == fields["body"]:
        return {}
    digests[digest(fields)] = digest(fields | {"body": body})
    return {"body": body}


def comment_out(apps: Any, schema_editor: Any) -> None:
    texts = apps.get_model("records", "Translation").objects
    versions = apps.get_model("reversion", "Version").objects.filter(
        content_type__app_label="records", content_type__model="translation"
    )
    digests: dict[str, str] = {}
    hashes: dict[str, str] = {}

    def mended(fields: Fields) -> Fields:
        """Hashes and digests point at other rows and versions, so these are complete only on the second pass."""
        changes = commented(fields, digests)
        if changes:
            hashes[fingerprint(as_imported(fields["body"]))] = fingerprint(as_imported(changes["body"]))
        if fields["imported"].get("body") in hashes:
            changes["imported"] = fields["imported"] | {"body": hashes[fields["imported"]["body"]]}
        if fields["original_digest"] in digests:
            changes["original_digest"] = digests[fields["original_digest"]]
        return changes

    for saving in (False, True):
        for row in texts.values().iterator():
            if (changes := mended(row)) and saving:
                texts.filter(pk=row["id"]).update(**changes)
        for pk, serialized in versions.values_list("pk", "serialized_data").iterator():
            [stored] = json.loads(serialized)
            lists = {name: json.loads(stored["fields"][name]) for name in ("highlights", "tags")}
            if (changes := mended(stored["fields"] | lists)) and saving:
                stored["fields"] |= changes
                versions.filter(pk=pk).update(serialized_data=json.dumps([stored], ensure_ascii=False))


class Migration(migrations.Migration):
    dependencies = [("records", "0006_translation_standing"), ("reversion", "0001_squashed_0004_auto_20160611_1202")]

    operations = [migrations.RunPython(comment_out, migrations.RunPython.noop)]
