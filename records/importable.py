"""What every row that an import can write has in common."""

from django.db import models


class Importable(models.Model):
    # A hash of each field as the last import wrote it, which tells the owner's edits from imported values.
    imported = models.JSONField(default=dict, blank=True, editable=False)

    class Meta:
        abstract = True
