"""A translation that the chat model drafts. It is no text yet, so no page, search, prompt or export can find it."""

from typing import Self

from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from records.languages import language_choices


class DraftState(models.TextChoices):
    WAITING = "waiting", _("being drafted")
    READY = "ready", _("machine-written, not confirmed")
    CAPPED = "capped", _("stopped at the monthly cap")
    FAILED = "failed", _("the chat model failed")
    STOPPED = "stopped", _("stopped before it was finished")


class MachineDrafts(models.QuerySet["MachineDraft"]):
    def needless(self) -> Self:
        """Someone has since brought that language up to date, or made it the original."""
        current = Q(record__translations__lang=F("lang"), record__translations__superseded=False)
        return self.filter(current | Q(record__original=F("lang")))

    def needed(self) -> Self:
        return self.exclude(pk__in=self.needless().values("pk"))

    def ready_languages(self) -> set[str]:
        return set(self.needed().filter(state=DraftState.READY).values_list("lang", flat=True))


class MachineDraft(models.Model):
    record = models.ForeignKey("records.Record", models.CASCADE, related_name="machine_drafts")
    lang = models.CharField(max_length=12, choices=language_choices)
    state = models.CharField(max_length=12, choices=DraftState, default=DraftState.WAITING)
    requested = models.DateTimeField()
    send_unpublished = models.BooleanField(default=False)  # an editor agreed to that, for this request
    # The model's translation of each piece, until the draft is whole. After a stop, no piece is paid for again.
    received = models.JSONField(default=dict)
    # These two hold a text's fields: the draft, with an editor's corrections, and the original that it renders.
    words = models.JSONField(default=dict)
    source = models.JSONField(default=dict)
    replaces = models.CharField(max_length=64, blank=True)  # the digest of the translation that it was built on
    withheld = models.JSONField(default=list)  # the paragraphs that were not sent, and stand untranslated

    objects = MachineDrafts.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["record", "lang"], name="one_machine_draft_a_language")]

    def __str__(self) -> str:
        return f"{self.record} · {self.lang}"
