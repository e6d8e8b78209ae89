from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from records.languages import language_choices


class Message(models.Model):
    """A visitor's message. Until it is mailed, the row is also the queue's entry."""

    created = models.DateTimeField(_("time"), default=timezone.now, db_index=True)
    lang = models.CharField(_("language"), max_length=12, choices=language_choices)
    name = models.CharField(_("name"), max_length=200)
    email = models.EmailField(_("e-mail address"))
    text = models.TextField(_("message"))
    # Its id, if the visitor chose to send it. The words stay in the assistant's log, so deleting them leaves no copy.
    conversation = models.CharField(max_length=32, blank=True, editable=False, default="", db_default="")
    suspect = models.BooleanField(_("probably spam"), default=False)  # kept, but not mailed
    handled = models.BooleanField(_("dealt with"), default=False)
    mailed = models.DateTimeField(_("mailed"), null=True, blank=True)
    attempts = models.PositiveIntegerField(default=0, editable=False)
    next_attempt = models.DateTimeField(default=timezone.now, editable=False)
    # A keyed hash of the sender's network, blanked once the limit no longer needs it.
    visitor = models.CharField(max_length=64, blank=True, editable=False)

    class Meta:
        verbose_name = _("message")
        verbose_name_plural = _("messages")
        ordering = ["-created"]

    def __str__(self) -> str:
        return f"{self.name} <{self.email}>"
