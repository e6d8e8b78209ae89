"""Questions that were refused, and that the owner says should not have been."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from records.languages import language_choices


class AllowedQuestion(models.Model):
    lang = models.CharField(_("language"), max_length=12, choices=language_choices)
    question = models.TextField(_("question"))
    category = models.CharField(max_length=20)  # the one refusal that it is excused from
    created = models.DateTimeField(_("time"), default=timezone.now)

    class Meta:
        verbose_name = _("allowed question")
        verbose_name_plural = _("allowed questions")

    def __str__(self) -> str:
        return self.question[:80]
