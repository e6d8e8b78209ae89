"""The search page. It matches keywords only, so it costs nothing and needs no model."""

import regex
from django.http import HttpRequest, HttpResponse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from content.page_search import find_pages
from records.pages.layout import PublicSite, render_page
from records.pages.page_cache import public_page
from records.text.loose_words import GROUPED_NUMBER, fold, loose_words
from records.text.tokens import is_unspaced
from records.text.words import storable, terms

LONGEST_QUERY = 1000
_WORD = regex.compile(rf"({GROUPED_NUMBER}|\d++[.,٫]\d++|\p{{Han}}++|(?:(?!\p{{Han}})[\p{{L}}\p{{M}}\p{{N}}\u200c])++)")


def _marked(snippet: str, query: str, lang: str) -> SafeString:
    """The snippet, with the words that matched picked out."""
    wanted, loose = set(terms(query, lang)), loose_words(query, lang)

    def mark(run: str) -> str:
        folded = fold(run)
        found = [match.span() for word in loose for match in word.anywhere.finditer(folded)]
        if not (found or wanted.intersection(terms(run, lang))):
            return escape(run)
        if not (found and is_unspaced(run) and len(folded) == len(run)):
            return format_html("<mark>{}</mark>", run)
        # In a script without spaces, one run of letters holds many words.
        return regex.sub(r"\L<words>", r"<mark>\g<0></mark>", run, words=[run[start:end] for start, end in found])

    return mark_safe("".join(map(mark, _WORD.split(snippet))))


@public_page("q", "page")
def search(request: HttpRequest, lang: str) -> HttpResponse:
    query = storable(request.GET.get("q", "")).strip()
    too_long = len(query) > LONGEST_QUERY
    found = find_pages(query, lang, request.GET.get("page", 1)) if query and not too_long else None
    context = {
        "query": query,
        "limit": too_long and LONGEST_QUERY,
        "results": [(text, _marked(snippet, query, text.lang)) for text, snippet in found or []],
        "found": found,
    }
    return render_page(request, PublicSite.load(lang), "site/search.html", context, status=400 if too_long else 200)
