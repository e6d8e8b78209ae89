"""A record is edited together with its original text; each translation has a form of its own."""

from copy import copy
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from config.admin_site.merging import MergingForm
from records import following, history, uploads
from records.admin import fields
from records.admin.fields_by_kind import REACH_FIELDS, SHARED_FIELDS, reach_fields, shared_fields, text_labels
from records.admin.states import text_in
from records.languages import language_choices
from records.models import DOCUMENT_FOLDERS, POSTS, RESERVED_SLUGS, WAITING_KINDS, Kind, Record, Translation, check_slug
from records.superseded import follows_the_change
from records.text.slugs import slugify
from records.transfer import field_parsers
from records.transfer.schema import LENT_NAMES

PUBLISHING_FIELDS = ("status", "publish_at")
LONGEST_SLUG = 80  # of one that is made from the title


class TextForm(MergingForm, forms.Form):
    """One language's words, and when the public may read them."""

    together = PUBLISHING_FIELDS

    title = fields.LineField(max_length=500)
    subtitle = fields.LineField(max_length=1000, required=False)
    organisation = fields.LineField(max_length=500, required=False)
    location = fields.LineField(max_length=500, required=False)
    score = fields.LineField(max_length=200, required=False)
    summary = fields.TextField()
    highlights = fields.LinesField(rows=5, help_text=_("One on each line."))
    tags = fields.TagsField(required=False, help_text=_("Separate them with commas."))
    body = fields.TextField(
        widget=forms.Textarea({"rows": 22, "class": "markdown"}),
        help_text=_("Markdown: ## Heading, **bold**, - list item, [words](https://example.com)."),
    )
    status = forms.ChoiceField(
        label=_("Status"),
        choices={"draft": _("Draft"), "published": _("Published"), "scheduled": _("Scheduled")},
        widget=forms.RadioSelect({"class": "choices"}),
        help_text=_(
            "Visitors and the assistant see nothing until it is published. A translation follows its original until"
            " you give it another status."
        ),
    )
    publish_at = fields.MomentField(label=_("Publish at"), required=False)

    def edit(self, text: Translation, record: Record) -> None:
        self.text = text
        labels = text_labels(record)
        for name in Translation.TEXT_FIELDS:
            if name not in labels:
                del self.fields[name]
                continue
            self.fields[name].label = labels[name]
            fields.written_in(self.fields[name], text.lang)
            self.initial = {name: getattr(text, name), **self.initial}
        # An imported entry may have an employer and no job title.
        self.fields["title"].required = bool(text.title) or not text.pk
        self.fields["publish_at"].help_text = _("Time zone: %s.") % timezone.get_current_timezone_name()
        draft, when = following.status_of(text)
        # The form shows this text's own settings. Its record's date may still keep a "published" text from the public.
        status = "draft" if draft else "scheduled" if when else "published"
        self.initial = {**self.initial, "status": status, "publish_at": when}

    def last_editor(self) -> str:
        version = history.versions_of(self.text.record_id).first()
        return str(version.revision.user or version.revision.get_comment()) if version else ""

    def clean(self) -> dict[str, Any]:
        super().clean()
        data = self.cleaned_data
        when, status = data.get("publish_at"), data.get("status")
        if "\0" in str(self.data.get("highlights")) + str(self.data.get("tags")):
            self.add_error(None, _("The text holds a null character. Please type that part again."))
        if status == "scheduled" and "publish_at" in data and not (when and when > timezone.now()):
            self.add_error("publish_at", _("Choose a time in the future, or set the status to Published."))
        if status == "published" and when and when > timezone.now() and "publish_at" in self.changed_data:
            self.add_error("status", _("You have set a time. Choose Scheduled, or clear the time."))
        return data

    def fill_text(self) -> Translation:
        """Only what was edited is taken, so that an unchanged save leaves the digest, and the translations, alone."""
        text, data = self.text, self.cleaned_data
        for name in Translation.TEXT_FIELDS:
            if name in self.fields and (name in self.changed_data or not text.pk):
                setattr(text, name, data[name])
        if set(PUBLISHING_FIELDS) & set(self.changed_data):
            text.draft = data["status"] == "draft"
            text.publish_at = None if data["status"] == "published" else data["publish_at"]
            text.follows = False
        return text


class TranslationForm(TextForm):
    matches = forms.BooleanField(label=_("This translation matches the original as it now stands"), required=False)
    # The original that the translator was looking at, which may have changed again by the time they save.
    compared = forms.RegexField(r"\A[0-9a-f]{64}\Z", required=False, widget=forms.HiddenInput)

    def __init__(self, record: Record, lang: str, data: Any = None) -> None:
        super().__init__(data)
        self.original = text_in(record, record.original)
        # A new translation goes public no sooner than its original.
        timing = {"draft": self.original.draft, "publish_at": self.original.publish_at} if self.original else {}
        self.edit(text_in(record, lang) or Translation(record=record, lang=lang, follows=True, **timing), record)
        self.subject = lang if self.text.pk else ""
        digest = self.original.digest() if self.original else ""
        self.initial = {**self.initial, "compared": digest}
        self.outdated = bool(self.text.pk and digest and self.text.original_digest != digest)
        if not self.outdated:
            del self.fields["matches"]

    def why_gone(self) -> str:
        return gettext("This translation was deleted after you opened it. The record’s history can restore it.")

    def save(self) -> Translation:
        before, text = copy(self.text), self.fill_text()
        # As in an import, a name that is left out is the original's, unless that would publish it early.
        if self.original and self.changed_data and not following.is_ahead(text, self.original):
            for name in LENT_NAMES:
                setattr(text, name, getattr(text, name) or getattr(self.original, name))
        if not text.pk or self.cleaned_data.get("matches") or self._is_updated(before):
            text.original_digest = self.cleaned_data["compared"]
        text.save()
        return text

    def _is_updated(self, before: Translation) -> bool:
        earlier = self.outdated and history.translated_from(before)
        return bool(earlier and self.original and follows_the_change((earlier, self.original), (before, self.text)))


def slug_for(title: str) -> str:
    return slugify(title)[:LONGEST_SLUG].strip("-")


class RecordForm(TextForm, forms.ModelForm):
    kind: str  # of a new record

    slug = forms.CharField(
        label=_("Address"),
        max_length=200,
        required=False,
        validators=[check_slug],
        help_text=_("The last part of the page’s address; left empty, it follows the title. Old addresses redirect."),
    )
    date = fields.PartialDateField(label=_("Date"), help_text=_("As exact as you like: 2021, 2021-03 or 2021-03-15."))
    start = fields.PartialDateField(label=_("Start"), help_text=_("As exact as you like: 2021, 2021-03 or 2021-03-15."))
    end = fields.PartialDateField(
        field_parsers.end_date, label=_("End"), help_text=_("Leave it empty while this is still going on.")
    )
    url = forms.URLField(label=_("Link"), max_length=1000, required=False, assume_scheme="https")
    links = fields.LinksField(label=_("Profiles elsewhere"), required=False)
    image = uploads.ImageField(
        label=_("Image"), required=False, help_text=_("JPEG, PNG, WebP or GIF. Its location data is removed.")
    )
    file = uploads.PdfField(label=_("PDF"), required=False)
    authors = fields.LinesField(label=_("Authors"), help_text=_("One on each line."))
    doi = fields.ParsedField(field_parsers.doi, label="DOI", max_length=500)
    bibtex = fields.TextField(6, label="BibTeX", help_text=_("Left empty, it is made from the other fields."))
    expires_at = fields.MomentField(
        label=_("Withdraw at"), required=False, help_text=_("From then on it is not public, in any language.")
    )
    speaks = forms.NullBooleanField(
        label=_("Speaks for you"),
        widget=forms.Select(choices=[("", _("As its kind and tags say")), ("True", _("Yes")), ("False", _("No"))]),
        help_text=_("The assistant looks first at pages that tell of you, such as About, and last at posts."),
    )

    class Meta:
        model = Record
        fields = ["original", *SHARED_FIELDS, "position", "excluded", "unlisted", "expires_at", "speaks"]
        labels = {"original": _("Written in"), "position": _("Order")}
        help_texts = {
            "position": _("Among entries of the same date, or of none, the lowest number comes first."),
            "unlisted": _(
                "Only its own address shows it. Lists, search, search engines and the assistant leave it out."
            ),
            "excluded": _("Visitors can still read it, but the assistant never uses or quotes it, in any language."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        record = self.instance
        record.kind = record.kind or self.kind
        for name in {*SHARED_FIELDS, *REACH_FIELDS} - {*shared_fields(record), *reach_fields(record)}:
            self.fields.pop(name, None)
        new = Translation(lang=record.original, draft=record.kind in DOCUMENT_FOLDERS)
        text = text_in(record, record.original) or new
        self.subject = text.lang if text.pk else ""
        # Choosing another language relabels the original text, so languages that have a translation are not offered.
        free = [choice for choice in language_choices() if text_in(record, choice[0]) in (None, text)]
        self.fields["original"].choices = free  # type: ignore[attr-defined]
        lang = self.data.get("original") or self.initial.get("original")
        text.lang = lang if lang in dict(free) else record.original
        self.initial["original"] = record.original if record.pk else text.lang
        self.edit(text, record)
        if record.kind == Kind.PROFILE and "file" in self.fields:
            self.fields["file"].label = _("Your CV as a PDF")
        elif "links" in self.fields:
            self.fields["links"].label = _("More links, such as code")
        if record.kind == Kind.PAGE:
            self.fields["slug"].help_text = _(
                "With a section’s address, such as cv, talks or publications, the page opens that section."
            )
        if record.kind in WAITING_KINDS and "date" in self.fields:
            self.fields["date"].help_text = _("2021, 2021-03 or 2021-03-15. A future date hides the page until then.")
        if record.kind in POSTS:
            dated = _("Left empty, it is the day of publication.")
            self.fields["date"].help_text = f"{self.fields['date'].help_text} {dated}"

    def why_gone(self) -> str:
        return gettext("Another language became the original after you opened this one. Its tab leads to your text.")

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        start, end = data.get("start", ""), data.get("end", "")
        if start and end and end < start[: len(end)] and {"start", "end"} & set(self.changed_data):
            self.add_error("end", _("The end is before the start."))
        # A publication from a resume has no page of its own until it is given an address.
        pageless = self.instance.pk and not self.instance.is_document and not data.get("slug")
        if "slug" in data and data.get("title") is not None and not pageless:
            self._clean_slug(data["slug"] or slug_for(data["title"]))
        going_public = data.get("status") == "published" and (self.adds or "status" in self.changed_data)
        if going_public and self.instance.kind in POSTS and data.get("date") == "":
            data["date"] = timezone.localdate().isoformat()
        if self.instance.kind == Kind.PROFILE and self._others().exists():
            self.add_error(None, _("The site already has a profile."))
        return data

    def _others(self) -> Any:
        return Record.objects.filter(kind=self.instance.kind).exclude(pk=self.instance.pk)

    def _clean_slug(self, slug: str) -> None:
        self.cleaned_data["slug"] = slug
        if not slug:
            self.add_error("slug", _("Please give the page an address."))
        elif self._others().filter(slug=slug).exists() or (self.instance.kind == Kind.PAGE and slug in RESERVED_SLUGS):
            self.add_error("slug", _("Another page already has the address “%s”.") % slug)

    def save_text(self) -> Translation:
        self.text.record = self.instance
        self.followers = following.followers(self.text) if set(PUBLISHING_FIELDS) & set(self.changed_data) else []
        text = self.fill_text()
        text.save()
        following.follow(text, self.followers)
        return text
