"""One HTML file: what its head says of it, and the element that holds its content."""

import json
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any
from urllib.parse import unquote, urljoin

import regex
from bs4 import BeautifulSoup, Tag
from bs4.element import PreformattedString

from records.presentation.addresses import old_address
from records.text.html_layout import BLOCKS, address_of
from records.text.unseen import hiding_selectors, is_hidden, is_unseen
from records.transfer import field_parsers
from records.transfer.built.linked_data import OTHERS_WORDS, is_a, own_things
from records.transfer.generated.project import listed
from records.transfer.report import Invalid

IGNORED = "[data-pagefind-ignore], [data-vouchfolio-ignore]"
_NO_PROSE = f"{IGNORED}, svg, form, button, select, dialog, [aria-hidden=true]"
_AROUND = (
    "nav, footer, [role=navigation], [role=banner], [role=contentinfo], [role=search], [role=complementary], "
    "[itemtype$=BreadcrumbList], .lnt, .lineno, .ln, .rouge-gutter"
)
# What themes call the furniture around a text, as a whole class or id or as a part of one.
_FURNITURE = regex.compile(
    r"(?<=^|[-_])(nav|navbar|navigation|menu|masthead|sidebar|footer|breadcrumbs?|pagination|paginav|pager|toc"
    r"|tableofcontents|comments|disqus|share|sharing|related|skip|cookies?|newsletter|meta|byline|tags|taxonomy"
    r"|headerlink|anchor|permalink|backref|reversefootnote|backlink)(?=$|[-_])",
    regex.I,
)
# These say only where a thing stands, and a hand-written page may keep its text there.
_PLACES = {"header", "aside", "sidebar", "masthead"}
_OF_A_POST = regex.compile(r"post|entry|article|blog|page", regex.I)
SENTENCE = 10  # words. Fewer may be a label or a motto.
_MAIN = ("[data-pagefind-body]", "main, [role=main]", "#main, #main-content, #content", "article")
_POSTS = {"BlogPosting", "Article", "NewsArticle", "TechArticle", "ScholarlyArticle"}
_SCRIPTED_PAGE = regex.compile(r"(.*//(?:gist\.github\.com|asciinema\.org/a)/[^?#]+)\.js\b")
_WORD = regex.compile(r"\p{Han}|[\w\u200c]++")
_SEPARATOR = regex.compile(r"\s++[-|·•–—:»]{1,2}\s++")
HEADINGS = [f"h{level}" for level in range(1, 7)]
_TRACKING = regex.compile(r"(?:utm_\w++|ref|[fg]b?clid|mc_[ce]id|replytocom|phpsessid|jsessionid)(?:=|$)", regex.I)


def own_query(address: str) -> str:
    """Without what only tells where a visitor came from."""
    parts = address.partition("#")[0].partition("?")[2].split("&")
    return "&".join(part for part in parts if part and not _TRACKING.match(part))


def page_key(address: str) -> str:
    """The same for each spelling of a page's address. On a live site, a query may be all that tells two pages apart."""
    return old_address(address) + (f"?{unquote(query)}" if (query := own_query(address)) else "")


def image_source(image: Tag) -> str:
    """Where a script loads the picture late, `src` is only a stand-in."""
    given = (str(image.get(name) or "").strip() for name in ("data-src", "data-lazy-src", "src"))
    sources = [*given, *str(image.get("srcset") or "").split()[:1]]
    return next((source.rstrip(",") for source in sources if source and not source.startswith("data:")), "")


def words_of(element: Tag) -> str:
    return unicodedata.normalize("NFC", " ".join(element.get_text().split()))


def word_count(element: Tag) -> int:
    return len(_WORD.findall(element.get_text(" ")))


def prose_in(element: Tag) -> Iterator[str]:
    """Its texts that are as long as a sentence. A link's words only name another page, unless the link is a card."""
    for text in element.strings:
        if len(_WORD.findall(text)) >= SENTENCE and not ((link := text.find_parent("a")) and not link.find(BLOCKS)):
            yield " ".join(text.split())


def _names_of(tag: Tag) -> list[str]:
    names = [*tag.get_attribute_list("class"), None if tag.name in (*HEADINGS, "section") else tag.get("id")]
    return [str(name) for name in names if name]


def _furniture_words(tag: Tag) -> set[str]:
    return {word.lower() for name in _names_of(tag) for word in _FURNITURE.findall(name)}


def _has_own_prose(element: Tag, repeated: Collection[str]) -> bool:
    return any(text not in repeated for text in prose_in(element))


def _is_content(tag: Tag, repeated: Collection[str], dated: bool) -> bool:
    """Whether an element that is named like furniture is a part of the page's own text after all."""
    words, classes = _furniture_words(tag), " ".join(filter(None, tag.get_attribute_list("class")))
    if words <= _PLACES:
        return _has_own_prose(tag, repeated)
    # The "project-meta" of a card holds its title, and the "job-tags" of a job its tools.
    of_an_item = not (dated or _OF_A_POST.search(classes) or tag.select_one("a[href*='/tag'], a[rel~=tag]"))
    return words <= {"meta", "tags"} and bool(classes) and of_an_item


def _is_of_a_guest(meta: Tag) -> bool:
    """Microdata may give the author and the date of a review or a comment."""
    around = (parent.get(key) for parent in meta.parents for key in ("itemtype", "itemprop"))
    return bool(meta.get("itemprop")) and any(name and OTHERS_WORDS.search(str(name)) for name in around)


@dataclass(eq=False)
class HtmlPage:
    file: str
    address: str
    soup: BeautifulSoup
    has_folded_text: bool = False  # hidden prose, which a script of the page may show

    def meta(self, *names: str) -> str:
        return next((self._meta[name][0] for name in names if name in self._meta), "")

    def metas(self, name: str) -> list[str]:
        return self._meta.get(name, [])

    @cached_property
    def _meta(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for tag in self.soup.find_all("meta", content=True):
            name = next((tag[key] for key in ("name", "property", "itemprop", "http-equiv") if tag.get(key)), "")
            if (content := " ".join(str(tag["content"]).split())) and not _is_of_a_guest(tag):
                found.setdefault(str(name).lower(), []).append(content)
        return found

    @cached_property
    def things(self) -> list[dict[str, Any]]:
        """Its JSON-LD."""
        found: list[Any] = []
        for script in self.soup.find_all("script", type="application/ld+json"):
            with suppress(ValueError, RecursionError):
                found += listed(json.loads(script.get_text(), strict=False))
        with suppress(RecursionError):
            return own_things(found)
        return []

    @cached_property
    def _base(self) -> str:
        return next((str(tag["href"]).strip() for tag in self.soup.find_all("base", href=True, limit=1)), "")

    def resolved(self, link: Any) -> str:
        try:
            return urljoin(urljoin(self.address, self._base), str(link).strip())
        except ValueError:
            return ""

    def links(self, selector: str) -> list[str]:
        return [self.resolved(tag["href"]) for tag in self.soup.select(f"{selector}[href]")]

    @property
    def title_parts(self) -> list[str]:
        """Such as the page's name and the site's."""
        return _SEPARATOR.split(words_of(self.soup.title)) if self.soup.title else []

    @property
    def tag(self) -> str:
        return str((self.soup.html and self.soup.html.get("lang")) or self.meta("og:locale", "content-language"))

    @property
    def forwards_to(self) -> str:
        found = regex.search(r"""url\s*+=\s*+["']?([^"']*+)""", self.meta("refresh"), regex.I)
        return self.resolved(found[1]) if found else ""

    @property
    def is_post(self) -> bool:
        return bool(self.meta("article:published_time")) or any(is_a(thing, *_POSTS) for thing in self.things)

    @cached_property
    def date(self) -> str:
        """Of its publication. A date elsewhere on the page may be another post's."""
        given: list[Any] = [
            self.meta("article:published_time", "citation_publication_date", "datepublished", "date", "dc.date")
        ]
        given += [thing.get("datePublished") for thing in self.things if is_a(thing, *_POSTS)]
        times = self.soup.select("time[datetime]")
        own = [time for time in times if time.find_parent(["article", "header"]) and not time.find_parent("li")]
        given += [time["datetime"] for time in own[:1] if len(self.soup.find_all("article")) <= 1]
        given += ["-".join(parts) for parts in regex.findall(r"/((?:19|20)\d\d)[/-](\d\d)[/-](\d\d)\b", self.address)]
        for written in given:
            with suppress(Invalid):
                if day := field_parsers.date(written):
                    return day
        return ""

    def drop_unseen(self, selectors: Collection[str]) -> None:
        """Leaves what a reader can see. `selectors` are those that the site's stylesheets hide."""
        soup = self.soup
        self.things, self._meta, self._base  # noqa: B018 read while they are there
        selectors = {*selectors, *hiding_selectors("\n".join(style.get_text() for style in soup.find_all("style")))}
        scripted = bool(soup.select_one("script:not([type*=json]), [onclick], [onmouseover]"))
        for script in soup.select('script[type^="math/tex"]'):
            script.replace_with(f"$${script.get_text()}$$")
        for holder in soup.select("object, script[src]"):  # each goes below, but what it embeds is seen
            source = address_of(holder)
            address = source if holder.name == "object" else "".join(_SCRIPTED_PAGE.findall(source))
            if (address or holder.name == "object" or "embed" in source) and not is_hidden(holder.attrs, selectors):
                title = str(holder.get("title") or ("" if address else source))
                holder.insert_before(soup.new_tag("embed", src=address, title=title))
        for formula in soup.find_all("math"):
            if tex := formula.find("annotation"):
                formula.replace_with(f"${tex.get_text().strip()}$")
        for comment in soup.find_all(string=lambda text: isinstance(text, PreformattedString)):
            comment.extract()
        for element in (soup.body or soup).find_all(lambda tag: is_unseen(tag.name, tag.attrs, selectors)):
            if element.name != "nav" and not element.find("main"):  # a script shows a folded menu, or the whole page
                self.has_folded_text |= scripted and element.name in BLOCKS and any(prose_in(element))
                element.extract()

    def cut_to_content(self, repeated: Collection[str] = ()) -> Tag:
        """Takes the furniture out of the page, so whatever else is wanted of it is read first.

        `repeated` is the prose that stands on several pages of the site.
        """
        soup, body = self.soup, self.soup.body or self.soup
        for element in soup.select(_NO_PROSE):
            element.extract()
        in_menu = set(map(old_address, self.links("nav a")))
        marked = body.select(_MAIN[0])
        main = next((found[0] for selector in _MAIN[1:] if len(found := body.select(selector)) == 1), body)
        if marked:
            main = soup.new_tag("div")
            main.extend([element for element in marked if not element.find_parent(attrs={"data-pagefind-body": True})])
        dated = self.is_post or bool(self.date)
        self._drop_furniture(main, repeated, dated)
        if not (marked or dated or main is body):  # what stands around a post may be its readers' words
            self._take_in_neighbours(main, body, repeated)
        for link in main.select("a[href]:not([href^='#'])"):  # a button that repeats the menu
            alone = link.parent and link.parent.name == "div" and words_of(link.parent) == words_of(link)
            if alone and not link.find_parent("article") and old_address(self.resolved(link["href"])) in in_menu:
                link.extract()
        return main

    def _drop_furniture(self, main: Tag, repeated: Collection[str], dated: bool) -> None:
        size = len(words_of(main))
        named = main.find_all(lambda tag: self._is_furniture(tag, main, size))
        for element in [*main.select(_AROUND), *(tag for tag in named if not _is_content(tag, repeated, dated))]:
            # A table of contents takes its heading with it. Those of the text itself have ids, for it to link to.
            above = element.find_previous_sibling()
            if above and above.name in HEADINGS[1:] and not above.get("id") and element.select_one('a[href^="#"]'):
                above.extract()
            element.extract()

    def _take_in_neighbours(self, main: Tag, body: Tag, repeated: Collection[str]) -> None:
        """Such as an introduction above <main>, or the sections beside a page's only <article>."""
        for inner in [main, *takewhile(lambda parent: parent is not body, main.parents)]:
            before, after = inner.find_previous_siblings(), inner.find_next_siblings()
            for index, other in enumerate([*before, *after]):
                if _furniture_words(other) <= _PLACES and _has_own_prose(other, repeated):
                    self._drop_furniture(holder := other.wrap(self.soup.new_tag("div")), repeated, dated=False)
                    if _has_own_prose(holder, repeated):
                        main.insert(0 if index < len(before) else len(main), holder)

    @staticmethod
    def _is_furniture(tag: Tag, main: Tag, size: int) -> bool:
        if tag.name in ("header", "aside"):  # within an article, these hold its title and its asides
            return not (
                tag.find_parent("article")
                or main.name == "article"
                or (tag.name == "header" and main.name != "body" and tag.find("h1"))
            )
        if not _furniture_words(tag) or tag.name in HEADINGS or tag.find_parent("pre"):
            return False
        # A wrapper such as "with-sidebar" holds the text itself, and a heading may be its own permalink.
        qualified = not any(map(_FURNITURE.fullmatch, _names_of(tag)))
        holds_text = tag.find(["h1", "article"]) or (qualified and len(words_of(tag)) > size * 0.6)
        heading = tag.find_parent(HEADINGS)
        return not (holds_text or (heading and words_of(heading) == words_of(tag)))
