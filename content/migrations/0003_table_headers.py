from typing import Any

from django.db import migrations, models

from content.bm25 import term_weights
from records.text.markdown_plain import plain, visible
from records.text.table_rows import header_at, table_rows


def give_headers(apps: Any, _: Any) -> None:
    """A chunk that continues a table gets its header. It is searched by keyword at once, and embedded again later."""
    chunks, postings = apps.get_model("content", "Chunk").objects, apps.get_model("content", "Posting")
    for text in apps.get_model("records", "Translation").objects.filter(body__contains="|").iterator(100):
        rows = list(table_rows(visible(text.body)))
        for chunk in chunks.filter(translation=text, part="body") if rows else ():
            if header := header_at(chunk.start, rows):
                label = chunk.embedded_text.rpartition("\n")[0]
                words = "\n".join(filter(None, [label, plain(header), plain(chunk.text)]))
                chunks.filter(pk=chunk.pk).update(header=header, embedded_text=words, space=None, vector=None)
                postings.objects.filter(chunk=chunk).delete()
                postings.objects.bulk_create(
                    postings(chunk=chunk, term=term, translation_id=text.pk, weight=weight)
                    for term, weight in term_weights(words, text.lang).items()
                )


class Migration(migrations.Migration):
    dependencies = [("content", "0002_vectors_inline")]

    operations = [
        migrations.AddField("chunk", "header", models.TextField(blank=True, db_default="")),
        migrations.RunPython(give_headers, migrations.RunPython.noop),
    ]
