"""The questions that the owner has answered in their own words."""

from django.http import HttpRequest, HttpResponse

from records.languages import language
from records.models import Kind
from records.pages.excerpts import shown
from records.pages.layout import PublicSite, readable, render_page
from records.pages.page_cache import public_page


@public_page()
def questions(request: HttpRequest, lang: str) -> HttpResponse:
    texts = list(readable(lang, Kind.ANSWER))
    written = sorted({text.lang for text in texts})
    answered = [
        {"@type": "Question", "name": text.title, "acceptedAnswer": {"@type": "Answer", "text": shown(text.summary)}}
        for text in texts
    ]
    context = {
        "title": language(lang).phrase("records", Kind.ANSWER),
        "texts": texts,
        "stand_ins": [] if written == [lang] else written,
        "structured": answered and {"@type": "FAQPage", "mainEntity": answered},
    }
    return render_page(request, PublicSite.load(lang), "site/questions.html", context)
