"""The owner's settings. A database trigger makes each of them hold from the next request."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.validators import URLValidator
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import path
from django.utils.decorators import method_decorator
from django.utils.html import format_html, format_html_join
from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from assistant.admin.everyday_words import everyday_in
from assistant.admin.labels import notice_label
from assistant.admin.notice_boxes import confirmation, left_behind, notice_boxes, owners_language, reword
from assistant.models import Controls, LanguageControls, NoticeWording
from assistant.notices import default_wording, notice_codes, sent_as
from assistant.questions.limits import MAX_QUESTION
from assistant.turn import owner_lists
from assistant.turn.refused_suggestions import mark_refused
from assistant.turn.site_state import site_state
from config.admin_site.merging import MergingForm
from config.admin_site.one_row import OneRowAdmin
from config.admin_site.saving import EDITING, saves_once, sign_save
from config.admin_site.site import site
from config.postgres.schema_and_locks import exclusively
from content.redaction import PRIVATE, takings
from records.admin.fields import TextField, written_in
from records.languages import languages
from records.models import Translation
from records.text.words import normalise

MOST_LINES = 500
LONGEST_NOTICE = 1000
MOST_TEXTS = 50  # shown for each name


class PhrasesField(TextField):
    def __init__(self, rows: int = 5, longest: int = 200, **options: Any) -> None:
        super().__init__(rows, **options)
        self.longest = longest
        self.widget.attrs["class"] = "phrases"

    def clean(self, value: Any) -> str:
        lines = list(dict.fromkeys(filter(None, map(str.strip, super().clean(value).splitlines()))))
        if len(lines) > MOST_LINES or any(len(line) > self.longest for line in lines):
            limits = {"lines": MOST_LINES, "characters": self.longest}
            raise ValidationError(
                _("The limits are %(lines)s lines, of %(characters)s characters each."), params=limits
            )
        for line in lines:
            if not any(map(str.isalnum, line)):
                raise ValidationError(_("“%(line)s” has no letter or digit."), params={"line": line})
        return "\n".join(lines)

    def merge(self, opened: str, stored: str, sent: str) -> str:
        """Two people's changes to a list both hold."""
        before, theirs, mine = (
            list(filter(None, map(str.strip, text.splitlines()))) for text in (opened, stored, sent)
        )
        kept = [line for line in theirs if line in mine or line not in before]
        return "\n".join(dict.fromkeys(kept + [line for line in mine if line not in before]))


def _add_note(field: forms.Field, note: Any, lines: Iterable[str] = ()) -> None:
    """Under the field's help, with the lines that it is about."""
    listed = format_html_join("", "<br><bdi>{}</bdi>", ((line,) for line in lines))
    field.help_text = format_html('{} <span class="note held-back">{}{}</span>', field.help_text, note, listed)


def _what_is_taken(names: Iterable[str]) -> str:
    """The words that the assistant loses by each name, and by the private details."""
    taken = takings(Translation.objects.for_assistant())
    causes = [(name, taken.get(name, [])) for name in names]
    causes += [(capfirst(gettext("private details")), taken[PRIVATE])] if PRIVATE in taken else []
    return render_to_string("admin/assistant/taken.html", {"causes": causes, "most": MOST_TEXTS})


def _warn_of_everyday_words(field: forms.Field, stored: str, langs: Iterable[str]) -> None:
    if found := everyday_in(owner_lists.lines(stored), langs):
        named = (f"{phrase}: {' · '.join(languages()[code].name for code in found[phrase])}" for phrase in found)
        _add_note(field, _("These match an everyday word, so harmless questions in that language are refused:"), named)


class ControlsForm(forms.ModelForm):
    never_say = PhrasesField(
        label=_("Never say"),
        help_text=_(
            "One name or phrase on each line, in every spelling and script. It is kept out of answers, quotations and"
            " citations. Your pages are not changed."
        ),
    )
    refused_phrases = PhrasesField(
        label=_("Also refuse questions that contain"),
        help_text=_(
            "One on each line. These hold in every language, which suits names. Put a word of one language under"
            " “Wording by language” instead."
        ),
    )
    booking_url = forms.URLField(
        label=capfirst(_("booking link")),
        required=False,
        max_length=1000,
        assume_scheme="https",
        validators=[URLValidator(["https", "http"])],
        widget=forms.URLInput({"dir": "ltr", "class": "vURLField"}),
        help_text=_(
            "Your page for booking a call. It is offered beside the contact form when a visitor asks about rates or"
            " availability, and when the site does not say."
        ),
    )
    own_tags = PhrasesField(
        2,
        label=_("Tags of posts that speak for you"),
        help_text=_("The assistant looks first at pages that tell of you, such as About, and last at posts."),
    )
    other_tags = PhrasesField(2, label=_("Tags of pages that do not speak for you"), help_text=_("One on each line."))

    class Meta:
        model = Controls
        fields = ["enabled", "booking_url", "never_say", "refused_phrases", "own_tags", "other_tags"]
        fields += ["support_check", "lab"]
        help_texts = {
            "enabled": _("Every change on this page holds from the next question."),
            "support_check": _("It stops more false sentences, and now and then a true one. Best left on."),
            "lab": _("A public page that shows how the assistant reaches an answer."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if field := self.fields.get("never_say"):
            names = site_state().unsayable.names
            if found := [f"{name}: {' · '.join(others)}" for name, *others in names if others]:
                _add_note(field, _("These spellings from your translations are kept out too:"), found)
            field.help_text = format_html("{}{}", field.help_text, _what_is_taken(name for name, *_others in names))
        if field := self.fields.get("refused_phrases"):
            _warn_of_everyday_words(field, self.instance.refused_phrases, languages())
        if (field := self.fields.get("booking_url")) and site_state().unsayable.found_in(self.instance.booking_url):
            _add_note(field, _("This holds a never-say phrase, so it is not offered."))


@admin.register(Controls)
class ControlsAdmin(OneRowAdmin):
    form = ControlsForm
    saved_message = _("Saved. It holds from the next question.")

    def get_urls(self) -> list[Any]:
        return [path("switch/", site.admin_view(require_POST(self.switch_view)), name="switch"), *super().get_urls()]

    @transaction.atomic
    def switch_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        with exclusively(EDITING):
            controls, _created = Controls.objects.update_or_create(pk=1, defaults={"enabled": "on" in request.POST})
        self.log_change(request, controls, [{"changed": {"fields": ["enabled"]}}])
        return redirect("admin:index")


class WordingForm(MergingForm, forms.Form):
    name_spellings = PhrasesField(
        rows=3,
        label=_("Other spellings of your name"),
        help_text=_("One on each line. The name in your profile is known already."),
    )
    suggested_questions = PhrasesField(
        longest=MAX_QUESTION,
        label=_("Suggested questions"),
        help_text=_("One on each line. Left empty, the assistant suggests its own."),
    )
    refused_phrases = PhrasesField(
        rows=3,
        label=_("Also refuse questions that contain"),
        help_text=_("One on each line. These hold only for questions in this language."),
    )

    def __init__(self, lang: str, data: Any = None) -> None:
        stored = LanguageControls.objects.filter(lang=lang).values(*self.base_fields).first() or {}
        rows = NoticeWording.objects.filter(lang=lang, code__in=notice_codes())
        notices = {row.code: row.text for row in rows}
        super().__init__(data, initial={**stored, **notices})
        self.lang = self.subject = lang
        for code in notice_codes():
            waits = any("{when}" in default_wording(one, lang) for one in sent_as(code))
            hint = _("{when} becomes the waiting time.") if waits else ""
            self.fields[code] = TextField(
                2, label=capfirst(notice_label(code)), max_length=LONGEST_NOTICE, help_text=hint
            )
        for field in self.fields.values():
            written_in(field, lang)
        for code in (row.code for row in rows if row.outdated):
            label = _("This translation matches the original as it now stands")
            self.fields[confirmation(code)] = forms.BooleanField(label=label, required=False)
        self._say_what_is_held_back(notices)
        self._say_what_is_refused_besides(self.initial.get("refused_phrases", ""))

    def _say_what_is_refused_besides(self, stored: str) -> None:
        field = self.fields["refused_phrases"]
        _warn_of_everyday_words(field, stored, [self.lang])
        everywhere = set(map(normalise, site_state().context.refused_phrases))
        if twice := [phrase for phrase in owner_lists.lines(stored) if normalise(phrase) in everywhere]:
            _add_note(field, _("These are refused in every language until you take them out of Controls:"), twice)

    def _say_what_is_held_back(self, notices: dict[str, str]) -> None:
        state = site_state()
        if barred := [text for text in state.suggestions.get(self.lang, ()) if not state.offers(text, self.lang)]:
            note = _("These are not offered, because they would be refused or hold a never-say phrase:")
            _add_note(self.fields["suggested_questions"], note, barred)
        for code, text in notices.items():
            if code in self.fields and state.unsayable.found_in(text):
                _add_note(self.fields[code], _("This holds a never-say phrase, so the standard wording is used."))

    @transaction.atomic
    def save(self) -> None:
        data, lang = self.cleaned_data, self.lang
        LanguageControls.objects.update_or_create(lang=lang, defaults={name: data[name] for name in self.base_fields})
        for code in notice_codes():
            if code in self.changed_data or data.get(confirmation(code)):
                reword(code, lang, data[code].strip())
        mark_refused()


@admin.register(LanguageControls)
class WordingAdmin(admin.ModelAdmin):
    """One page a language, for its row and its notices together."""

    def get_model_perms(self, request: HttpRequest) -> dict[str, bool]:
        return {"change": self.has_change_permission(request)}

    def get_urls(self) -> list[Any]:
        return [path("", site.admin_view(self.changelist_view), name="assistant_languagecontrols_changelist")]

    @method_decorator(saves_once)
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        own = owners_language()
        lang = request.GET.get("lang") or own
        if lang not in languages():
            raise Http404
        form = WordingForm(lang, request.POST if request.method == "POST" else None)
        if form.is_valid():
            form.save()
            sign_save(request, form)
            messages.success(request, _("Saved. It holds from the next question."))
            if behind := left_behind(notice_boxes(form, lang), form.changed_data):
                names = " · ".join(one.name for one in behind)
                messages.warning(request, gettext("These languages still have the old text: %s.") % names)
            return redirect(f"{request.path}?lang={lang}")
        context = {"form": form, "language": languages()[lang], "languages": languages().values()}
        context |= {"boxes": notice_boxes(form, lang), "own": languages()[own]}
        return site.page(request, "assistant/wording.html", capfirst(self.opts.verbose_name), **context)
