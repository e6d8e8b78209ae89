"""The address of a site that stays where it is, and that the worker refreshes."""

from datetime import timedelta

from django.db import models
from django.utils.translation import gettext_lazy as _

INTERVAL = timedelta(days=1)


class LiveSite(models.Model):
    """There is one at most, because an import of a site removes the pages of any other."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    address = models.URLField(_("the site’s address"), max_length=2000)  # as the owner gave it
    base = models.URLField(max_length=2000)  # where that led, with a closing slash
    public_only = models.BooleanField()
    language = models.CharField(max_length=20, blank=True)
    names = models.JSONField(default=dict)  # see records/transfer/live/page_names.py
    due = models.DateTimeField()
    refreshed = models.DateTimeField()  # the last time that it worked
    notes = models.TextField(blank=True)  # what that crawl left out
    problem = models.TextField(blank=True)  # why the last refresh failed, if it did
    mailed = models.BooleanField(default=False)

    class Meta:
        verbose_name = verbose_name_plural = _("Daily refresh")
        default_permissions = ["change"]
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_live_site")]

    def __str__(self) -> str:
        return self.address
