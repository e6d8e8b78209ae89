"""What surrounds every page: the owner's name, the menus, and the links that search engines read."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode, urljoin

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.utils.encoding import escape_uri_path
from django.views.decorators.cache import cache_control

from records.languages import FALLBACK, language, languages
from records.models import CV_KINDS, FOLDERS, QUESTIONS, Kind, Translation, TranslationQuerySet
from records.pages.interface_text import wording
from records.pages.previews import previewing, shown_texts

# For a page that a form posts to. It is asked for anew at each visit, but the browser may keep it: Back to a posted
# page that it was told not to store ends in an error.
kept_for_back = cache_control(private=True, max_age=0)


def readable(lang: str, *kinds: str) -> TranslationQuerySet:
    return shown_texts().filter(record__kind__in=kinds).for_reader(lang).defer("extra").newest_first()


def absolute(request: HttpRequest, path: str) -> str:
    return urljoin(settings.SITE_URL or request.build_absolute_uri("/"), path)


@dataclass(frozen=True)
class PublicSite:
    """The public site, as a reader of one language finds it."""

    lang: str
    profile: Translation | None = None
    published: Collection[tuple[str, str]] = ()  # each (kind, language) that has a public text

    @classmethod
    def load(cls, lang: str) -> "PublicSite":
        published = Translation.objects.public().values_list("record__kind", "lang").distinct()
        return cls(lang, readable(lang, Kind.PROFILE).first(), set(published))

    @property
    def name(self) -> str:
        return (self.profile and self.profile.title) or wording(self.lang)["site"]["portfolio"]

    @property
    def original(self) -> str:
        """The owner's own language."""
        return self.profile.record.original if self.profile else next(iter(self.written_in(*Kind)), FALLBACK)

    @property
    def demo(self) -> bool:
        return bool(self.profile and self.profile.record.demo)

    def written_in(self, *kinds: str) -> list[str]:
        return [code for code in languages() if any((kind, code) in self.published for kind in kinds)]

    def sections(self) -> dict[str, list[str]]:
        """Each page that is not a document, by its path under `/<lang>/`, with the languages that it has text in."""
        everything = self.written_in(*Kind) or [FALLBACK]
        found = {
            "": everything,
            **{f"{folder}/": self.written_in(kind) for kind, folder in FOLDERS.items()},
            "cv/": self.written_in(*CV_KINDS),
            f"{QUESTIONS}/": self.written_in(Kind.ANSWER),
            "contact/": everything,
        }
        return {path: written for path, written in found.items() if written}

    def menu(self) -> list[tuple[str, str]]:
        words = wording(self.lang)["site"]
        labels = {f"{folder}/": language(self.lang).phrase("records", kind) for kind, folder in FOLDERS.items()}
        labels |= {"cv/": words["cv"], "contact/": words["contact"]}
        labels[f"{QUESTIONS}/"] = language(self.lang).phrase("records", Kind.ANSWER)
        return [(f"/{self.lang}/{path}", labels[path]) for path in self.sections() if path]


def _kept_query(request: HttpRequest, names: Iterable[str]) -> str:
    query = urlencode({name: request.GET[name] for name in names if request.GET.get(name)})
    return query and f"?{query}"


def _addresses(request: HttpRequest, site: PublicSite, written: list[str], below: str) -> dict[str, Any]:
    """A page that only stands in for a missing translation points search engines to the text that it shows."""
    if not written:
        return {}
    default = next((code for code in (site.original, FALLBACK) if code in written), written[0])
    urls = {code: absolute(request, f"/{code}/{below}") for code in written}
    return {"canonical": urls.get(site.lang, urls[default]), "alternates": urls | {"x-default": urls[default]}}


def render_page(
    request: HttpRequest,
    site: PublicSite,
    template: str,
    context: dict[str, Any],
    *,
    written: list[str] | None = None,
    status: int = 200,
) -> HttpResponse:
    """`written` lists the languages that the page has text in. With none, search engines are asked to skip it."""
    first, _, rest = escape_uri_path(request.path).lstrip("/").partition("/")
    below = rest if first in languages() else ""
    if written is None:
        written = site.sections().get(below, []) if status == 200 and "tag" not in request.GET else []
    reader = language(site.lang)
    frame = {
        "site": site,
        "lang": site.lang,
        "reader": reader,
        "previewing": previewing.get(),
        "t": wording(site.lang),
        # Tags are translated too, so a tag does not follow the reader into another language.
        "switches": [
            (other, f"/{other.code}/{below}{_kept_query(request, ['q'] if 'tag' in request.GET else ['q', 'page'])}")
            for other in languages().values()
        ],
        **_addresses(request, site, written, below + _kept_query(request, ["page"] if "page" in context else [])),
    }
    with translation.override(reader.django):
        response = render(request, template, frame | context, status=status)
    response["Content-Language"] = site.lang
    return response
