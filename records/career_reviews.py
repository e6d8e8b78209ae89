"""What the career reader suggests. It becomes records only when the owner accepts it."""

from django.db import models
from django.urls import reverse


class CareerReview(models.Model):
    # "site" for the pages of an imported site, or "cv" and a language. A newer reading takes the place of the older.
    source = models.CharField(max_length=20, unique=True)
    reading = models.JSONField(
        null=True, blank=True
    )  # see records/transfer/career/readings.py; gone once it is decided
    digest = models.CharField(max_length=12)  # of the last reading, so that the same one is not offered again
    dropped = models.JSONField(default=list)  # the keys of suggestions that the owner turned down

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.source

    def get_absolute_url(self) -> str:
        return reverse("admin:career_review", args=[self.pk])
