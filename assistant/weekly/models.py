from django.db import models
from django.utils.translation import gettext_lazy as _

from records.languages import language_choices


class WeeklyMail(models.Model):
    """At most one row, with id 1: what the owner chose, and how far the worker has come."""

    enabled = models.BooleanField(_("send the weekly mail"), default=True)
    lang = models.CharField(
        _("language"),
        max_length=12,
        choices=language_choices,
        blank=True,
        help_text=_("If you choose none, it is the language of your profile."),
    )
    told_until = models.DateTimeField(null=True, editable=False)  # the end of the last week that was dealt with
    mailed = models.DateTimeField(null=True, editable=False)
    problem = models.TextField(blank=True, editable=False)  # why the last attempt failed, if it did
    attempts = models.PositiveIntegerField(default=0, editable=False)
    next_attempt = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = _("weekly mail")
        default_permissions = ["change"]
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_weekly_mail")]

    def __str__(self) -> str:
        return str(_("weekly mail"))
