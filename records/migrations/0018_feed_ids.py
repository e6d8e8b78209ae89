from typing import Any
from urllib.parse import urljoin

from django.conf import settings
from django.contrib.postgres.indexes import HashIndex
from django.db import migrations, models
from django.utils.encoding import iri_to_uri

FOLDERS = {"article": "articles", "case-study": "case-studies", "news": "news"}


def keep_given_ids(apps: Any, schema_editor: Any) -> None:
    """Until now an entry's id was its address. A draft may have been published before, so it keeps one too."""
    texts = apps.get_model("records", "Translation").objects
    rows = texts.filter(record__kind__in=FOLDERS, origin="").values_list("pk", "lang", "record__kind", "record__slug")
    given = [
        texts.model(pk=pk, feed_id=urljoin(settings.SITE_URL, iri_to_uri(f"/{lang}/{FOLDERS[kind]}/{slug}/")))
        for pk, lang, kind, slug in rows
    ]
    texts.bulk_update(given, ["feed_id"], 500)


def make_way_for_the_ask_page(apps: Any, schema_editor: Any) -> None:
    """A free page at that address takes the one that an import would now give it."""
    pages = apps.get_model("records", "Record").objects.filter(kind="page")
    slug = "ask-page"
    while pages.filter(slug=slug).exists():
        slug += "-2"
    if pages.filter(slug="ask").update(slug=slug):
        items = apps.get_model("records", "MenuItem").objects
        if not items.filter(target=f"{slug}/").exists():
            items.filter(target="ask/").update(target=f"{slug}/")


class Migration(migrations.Migration):
    dependencies = [("records", "0017_model_readings")]

    operations = [
        migrations.AddField(
            model_name="translation",
            name="feed_id",
            field=models.TextField(blank=True, db_default="", default="", editable=False),
        ),
        migrations.AddIndex(model_name="translation", index=HashIndex(fields=["feed_id"], name="texts_by_feed_id")),
        migrations.RunPython(keep_given_ids, migrations.RunPython.noop),
        migrations.RunPython(make_way_for_the_ask_page, migrations.RunPython.noop),
    ]
