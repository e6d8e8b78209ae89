from math import ceil

from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone, translation
from django.views.decorators.http import require_http_methods

from config.web.visitor_key import visitor_key
from records.contact import delivery
from records.contact.forms import TYPED, ContactForm
from records.contact.models import Message
from records.languages import language
from records.pages.layout import PublicSite, kept_for_back, render_page
from records.text.dates import format_wait


def _checked(request: HttpRequest, lang: str) -> ContactForm:
    form = ContactForm(lang, request.POST, request.POST.get("turn", ""))
    with translation.override(language(lang).django):  # for Django's own error messages
        form.full_clean()
    return form


def _form_page(request: HttpRequest, lang: str, form: ContactForm, status: int) -> HttpResponse:
    # The browser scrolls to what has the focus, and on a phone the form starts below the first screen.
    if form.errors and not form.non_field_errors():
        form.fields[next(iter(form.errors))].widget.attrs["autofocus"] = True
    context = {"form": form, "sent": "sent" in request.GET}
    return render_page(request, PublicSite.load(lang), "site/contact.html", context, status=status)


@kept_for_back
def returned_unsent(request: HttpRequest, lang: str) -> HttpResponse:
    """The form as it was filled in, with a new CSRF cookie."""
    form = _checked(request, lang)
    form.errors.pop(NON_FIELD_ERRORS, None)
    form.add_error(None, form.words["cookie"])
    return _form_page(request, lang, form, 403)


@kept_for_back
@require_http_methods(["GET", "HEAD", "POST"])
def contact(request: HttpRequest, lang: str) -> HttpResponse:
    if request.method != "POST":
        return _form_page(request, lang, ContactForm(lang, turn=request.GET.get("turn", "")), 200)
    form = _checked(request, lang)
    if form.errors:
        return _form_page(request, lang, form, 400)
    fields = {name: form.cleaned_data[name] for name in TYPED} | {"conversation": form.conversation}
    if until := delivery.receive(Message(lang=lang, suspect=form.suspect, visitor=visitor_key(request), **fields)):
        seconds = ceil((until - timezone.now()).total_seconds())
        form.add_error(None, form.words["limited"].format(when=format_wait(seconds, lang)))
        response = _form_page(request, lang, form, 429)
        response["Retry-After"] = seconds
        return response
    return redirect(f"/{lang}/contact/?sent")
