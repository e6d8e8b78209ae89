import re

from django.urls import URLPattern, URLResolver, include, path, register_converter
from django.urls.converters import StringConverter

from records.contact.views import contact
from records.cv_pdf.downloading import cv_pdf
from records.languages import languages
from records.models import LISTS, QUESTIONS
from records.pages import feeds, media, publications_page, questions_page, views
from records.pages.previews import with_preview


class LanguageConverter(StringConverter):
    regex = "|".join(map(re.escape, languages()))


register_converter(LanguageConverter, "lang")

_in_a_language = [
    path("", with_preview(views.home)),
    path("cv/", with_preview(views.cv)),
    path("cv.pdf", cv_pdf),
    path(f"{QUESTIONS}/", with_preview(questions_page.questions)),
    path("contact/", contact),
    path("feed.xml", feeds.feed),
    path("icon.svg", feeds.icon),
    path("publications/", with_preview(publications_page.publications)),
    *(path(f"{folder}/", views.listing, {"kind": kind}) for kind, folder in LISTS.items()),
    *(path(f"{folder}/<str:slug>/", with_preview(views.document), {"kind": kind}) for kind, folder in LISTS.items()),
    path("<str:slug>/", with_preview(views.page_or_list)),
]
urlpatterns: list[URLPattern | URLResolver] = [
    path("", views.choose_language),
    path("sitemap.xml", feeds.sitemap),
    path("robots.txt", feeds.robots),
    path("look.css", feeds.look),
    path("media/<path:path>", media.upload),
    path("<lang:lang>/", include(_in_a_language)),
]
