"""The page where one translation's draft is asked for, corrected, and confirmed or discarded."""

from copy import copy
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from assistant.admin.draft_checks import findings
from assistant.writing.translating import drafting
from assistant.writing.translating.assembly import words_of
from config.admin_site.merging import OPENED, Gone
from config.admin_site.saving import saves_once, sign_save
from config.admin_site.site import Tool, site
from records import history
from records.admin.fields_by_kind import text_labels
from records.admin.forms import TranslationForm
from records.admin.record_admin import RecordAdmin
from records.admin.states import admin_url, language_states, text_in
from records.importable import fingerprint
from records.languages import languages
from records.machine_drafts import DraftState, MachineDraft
from records.models import Record, Translation
from records.revision import lock_for_edit

REFRESH_SECONDS = 3


def editable_kinds(request: HttpRequest) -> dict[str, RecordAdmin]:
    """With the part of the admin in which this user may change each."""
    parts = [part for part in site._registry.values() if isinstance(part, RecordAdmin)]
    return {kind: part for part in parts if part.has_change_permission(request) for kind in part.kinds}


class DraftForm(TranslationForm):
    """The translation's form, on a copy that holds the draft's words. Only confirming saves that copy."""

    def __init__(self, record: Record, draft: MachineDraft, data: Any = None) -> None:
        self.draft = draft
        super().__init__(record, draft.lang, data)
        self.fields.pop("matches", None)
        # Nobody may confirm words that the model wrote after they opened the page.
        self.subject = fingerprint([draft.pk, draft.source, draft.replaces, draft.withheld])

    def edit(self, text: Translation, record: Record) -> None:
        drafted = copy(text)
        vars(drafted).update(self.draft.words)
        super().edit(drafted, record)
        self.fields["title"].required = bool(drafted.title)

    def why_gone(self) -> str:
        return _("The draft was confirmed, discarded or made again after you opened it.")

    def clean(self) -> dict[str, Any]:
        """A field that nobody touched is not validated as a rule, but these words have never been."""
        data = super().clean()
        for name in self.draft.words.keys() & data.keys() - {*self.changed_data}:
            try:
                self.fields[name].run_validators(data[name])
            except ValidationError as error:
                self.add_error(name, error)
        return data

    def keep_corrections(self) -> None:
        self.draft.words = words_of(self.fill_text())
        self.draft.save(update_fields=["words"])

    def confirm(self) -> None:
        self.text.original_digest = self.cleaned_data["compared"] = Translation(**self.draft.source).digest()
        self.outdated = False
        self.save()
        self.draft.delete()


def _obstacle(record: Record) -> str:
    if not settings.CHAT_MODEL:
        return _("Drafting needs a chat model, and this site has none.")
    if drafting.is_kept_from_model(record):
        return _("This is kept from the chat model, so it cannot be drafted.")
    return ""


def _ask(request: HttpRequest, original: Translation, lang: str) -> None:
    unpublished, agreed = not drafting.is_public(original), "send_unpublished" in request.POST
    if obstacle := _obstacle(original.record):
        messages.error(request, obstacle)
    elif unpublished and not agreed:
        messages.error(request, _("This text is not public. Tick the box if it may be sent to the chat model."))
    else:
        drafting.ask_for([(original.record, lang)], unpublished)


def _save(request: HttpRequest, record: Record, form: DraftForm, may_confirm: bool) -> HttpResponse:
    sign_save(request, form)
    if not ("confirm" in request.POST and may_confirm):
        form.keep_corrections()
        level = messages.WARNING if "confirm" in request.POST else messages.SUCCESS
        messages.add_message(request, level, _("Your corrections are saved. The draft is not confirmed yet."))
        return redirect(request.path)
    history.remember_first_state(record.pk)
    form.confirm()
    what = _("Confirmed a machine-written translation: %s.") % languages()[form.text.lang].name
    editable_kinds(request)[record.kind].note(request, record, what)
    return redirect(admin_url(record.kind, "translate", record.pk, form.text.lang))


def _rows(form: DraftForm, record: Record, original: Translation) -> list[tuple[Any, ...]]:
    """A draft is shown beside the original that it renders, even if that has changed since."""
    source = Translation(lang=original.lang, **form.draft.source)
    found = list(findings(source, form.text, form.draft.withheld))
    fields = text_labels(record)
    return [(form[name], getattr(source, name), [one for one in found if one.field == name]) for name in fields]


@saves_once
def review(request: HttpRequest, pk: int, lang: str) -> HttpResponse:
    if request.method == "POST":
        lock_for_edit()
    record = get_object_or_404(Record.objects.prefetch_related("translations"), pk=pk)
    if not (part := editable_kinds(request).get(record.kind)):
        raise PermissionDenied
    if lang not in languages() or not (original := text_in(record, record.original)):
        raise Http404
    drafts, text = record.machine_drafts.needed().filter(lang=lang), text_in(record, lang)
    draft = (drafts.select_for_update() if request.method == "POST" else drafts).first()
    translation_page = admin_url(record.kind, "translate", pk, lang)
    sent = request.POST if OPENED in request.POST else None
    if sent and not (draft and draft.words):
        raise Gone(_("The draft was confirmed, discarded or made again after you opened it."))
    if text and not text.superseded:
        messages.info(request, _("This translation is up to date, so there is nothing to draft."))
        return redirect(translation_page)
    title = f"{record} · {languages()[lang].name}"
    if "discard" in request.GET:
        if request.method != "POST":
            return site.page(request, "confirm.html", title, question=_("Discard the draft"), back=request.path)
        drafts.delete()
        messages.success(request, _("The draft is discarded."))
        return redirect(translation_page)
    if "ask" in request.POST:
        _ask(request, original, lang)
        return redirect(request.path)
    up_to_date = bool(draft and drafting.is_up_to_date(draft, original, text))
    is_waiting = bool(draft and draft.state == DraftState.WAITING)
    form = DraftForm(record, draft, sent) if draft and draft.words and (sent or not is_waiting) else None
    if form and form.is_valid():
        return _save(request, record, form, up_to_date)
    context = {
        "opts": part.opts,
        "record": record,
        "lang": lang,
        "states": language_states(record),
        "source": languages()[record.original],
        "draft": draft,
        "form": form,
        "rows": form and _rows(form, record, original),
        "up_to_date": up_to_date,
        "is_waiting": is_waiting,
        "obstacle": _obstacle(record),
        "unpublished": not drafting.is_public(original),
        "replaces": text,
        "starts_over": text and not history.translated_from(text),
    }
    page = site.page(request, "assistant/draft.html", title, **context)
    if is_waiting and not form:
        page["Refresh"] = REFRESH_SECONDS
    return page


site.tools.append(Tool("records", "draft", "", [], review, "records/drafts/<int:pk>/<str:lang>/", listed=False))
