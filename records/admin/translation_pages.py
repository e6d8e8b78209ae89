"""The page where a translation is written beside its original, and the two helpers of the Markdown editor."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files.storage import default_storage
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.decorators import method_decorator
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from config.admin_site.merging import OPENED, Gone
from config.admin_site.saving import saves_once, sign_save
from config.admin_site.site import site
from records import following, history
from records.admin.fields_by_kind import text_labels
from records.admin.figure_warnings import figure_warnings
from records.admin.forms import TextForm, TranslationForm
from records.admin.history_pages import HistoryPages
from records.admin.states import admin_url, language_states, text_in
from records.languages import languages
from records.models import Record, Translation
from records.pages.previews import preview_path
from records.revision import lock_for_edit
from records.text.markdown_html import render
from records.uploads import store_image, store_pdf


def make_original(record: Record, text: Translation) -> None:
    """If the new original matched the old one, whatever else matched the old one is still current."""
    former = text_in(record, record.original)
    if former and text.original_digest == former.digest():
        for other in record.translations.all():
            if other == former or other.original_digest == former.digest():
                other.original_digest = text.digest()
                other.save(update_fields=["original_digest"])
    if former and following.status_of(former) == following.status_of(text):
        Translation.objects.filter(pk=former.pk).update(follows=True)
    record.original = text.lang
    record.save()


def names_of_languages(texts: list[Translation]) -> str:
    return ", ".join(languages()[text.lang].name for text in texts)


def offer_to_hold_back(original: Translation) -> str:
    if not (ahead := following.ahead_of(original)):
        return ""
    public, due = ([text for text in ahead if text.is_reachable == wanted] for wanted in (True, False))
    notes = [(_("Still public in: %s."), public), (_("Going public before the original: %s."), due)]
    warning = " ".join(note % names_of_languages(texts) for note, texts in notes if texts)
    url = admin_url(original.record.kind, "hold", original.record_id)
    return format_html('{} <a href="{}">{}</a>', warning, url, _("Hold back the other languages too"))


def offer_to_withdraw(original: Translation) -> str:
    if not (behind := following.behind(original)):
        return ""
    warning = _("Visitors can still read the earlier words in: %s. The assistant uses the original instead.")
    url, offer = admin_url(original.record.kind, "withdraw", original.record_id), _("Withdraw these translations")
    return format_html('{} <a href="{}">{}</a>', warning % names_of_languages(behind), url, offer)


class TranslationPages(HistoryPages):
    def get_urls(self) -> list[Any]:
        return [
            self.route("preview/", require_POST(self.preview_view), "preview"),
            self.route("image/", require_POST(self.image_view), "image"),
            self.route("<int:pk>/in/<str:lang>/", self.translate_view, "translate"),
            self.route("<int:pk>/in/<str:lang>/<slug:action>/", self.confirm_view, "confirm"),
            self.route("<int:pk>/hold/", self.hold_view, "hold"),
            self.route("<int:pk>/withdraw/", self.withdraw_view, "withdraw"),
            *super().get_urls(),
        ]

    def public_path(self, record: Record, lang: str = "") -> str:
        return record.path(lang or record.original)

    def page_link(self, text: Translation) -> str:
        path = self.public_path(text.record, text.lang)
        link = (path, _("View on site")) if text.is_reachable else (preview_path(path), _("View as a page"))
        return format_html('<a href="{}">{}</a>', *link)

    def _may_write(self, request: HttpRequest) -> None:
        if not (self.has_change_permission(request) or self.has_add_permission(request)):
            raise PermissionDenied

    def preview_view(self, request: HttpRequest) -> HttpResponse:
        self._may_write(request)
        try:
            return JsonResponse({"html": render(TextForm.base_fields["body"].clean(request.POST.get("text")))})
        except ValidationError as error:
            return JsonResponse({"error": " ".join(error.messages)}, status=400)

    def image_view(self, request: HttpRequest) -> HttpResponse:
        self._may_write(request)
        if not (upload := request.FILES.get("image")):
            return JsonResponse({"error": _("Choose an image.")}, status=400)
        try:
            store = store_pdf if (upload.name or "").lower().endswith(".pdf") else store_image
            return JsonResponse({"url": default_storage.url(store(upload))})
        except ValidationError as error:
            return JsonResponse({"error": " ".join(error.messages)}, status=400)

    def _record(self, request: HttpRequest, pk: int, lang: str = "") -> Record:
        if not self.has_change_permission(request):
            raise PermissionDenied
        if lang and lang not in languages():
            raise Http404
        if request.method == "POST":
            lock_for_edit()
        record: Record = get_object_or_404(self.get_queryset(request), pk=pk)
        return record

    @method_decorator(saves_once)
    def translate_view(self, request: HttpRequest, pk: int, lang: str) -> HttpResponse:
        record = self._record(request, pk, lang)
        if lang == record.original:
            if OPENED in request.POST:
                raise Gone(_("This translation was made the original after you opened it."))
            return redirect(admin_url(record.kind, "change", pk))
        form = TranslationForm(record, lang, request.POST if request.method == "POST" else None)
        name = languages()[lang].name
        if form.is_valid():
            history.remember_first_state(pk)
            form.save()
            sign_save(request, form)
            self.note(request, record, _("Saved the translation: %s.") % name)
            return redirect(request.path)
        original = form.original
        context = {
            "opts": self.opts,
            "record": record,
            "form": form,
            "lang": lang,
            "page_link": form.text.pk and self.page_link(form.text),
            "source": languages()[record.original],
            "rows": [(form[field], original and getattr(original, field)) for field in text_labels(record)],
            "states": language_states(record),
            "warnings": figure_warnings(form.text, original) if form.text.pk and original else [],
            "machine_draft": record.machine_drafts.needed().filter(lang=lang).first(),
            "may_draft": settings.CHAT_MODEL and original and (form.outdated or not form.text.pk),
        }
        return site.page(request, "records/translate.html", f"{record} · {name}", **context)

    @transaction.atomic
    def confirm_view(self, request: HttpRequest, pk: int, lang: str, action: str) -> HttpResponse:
        record, name = self._record(request, pk, lang), languages()[lang].name
        text = text_in(record, lang)
        questions = {
            "delete": _("Delete this translation? You can restore it from the history."),
            "promote": _("Make this the original? The other languages will be compared with it from now on."),
        }
        if not text or lang == record.original or action not in questions:
            raise Http404
        if request.method != "POST":
            context = {"opts": self.opts, "record": record, "back": admin_url(record.kind, "translate", pk, lang)}
            return site.page(request, "confirm.html", f"{record} · {name}", question=questions[action], **context)
        history.remember_first_state(pk)
        if action == "delete":
            history.discard_text(text)
            self.note(request, record, _("Deleted the translation: %s.") % name)
        else:
            make_original(record, text)
            self.note(request, record, _("The original is now: %s.") % name)
        return redirect(admin_url(record.kind, "change", pk))

    @transaction.atomic
    def _hold_back(
        self,
        request: HttpRequest,
        pk: int,
        find: Callable[[Translation], list[Translation]],
        hold: Callable[[Translation, list[Translation]], None],
        question: str,
        if_none: str,
    ) -> HttpResponse:
        """Asks, and then holds back the translations that `find` gives for the original."""
        record = self._record(request, pk)
        original, back = text_in(record, record.original), admin_url(record.kind, "change", pk)
        if not (original and (texts := find(original))):
            messages.info(request, if_none)
            return redirect(back)
        names = names_of_languages(texts)
        if request.method != "POST":
            context = {"opts": self.opts, "record": record, "back": back}
            return site.page(request, "confirm.html", record, question=question % names, **context)
        history.remember_first_state(pk)
        hold(original, texts)
        self.note(request, record, _("Held back: %s.") % names)
        return redirect(back)

    def hold_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        question = _("Give the original’s status to: %s? They will follow it from now on.")
        if_none = _("No translation is ahead of the original.")
        return self._hold_back(request, pk, following.ahead_of, following.follow, question, if_none)

    def withdraw_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        question = _("Make drafts of these translations: %s? Their readers get the original meanwhile.")
        if_none = _("No public translation is behind the original.")
        return self._hold_back(
            request, pk, following.behind, lambda _original, texts: following.withdraw(texts), question, if_none
        )

    def note(self, request: HttpRequest, record: Record, what: str) -> None:
        self.log_change(request, record, what)
        history.remember(record.pk, request.user, what)
        messages.success(request, what)
