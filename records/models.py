"""The owner's facts. A record holds what every language shares; a translation holds its text in one language."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any, Self
from urllib.parse import quote

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import HashIndex
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Case, F, Q, Value, When
from django.db.models.functions import Cast, Coalesce, NullIf, TruncDate
from django.utils import timezone
from django.utils.encoding import iri_to_uri
from django.utils.translation import gettext_lazy as _

# Django looks for an app's models in this module.
from records.career_reviews import CareerReview  # noqa: F401
from records.contact.models import Message  # noqa: F401
from records.deletions import Deletion  # noqa: F401
from records.import_jobs.models import ImportJob  # noqa: F401
from records.importable import Importable
from records.languages import FALLBACK, language_choices
from records.live_sites import LiveSite  # noqa: F401
from records.machine_drafts import MachineDraft  # noqa: F401
from records.presentation.models import Look, MenuItem, Redirect  # noqa: F401
from records.publication import meets, reasons_to_withhold
from records.record_kinds import (  # noqa: F401
    CV_KINDS,
    DOCUMENT_FOLDERS,
    FOLDERS,
    LISTS,
    OCCUPATIONS,
    POSTS,
    QUESTIONS,
    RESERVED_SLUGS,
    WAITING_KINDS,
    Kind,
)
from records.text.slugs import SLUG
from records.upload_tokens import UploadToken  # noqa: F401

PARTIAL_DATE = r"^(\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?)?$"


def _partial_date(label: Any) -> Any:
    # In the C collation these strings sort as dates do.
    return models.CharField(label, max_length=10, blank=True, db_collation="C")


def check_slug(slug: str) -> None:
    if not SLUG.fullmatch(slug):
        raise ValidationError(_("%s cannot be a page's address. Use letters, digits and hyphens.") % f"“{slug}”")


class Record(Importable):
    kind = models.CharField(_("kind"), max_length=20, choices=Kind)
    slug = models.CharField(_("slug"), max_length=200, blank=True, db_index=True, validators=[check_slug])
    position = models.PositiveIntegerField(_("position"), default=0)
    original = models.CharField(_("original language"), max_length=12, choices=language_choices, default=FALLBACK)
    date = _partial_date(_("date"))
    start = _partial_date(_("start"))
    end = _partial_date(_("end"))
    url = models.URLField(_("link"), max_length=1000, blank=True)
    email = models.EmailField(_("public e-mail address"), blank=True)
    links = models.JSONField(_("profiles elsewhere"), default=list, blank=True)  # [{"network", "username", "url"}]
    image = models.ImageField(_("image"), upload_to="images", max_length=500, blank=True)
    file = models.FileField(_("PDF"), upload_to="files", max_length=500, blank=True, default="", db_default="")
    authors = ArrayField(models.TextField(), verbose_name=_("authors"), default=list, blank=True, db_default=[])
    doi = models.CharField("DOI", max_length=500, blank=True, default="", db_default="")
    # If this is empty, it is made from the other fields.
    bibtex = models.TextField("BibTeX", blank=True, default="", db_default="")
    excluded = models.BooleanField(_("the assistant may not use this"), default=False)
    unlisted = models.BooleanField(_("unlisted"), default=False, db_default=False)
    speaks = models.BooleanField(null=True, blank=True)  # None: its tags and its kind decide
    expires_at = models.DateTimeField(_("withdraw at"), null=True, blank=True)
    overrides_refusal = models.BooleanField(default=False, db_default=False)  # of an answer, as is the next
    not_for = ArrayField(models.TextField(), default=list, blank=True, db_default=[])  # digests of excluded wordings
    demo = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = _("record")
        verbose_name_plural = _("records")
        indexes = [models.Index(fields=["expires_at"], condition=Q(expires_at__isnull=False), name="expiring_records")]
        constraints = [
            models.UniqueConstraint(fields=["kind", "slug"], condition=~Q(slug=""), name="one_record_a_slug"),
            models.UniqueConstraint(fields=["kind"], condition=Q(kind="profile"), name="one_profile"),
            models.CheckConstraint(
                condition=~Q(kind__in=list(map(str, FOLDERS)), slug=""), name="documents_have_slugs"
            ),
            models.CheckConstraint(
                condition=Q(date__regex=PARTIAL_DATE, start__regex=PARTIAL_DATE, end__regex=PARTIAL_DATE),
                name="dates_are_partial_iso",
            ),
        ]

    def __str__(self) -> str:
        texts = sorted(self.translations.all(), key=lambda text: text.lang != self.original) if self.pk else []
        return str(texts[0]) if texts else self.slug or str(self.get_kind_display())

    def save(self, *args: Any, **kwargs: Any) -> None:
        with transaction.atomic():  # post_save receivers update the index, and must commit with the row
            super().save(*args, **kwargs)

    @property
    def is_document(self) -> bool:
        return self.kind in FOLDERS or (self.kind == Kind.PUBLICATION and bool(self.slug))

    @property
    def doc(self) -> str:
        if self.kind == Kind.ANSWER:
            return QUESTIONS
        return f"{DOCUMENT_FOLDERS[self.kind]}/{self.slug}" if self.is_document else "resume"

    @property
    def open(self) -> bool:
        """Work, study or volunteering with a start and no end."""
        return self.kind in OCCUPATIONS and bool(self.start) and not self.end

    @property
    def expected(self) -> bool:
        """Whether its end is still to come. An end in this very year or month is taken to have come."""
        return self.end > timezone.localdate().isoformat()

    @property
    def current(self) -> bool:
        """It follows from the dates, so the two cannot disagree, and an entry with no dates is not current."""
        begun = self.start <= timezone.localdate().isoformat()
        return begun and (self.open or (self.kind in OCCUPATIONS and self.expected))

    @property
    def anchor(self) -> str:
        """The id of a CV entry's element on the CV page, or of an answer's on the questions page."""
        return f"entry-{self.pk}"

    def path(self, lang: str) -> str:
        if self.is_document:
            return iri_to_uri(f"/{lang}/{self.slug if self.kind == Kind.PAGE else self.doc}/")
        return f"/{lang}/{QUESTIONS if self.kind == Kind.ANSWER else 'cv'}/#{self.anchor}"


def appeared() -> Coalesce:
    """A text's date. A post that has none takes the day for which it was scheduled."""
    scheduled = Case(When(record__kind__in=POSTS, then=Cast(TruncDate("publish_at"), models.CharField())))
    return Coalesce(NullIf("record__date", Value("")), scheduled)


class TranslationQuerySet(models.QuerySet["Translation"]):
    def reachable(self) -> Self:
        """What a visitor may open at its own address. Anything that leads to a text asks `public()`."""
        return self.filter(*(~Q(**reason) for reason in reasons_to_withhold(WAITING_KINDS)))

    def public(self) -> Self:
        """What lists, feeds, search and prompts may show."""
        return self.reachable().filter(record__unlisted=False)

    def documents(self) -> Self:
        return self.filter(record__kind__in=DOCUMENT_FOLDERS).exclude(record__slug="")

    def for_assistant(self) -> Self:
        return self.public().filter(record__excluded=False, superseded=False)

    def for_reader(self, lang: str) -> Self:
        """One translation a record: the reader's language, else the original, else English, else any.

        Call it on `public()` or `for_assistant()`, so that a draft never stands in for a live text.
        """
        preference = Case(
            When(lang=lang, then=0), When(lang=F("record__original"), then=1), When(lang=FALLBACK, then=2), default=3
        )
        best = self.order_by("record_id", preference, "lang").distinct("record_id").values("pk")
        return self.filter(pk__in=best).select_related("record")

    def newest_first(self) -> Self:
        """By when each began or appeared. Undated records follow, in the owner's order."""
        when = Coalesce(NullIf("record__start", Value("")), appeared(), NullIf("record__end", Value("")))
        return self.order_by(when.desc(nulls_last=True), "record__position", "record_id")


class Translation(Importable):
    """What each field holds, by kind:

    kind         title        subtitle      organisation   highlights   tags
    profile      name         label
    work         position     description   employer       highlights
    volunteer    position                   organisation   highlights
    education    degree       subject       institution    courses
    publication  name                       venue
    project      name         roles         entity         highlights   keywords
    skill        name         level                                     keywords
    award        title                      awarder
    certificate  name                       issuer
    language     language     fluency
    interest     name                                                   keywords
    reference    name
    case study   title        role          client                      tags
    talk         title        type          event
    teaching     title        role          institution
    answer       question (the answer itself is the summary)
    """

    TEXT_FIELDS = ("title", "subtitle", "organisation", "location", "summary", "highlights", "tags", "body", "score")

    record = models.ForeignKey(Record, models.CASCADE, related_name="translations")
    lang = models.CharField(_("language"), max_length=12, choices=language_choices)
    title = models.CharField(_("title"), max_length=500, blank=True)
    subtitle = models.CharField(_("subtitle"), max_length=1000, blank=True)
    organisation = models.CharField(_("organisation"), max_length=500, blank=True)
    location = models.CharField(_("location"), max_length=500, blank=True)
    summary = models.TextField(_("summary"), blank=True)
    highlights = ArrayField(models.TextField(), verbose_name=_("highlights"), default=list, blank=True)
    tags = ArrayField(models.TextField(), verbose_name=_("tags"), default=list, blank=True)
    body = models.TextField(_("text"), blank=True)  # Markdown
    score = models.CharField(_("grade"), max_length=200, blank=True, default="", db_default="")
    # Of a text read from a built site: the address that it is published at, and the id of each heading there.
    origin = models.URLField(max_length=2000, blank=True, editable=False, default="", db_default="")
    anchors = models.JSONField(default=dict, blank=True, editable=False, db_default={})
    # Imported fields that the site has no place for. They are exported again, and never shown or indexed.
    extra = models.JSONField(default=dict, blank=True, editable=False)
    draft = models.BooleanField(_("draft"), default=False)
    publish_at = models.DateTimeField(_("publish at"), null=True, blank=True)
    follows = models.BooleanField(default=False, db_default=False, editable=False)  # see records/following.py
    # The original's digest when this text was last brought in line with it. Another digest means "outdated".
    original_digest = models.CharField(max_length=64, blank=True, editable=False)
    superseded = models.BooleanField(default=False, db_default=False, editable=False)  # see records/superseded.py
    feed_id = models.TextField(blank=True, editable=False, default="", db_default="")  # see records/feed_ids.py
    updated = models.DateTimeField(auto_now=True)

    objects = TranslationQuerySet.as_manager()

    class Meta:
        verbose_name = _("translation")
        verbose_name_plural = _("translations")
        constraints = [models.UniqueConstraint(fields=["record", "lang"], name="one_text_a_language")]
        indexes = [
            models.Index(fields=["publish_at"], condition=Q(publish_at__isnull=False), name="scheduled_texts"),
            HashIndex(fields=["feed_id"], name="texts_by_feed_id"),
        ]

    def __str__(self) -> str:
        return self.heading

    def save(self, *args: Any, **kwargs: Any) -> None:
        with transaction.atomic():  # post_save receivers update the index, and must commit with the row
            super().save(*args, **kwargs)

    @property
    def heading(self) -> str:
        """A name that tells the record from its siblings."""
        if self.record.kind == Kind.EDUCATION:
            return _joined([self.title, self.subtitle, self.organisation])
        if self.record.kind in (Kind.WORK, Kind.VOLUNTEER):
            return _joined([self.title, self.organisation])
        return self.title or self.organisation or self.record.slug

    def address(self, section: str = "") -> str:
        """Where a citation leads."""
        if not self.origin:
            return self.record.path(self.lang)
        return self.origin + (f"#{quote(self.anchors[section])}" if section in self.anchors else "")

    @property
    def is_reachable(self) -> bool:
        """Whether `reachable()` would find this text, were it saved as it now stands."""
        reasons = reasons_to_withhold(WAITING_KINDS)
        return not any(all(meets(self, *lookup) for lookup in reason.items()) for reason in reasons)

    @property
    def standing(self) -> str:
        """Published, unlisted, scheduled, expired or draft."""
        if self.is_reachable:
            return "unlisted" if self.record.unlisted else "published"
        expired = self.record.expires_at and self.record.expires_at <= timezone.now()
        return "draft" if self.draft else "expired" if expired else "scheduled"

    def digest(self) -> str:
        # A migration's row has no TEXT_FIELDS, and perhaps no score. Digests from before that field must still match.
        words = [getattr(self, name) for name in Translation.TEXT_FIELDS if name != "score"]
        words += filter(None, [getattr(self, "score", "")])
        return hashlib.sha256(json.dumps(words).encode()).hexdigest()


def _joined(parts: Iterable[str]) -> str:
    return " · ".join(filter(None, parts))


class PrivateDetails(Importable):
    """No page, chunk or prompt holds these. They are kept for export, and so that the assistant never says them."""

    record = models.ForeignKey(Record, models.CASCADE, related_name="private_details")
    lang = models.CharField(_("language"), max_length=12, choices=language_choices, default=FALLBACK)
    phone = models.CharField(_("phone"), max_length=100, blank=True)
    address = models.TextField(_("street address"), blank=True)
    postal_code = models.CharField(_("postal code"), max_length=100, blank=True)
    birth_date = models.CharField(_("birth date"), max_length=100, blank=True)

    class Meta:
        verbose_name = verbose_name_plural = _("private details")
        constraints = [models.UniqueConstraint(fields=["record", "lang"], name="private_details_once_a_language")]

    def __str__(self) -> str:
        return str(_("private details"))


class FormerSlug(models.Model):
    """An address that a document once had. Its page redirects."""

    record = models.ForeignKey(Record, models.CASCADE, related_name="former_slugs")
    kind = models.CharField(max_length=20)
    slug = models.CharField(max_length=200, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "slug"], name="one_target_a_former_slug")]

    def __str__(self) -> str:
        return self.slug


class Revision(models.Model):
    """One row, whose value a trigger changes with every write to a watched table. See records/revision.py."""

    value = models.UUIDField()

    def __str__(self) -> str:
        return str(self.value)


# One proxy for each part of the site, so that the admin can list it and give permissions for it.
PARTS = (  # as permissions spell their names
    *("profile", "cventry", "casestudy", "article", "service", "answer"),
    *("publication", "talk", "teaching", "news", "page"),
)


class Profile(Record):
    class Meta:
        proxy = True
        verbose_name = verbose_name_plural = _("profile")


class CvEntry(Record):
    class Meta:
        proxy = True
        verbose_name = _("CV entry")
        verbose_name_plural = _("CV entries")


class CaseStudy(Record):
    class Meta:
        proxy = True
        verbose_name = _("case study")
        verbose_name_plural = _("case studies")


class Article(Record):
    class Meta:
        proxy = True
        verbose_name = _("article")
        verbose_name_plural = _("articles")


class Service(Record):
    class Meta:
        proxy = True
        verbose_name = _("service")
        verbose_name_plural = _("services")


class Answer(Record):
    class Meta:
        proxy = True
        verbose_name = _("answer")
        verbose_name_plural = _("questions and answers")


class Publication(Record):
    class Meta:
        proxy = True
        verbose_name = _("publication")
        verbose_name_plural = _("publications")


class Talk(Record):
    class Meta:
        proxy = True
        verbose_name = _("talk")
        verbose_name_plural = _("talks")


class Teaching(Record):
    class Meta:
        proxy = True
        verbose_name = verbose_name_plural = _("teaching")


class News(Record):
    class Meta:
        proxy = True
        verbose_name = _("news item")
        verbose_name_plural = _("news")


class Page(Record):
    class Meta:
        proxy = True
        verbose_name = _("page")
        verbose_name_plural = _("pages")
