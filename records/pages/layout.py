"""What surrounds every page: the owner's name, the menus, and the links that search engines read."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import urlencode, urljoin

from django.conf import settings
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.utils.encoding import escape_uri_path, iri_to_uri
from django.utils.text import capfirst
from django.views.decorators.cache import cache_control

from records.languages import FALLBACK, language, languages
from records.models import CV_KINDS, LISTS, QUESTIONS, Kind, Look, MenuItem, Record, Translation, TranslationQuerySet
from records.pages.interface_text import wording
from records.pages.previews import previewing, shown_texts
from records.pages.shared_parts import shared_part
from records.presentation.addresses import is_target
from records.presentation.left_out import left_out
from records.presentation.own_lists import LISTED_KINDS, OwnList, own_lists
from records.text.markdown_plain import visible

# For a page that a form posts to. It is asked for anew at each visit, but the browser may keep it: Back to a posted
# page that it was told not to store ends in an error.
kept_for_back = cache_control(private=True, max_age=0)


def readable(lang: str, *kinds: str) -> TranslationQuerySet:
    return shown_texts().filter(record__kind__in=kinds).for_reader(lang).defer("extra").newest_first()


def absolute(request: HttpRequest, path: str) -> str:
    return urljoin(settings.SITE_URL or request.build_absolute_uri("/"), path)


def _in_any(lists: Iterable[OwnList]) -> Q:
    return Q(record__in=[record for one in lists for record in one.records])


@dataclass(frozen=True)
class PublicSite:
    """The public site, as a reader of one language finds it."""

    lang: str
    profile: Translation | None = None
    published: Collection[tuple[str, str]] = ()  # each (kind, language) that has a public text
    pages: dict[str, Translation] = field(default_factory=dict)  # the free ones, by path, without their bodies
    look: Look = field(default_factory=Look)
    items: Collection[MenuItem] = ()
    elsewhere: bool = False  # the pages are those of a site that is published at another address
    lists: dict[str, OwnList] = field(default_factory=dict)  # by path
    in_sections: Collection[tuple[str, str]] = ()  # as `published`, without what stands in those lists

    @classmethod
    @shared_part
    def load(cls, lang: str) -> "PublicSite":
        lists = own_lists(Translation.objects.public())
        texts = Translation.objects.public().annotate(elsewhere=~Q(origin=""), apart=_in_any(lists.values()))
        rows = list(texts.values_list("record__kind", "lang", "elsewhere", "apart").distinct())
        free = readable(lang, Kind.PAGE).defer("body").order_by("record__position", "record_id")
        return cls(
            lang,
            readable(lang, Kind.PROFILE).first(),
            {row[:2] for row in rows},
            {f"{text.record.slug}/": text for text in free},
            Look.current(),
            list(MenuItem.objects.all()),
            any(row[2] for row in rows),
            lists,
            {row[:2] for row in rows if not row[3]},
        )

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

    @cached_property
    def has_cv(self) -> bool:
        """Whether the CV page would show more than the person: an entry, or a text of its own."""
        page = None if self.written_in(*CV_KINDS) else self.pages.get("cv/")
        return bool(visible(page.summary + page.body, blank="").strip() if page else self.written_in(*CV_KINDS))

    def listed(self, kind: str, path: str = "") -> TranslationQuerySet:
        """The documents of the list of its own at `path`, or else those left to the kind's section."""
        if path in self.lists:
            return readable(self.lang, *LISTED_KINDS).filter(_in_any([self.lists[path]]))
        return readable(self.lang, kind).exclude(_in_any(self.lists.values()))

    def list_of(self, record: Record) -> str:
        """The path of the list that a document stands in."""
        own = (path for path, one in self.lists.items() if record.pk in one.records)
        return next(own, f"{LISTS[record.kind]}/" if record.kind in LISTS else "")

    def sections(self) -> dict[str, list[str]]:
        """Each page that is not a document, by its path under `/<lang>/`, with the languages that it has text in."""
        everything = self.written_in(*Kind) or [FALLBACK]
        found = {
            "": everything,
            **{
                f"{folder}/": [code for code in languages() if (kind, code) in self.in_sections]
                for kind, folder in LISTS.items()
            },
            **{path: [code for code in languages() if code in one.languages] for path, one in self.lists.items()},
            "cv/": self.written_in(*CV_KINDS),
            f"{QUESTIONS}/": self.written_in(Kind.ANSWER),
            "contact/": everything,
        }
        # A free page with a section's address is its introduction, and is enough to show it.
        found |= {path: found[path] or [text.lang] for path, text in self.pages.items() if path in found}
        return {path: written for path, written in found.items() if written and (path != "cv/" or self.has_cv)}

    def destinations(self) -> dict[str, str]:
        """What the menu can lead to, by its path under `/<lang>/`, with its usual name."""
        words = wording(self.lang)["site"]
        labels = {f"{folder}/": language(self.lang).phrase("records", kind) for kind, folder in LISTS.items()}
        labels |= {path: self.list_name(path) for path in self.lists}
        labels |= {"cv/": words["cv"], "contact/": words["contact"]}
        labels[f"{QUESTIONS}/"] = language(self.lang).phrase("records", Kind.ANSWER)
        free = {path: text.heading for path, text in self.pages.items() if path not in labels and not text.origin}
        found = {path: labels[path] for path in self.sections() if path}
        return (
            {path: label for path, label in found.items() if path != "contact/"} | free | {"contact/": words["contact"]}
        )

    @cached_property
    def joining(self) -> list[str]:
        """The destinations that have no item, and stand in the menu by default."""
        chosen = {item.target for item in self.items}
        others = [target for target in self.destinations() if target not in chosen]
        gone = left_out(others)
        return [target for target in others if target not in gone]

    def section_name(self, kind: str) -> str:
        """The name that the owner gave it in the menu, or else its usual one."""
        named = (item.labels.get(self.lang) for item in self.items if item.target == f"{LISTS.get(kind)}/")
        return capfirst(next(named, None) or language(self.lang).phrase("records", kind))

    def list_name(self, path: str) -> str:
        """Of a section or a list of its own. The latter has no usual name, so any that the owner gave it will do."""
        if path not in self.lists:
            return self.section_name(next(kind for kind, folder in LISTS.items() if f"{folder}/" == path))
        labels: dict[str, str] = next((item.labels for item in self.items if item.target == path), {})
        titles = {page.lang: page.heading} if (page := self.pages.get(path)) else {}
        names = [labels.get(self.lang), titles.get(self.lang), labels.get(self.original), *titles.values()]
        return capfirst(next(filter(None, names), path[:-1].replace("-", " ")))

    def _is_empty_cv(self, target: str) -> bool:
        return not self.has_cv and target in ("cv/", *(f"/{code}/cv/" for code in languages()))

    def menu(self) -> list[tuple[str, str]]:
        """A name that the owner gave in one language leaves a section its usual name in the others."""
        usual, chosen = self.destinations(), {item.target: item for item in self.items}
        found: dict[str, str] = {}  # by address, since two items may lead to one
        for target in [*chosen, *self.joining]:
            item = chosen.get(target) or MenuItem(target=target)
            stand_in = item.labels.get(self.original) or next(iter(item.labels.values()), target)
            untranslated = (
                target in self.pages and self.pages[target].lang != self.lang and target not in self.sections()
            )
            label = item.labels.get(self.lang) or (not (untranslated and item.labels) and usual.get(target)) or stand_in
            if self._is_empty_cv(target):  # the PDF stands in, if there is one
                target = self.profile.record.file.url if self.profile and self.profile.record.file else ""
                label = item.labels.get(self.lang) or wording(self.lang)["site"]["cv"]
            if not item.hidden and (target in usual or is_target(target)):
                found.setdefault(iri_to_uri(f"/{self.lang}/{target}") if target in usual else target, label)
        return list(found.items())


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
    opening = None
    if written is None:
        written = site.sections().get(below, []) if status == 200 and "tag" not in request.GET else []
        opening = site.pages.get(below) if written and "page" not in request.GET else None
        written = [] if site.elsewhere else written
    reader = language(site.lang)
    frame = {
        "site": site,
        "opening": opening,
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
