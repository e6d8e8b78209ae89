"""What every row that an import can write has in common."""

import hashlib
import json
from datetime import datetime
from typing import Any

from django.db import models


def fingerprint(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=datetime.timestamp).encode()).hexdigest()[:12]


class Importable(models.Model):
    # A hash of each field as the last import wrote it, which tells the owner's edits from imported values.
    imported = models.JSONField(default=dict, blank=True, editable=False)

    class Meta:
        abstract = True
