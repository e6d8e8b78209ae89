"""The publications, by year."""

from itertools import groupby

from django.http import HttpRequest, HttpResponse

from records.models import Kind
from records.pages.layout import PublicSite, readable, render_page
from records.pages.page_cache import public_page


@public_page()
def publications(request: HttpRequest, lang: str) -> HttpResponse:
    site = PublicSite.load(lang)
    texts = readable(lang, Kind.PUBLICATION).defer("body").order_by("-record__date", "record__position", "record_id")
    context = {
        "title": site.section_name(Kind.PUBLICATION),
        "years": [(year, list(group)) for year, group in groupby(texts, lambda text: text.record.date[:4])],
    }
    return render_page(request, site, "site/publications.html", context)
