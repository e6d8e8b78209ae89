from math import ceil

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone, translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from config.web.visitor_key import visitor_key
from records.contact import delivery
from records.contact.forms import ContactForm
from records.contact.models import Message
from records.languages import language
from records.pages.layout import PublicSite, render_page
from records.text.dates import format_wait


def _form_page(request: HttpRequest, lang: str, form: ContactForm, status: int) -> HttpResponse:
    context = {"form": form, "sent": "sent" in request.GET}
    return render_page(request, PublicSite.load(lang), "site/contact.html", context, status=status)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def contact(request: HttpRequest, lang: str) -> HttpResponse:
    if request.method != "POST":
        return _form_page(request, lang, ContactForm(lang), 200)
    form = ContactForm(lang, request.POST)
    with translation.override(language(lang).django):  # for Django's own error messages
        valid = form.is_valid()
    if not valid:
        return _form_page(request, lang, form, 400)
    fields = {name: form.cleaned_data[name] for name in ("name", "email", "text")}
    if until := delivery.receive(Message(lang=lang, suspect=form.suspect, visitor=visitor_key(request), **fields)):
        seconds = ceil((until - timezone.now()).total_seconds())
        form.add_error(None, form.words["limited"].format(when=format_wait(seconds, lang)))
        response = _form_page(request, lang, form, 429)
        response["Retry-After"] = seconds
        return response
    return redirect(f"/{lang}/contact/?sent")
