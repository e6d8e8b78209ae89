"""What the career reader suggests. It becomes records only when the owner accepts it."""

from django.db import models
from django.urls import reverse

SITE = "site"  # the source of what the pages of an imported site suggest


class CareerReview(models.Model):
    # SITE, or "cv" and a language. A newer reading takes the place of the older.
    source = models.CharField(max_length=20, unique=True)
    # See records/transfer/career/readings.py. It is gone once it is decided on.
    reading = models.JSONField(null=True, blank=True)
    digest = models.CharField(max_length=12)  # of the last suggestions, so that the same are not offered again
    dropped = models.JSONField(default=list)  # the keys of suggestions that the owner turned down

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.source

    def get_absolute_url(self) -> str:
        return reverse("admin:career_review", args=[self.pk])


class ModelReading(models.Model):
    """What the chat model found in one excerpt, so that it is paid for once. It holds places, and never words."""

    digest = models.CharField(max_length=64, unique=True)
    findings = models.JSONField(null=True, blank=True)  # None: the reply was paid for, and was of no use

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.digest
