"""Struck words, superscripts and HTML tables are read differently now. Any migration has all texts chunked again."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("content", "0005_redaction")]
