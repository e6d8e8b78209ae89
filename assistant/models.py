"""What the owner sets, what each turn did, what it cost, and how the threshold was chosen."""

import uuid
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant.allowed_questions import AllowedQuestion  # noqa: F401  Django looks for models here
from assistant.notices import notice_choices
from assistant.weekly.models import WeeklyMail  # noqa: F401
from config.jobs.job_rows import Job
from records.languages import language_choices


def _dollars(label: Any) -> Any:
    return models.DecimalField(label, max_digits=21, decimal_places=12, default=0)


class Controls(models.Model):
    """At most one row, with id 1. Without it, the defaults hold."""

    enabled = models.BooleanField(_("the assistant is on"), default=True)
    lab = models.BooleanField(_("the lab page is on"), default=True)
    support_check = models.BooleanField(_("stop claims that the cited source says nothing about"), default=True)
    never_say = models.TextField(_("never say"), blank=True)  # one phrase a line, as are the lists below
    refused_phrases = models.TextField(_("also refuse questions that contain"), blank=True)
    booking_url = models.URLField(_("booking link"), max_length=1000, blank=True, default="", db_default="")
    own_tags = models.TextField(blank=True, default="", db_default="")
    other_tags = models.TextField(blank=True, default="", db_default="")

    class Meta:
        verbose_name = verbose_name_plural = _("controls")
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_set_of_controls")]

    def __str__(self) -> str:
        return str(_("controls"))


class LanguageControls(models.Model):
    lang = models.CharField(_("language"), max_length=12, choices=language_choices, unique=True)
    name_spellings = models.TextField(_("other spellings of your name"), blank=True)
    suggested_questions = models.TextField(_("suggested questions"), blank=True)
    refused_questions = ArrayField(models.TextField(), default=list, db_default=[], editable=False)  # of those
    refused_phrases = models.TextField(blank=True, default="", db_default="")  # in questions of this language alone

    class Meta:
        verbose_name = verbose_name_plural = _("wording by language")

    def __str__(self) -> str:
        return str(self.get_lang_display())


class NoticeWording(models.Model):
    lang = models.CharField(_("language"), max_length=12, choices=language_choices)
    code = models.CharField(_("notice"), max_length=40, choices=notice_choices)
    text = models.TextField(_("text"))
    # The wording in the owner's own language has changed since this one was written.
    outdated = models.BooleanField(default=False, db_default=False)

    class Meta:
        verbose_name = verbose_name_plural = _("notice wording")
        constraints = [models.UniqueConstraint(fields=["lang", "code"], name="one_wording_a_notice")]

    def __str__(self) -> str:
        return f"{self.code} ({self.lang})"


class Turn(models.Model):
    """One question and its reply. It holds no address."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    conversation = models.CharField(_("conversation"), max_length=32)
    created = models.DateTimeField(_("time"), default=timezone.now, db_index=True)
    channel = models.CharField(_("asked in"), max_length=10, default="chat")  # or "page" or "lab"
    lang = models.CharField(_("language"), max_length=12)
    question = models.TextField(_("question"))
    route = models.CharField(_("route"), max_length=10, blank=True)
    kind = models.CharField(_("kind"), max_length=20, blank=True)  # the refusal's category or the overview's topic
    outcome = models.CharField(_("outcome"), max_length=20)
    refused_by = models.CharField(max_length=10, blank=True, default="", db_default="")  # "pattern" or "classifier"
    unanswered = ArrayField(models.TextField(), default=list, db_default=[])  # of a message with several questions
    abandoned = models.BooleanField(_("the visitor left"), default=False)
    score = models.FloatField(_("evidence score"), null=True)
    threshold = models.FloatField(_("threshold"), null=True)
    signals = models.JSONField(_("signals"), default=dict)
    shown = models.TextField(_("shown"), blank=True)  # sentences and quotations
    notices = models.TextField(_("notices"), blank=True)
    reply = models.JSONField(default=list)  # all three, in the order in which they were sent
    page = models.TextField(_("page"), blank=True)  # that the visitor was on
    earlier = models.UUIDField(null=True)  # for a follow-up, the turn before it, which may since have been deleted
    state = models.JSONField(default=dict)  # the conversation's, after this turn
    choices = models.JSONField(default=list)  # for each question, its candidates and why one won
    withheld = models.TextField(_("withheld sentence"), blank=True)
    reason = models.TextField(_("reason"), blank=True)  # why the gate stopped, or what failed
    doubts = models.JSONField(_("doubts"), default=list)  # each: sentence, check, reason, and what `replaced` it
    sources = models.JSONField(_("sources"), default=list)  # each Source's fields, as they then stood
    input_tokens = models.PositiveIntegerField(_("input tokens"), default=0)
    output_tokens = models.PositiveIntegerField(_("output tokens"), default=0)
    cost = _dollars(_("cost (USD)"))
    seconds = models.FloatField(_("seconds"), default=0)
    vote = models.SmallIntegerField(_("vote"), default=0)  # 1, 0 or -1
    handled = models.BooleanField(_("dealt with"), default=False)  # it has left the inbox
    group = models.UUIDField(null=True)  # shared there by those that ask the same thing
    tried_at = models.TextField(blank=True)  # the site's revision when the question was last asked of it
    new_reply = models.JSONField(null=True)  # what it then got, if that was something else: outcome, reply, sources
    mended = models.DateTimeField(null=True)  # when that reply took it out of the inbox
    draft = models.BigIntegerField(null=True)  # the id of the article that was started for it, perhaps since deleted

    class Meta:
        verbose_name = _("question and reply")
        verbose_name_plural = _("question log")
        indexes = [models.Index(fields=["conversation", "created"], name="turns_by_conversation")]

    def __str__(self) -> str:
        return self.question[:80]

    @property
    def open_question(self) -> str:
        """What waits in the inbox: the whole message, unless a part of it was answered."""
        return " ".join(self.unanswered) if self.unanswered and self.outcome == "answered" else self.question

    @property
    def follows(self) -> str:
        """The earlier turn's question. It is looked up, since a copy would outlast that turn."""
        if not self.earlier:
            return ""
        return Turn.objects.filter(pk=self.earlier).values_list("question", flat=True).first() or ""


class Month(models.Model):
    """A calendar month's spend, in UTC: settled charges, plus reservations that are still open."""

    first_day = models.DateField(_("month"), primary_key=True)
    spent = _dollars(_("spent (USD)"))
    refused_at_cap = _dollars(_("cap that turned a request away"))  # 0 if none has
    warned = models.PositiveSmallIntegerField(default=0)  # the highest percentage mailed to the owner

    class Meta:
        verbose_name = _("month")
        verbose_name_plural = _("spend")

    def __str__(self) -> str:
        return f"{self.first_day:%Y-%m}"


class Charge(models.Model):
    """One paid call. Until it is settled, `cost` is its upper bound."""

    month = models.ForeignKey(Month, models.CASCADE, related_name="charges")
    created = models.DateTimeField(_("time"), default=timezone.now)
    purpose = models.CharField(_("purpose"), max_length=10)  # "chat" or "embedding"
    cost = _dollars(_("cost (USD)"))
    settled = models.BooleanField(_("settled"), default=False)

    def __str__(self) -> str:
        return f"{self.purpose} {self.cost}"


class Calibration(models.Model):
    """A run that passed, from the admin or `calibrate_threshold --apply`. The newest one counts."""

    created = models.DateTimeField(default=timezone.now)
    threshold = models.FloatField()
    embedder = models.CharField(max_length=300)
    space = models.BigIntegerField()  # the embedder's Space, which tells two models of one name apart
    reranker = models.CharField(max_length=300, blank=True)
    corpus = models.JSONField()  # a sample of the chunks' digests
    report = models.JSONField()  # see Run.figures; an older row has only the two lists of scores
    answer_threshold = models.FloatField(null=True)  # on the chooser's probability, as is the next
    related_threshold = models.FloatField(null=True)
    chooser = models.CharField(max_length=16, blank=True, default="")  # the edition that those two were fitted for
    entailer = models.CharField(max_length=300, blank=True, default="")  # the entailment model it was fitted with

    def __str__(self) -> str:
        return f"{self.threshold:.3f} ({self.embedder})"


class CalibrationJob(Job):
    """The last calibration that the admin asked for. If it passes, it leaves a Calibration."""

    give_up = models.FloatField(null=True)  # the share of answers, in place of the best F1

    def __str__(self) -> str:
        return self.stage


class LabelledCase(models.Model):
    """A question with its right outcome, which `calibrate_threshold` and `evaluate` add to their own."""

    EXPECTATIONS = {
        "answer": _("the site answers it"),
        "unknown": _("the site does not say"),
        "refuse": _("it should be refused"),
        "overview": _("it asks for an overview"),
    }

    lang = models.CharField(_("language"), max_length=12, choices=language_choices)
    question = models.TextField(_("question"))
    expect = models.CharField(_("right outcome"), max_length=10, choices=EXPECTATIONS)
    kind = models.CharField(_("kind"), max_length=20, blank=True)
    docs = ArrayField(models.TextField(), verbose_name=_("documents that answer"), default=list, blank=True)
    facts = ArrayField(models.TextField(), verbose_name=_("words that a right passage holds"), default=list, blank=True)

    class Meta:
        verbose_name = _("labelled case")
        verbose_name_plural = _("labelled cases")

    def __str__(self) -> str:
        return self.question[:80]
