"""What the crawl needs to know of a page: where it leads, what it needs, and whether it is a page at all."""

import hashlib
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

import regex
from rapidfuzz.fuzz import ratio

from records.transfer.built.build_pages import forbids, parsed_page
from records.transfer.built.html_page import image_source, word_count, words_of
from records.transfer.career.cv_words import names_a_cv
from records.transfer.live.copies import Reply, body_of
from records.transfer.live.web_addresses import resolved

LIKE_THE_ERROR = 95  # of 100. An error page may hold a time or a request's number.
MOST_ERROR_WORDS, MOST_SHELL_WORDS = 40, 2
COMPARED = 5000  # characters
_NOT_FOUND = regex.compile(r"(?:^|[-|·–—:] )(?:error )?(?:404|(?:404\W++)?(?:page )?not found)\W*?(?:$| ?[-|·–—:(])")


@dataclass(frozen=True)
class Glance:
    links: list[str]
    forwards_to: str
    canonical: str
    stylesheets: list[str]
    images: list[str]
    cvs: list[str]  # links that may lead to a CV
    noindex: bool
    is_shell: bool  # it has no text until a script has run
    says_not_found: bool
    digest: str  # of all that it shows
    title: str  # this and `text` are without the page's own path, which an error page may repeat
    text: str

    def is_like(self, other: "Glance") -> bool:
        return self.title == other.title and ratio(self.text, other.text) >= LIKE_THE_ERROR


def glance_at(reply: Reply) -> Glance:
    page = parsed_page("", address := reply.address, body_of(reply))
    soup, noindex = page.soup, reply.noindex or forbids(page, "noindex")
    followed = ":is(a, area):not([rel~=nofollow]), link[rel~=alternate][hreflang], link[rel~=next]"
    links = page.links(f":is({followed})") + [page.resolved(frame["src"]) for frame in soup.select("frame[src]")]
    links = [] if forbids(page, "nofollow") else links
    # A stylesheet for print hides what a reader sees, unless a script turns it into one for the screen.
    stylesheets = page.links("link:is([rel~=stylesheet i], [as=style]):not([media=print]:not([onload]))")
    stylesheets += css_imports("\n".join(style.get_text() for style in soup.find_all("style")), page.resolved(""))
    canonical, scripted = page.links("link[rel~=canonical]"), soup.select_one("script:not([type*=json])")
    title = words_of(soup.title) if soup.title else ""
    page.drop_unseen(())
    cvs = []
    for tag in soup.select("a[href], iframe[src], embed[src], object[data]"):
        link = page.resolved(tag.get("href") or tag.get("src") or tag.get("data"))
        names = [words_of(tag), tag.get("title"), tag.get("aria-label"), unquote(link).rpartition("/")[2]]
        cvs += [link] * any(names_a_cv(str(name)) for name in names if name)
    pictures = [image_source(image) for image in soup.find_all("img")]
    shown = [page.tag, title, words_of(soup), str(noindex), page.meta("refresh"), *pictures]
    main = page.cut_to_content()
    words, heads = word_count(main), [title, *map(words_of, main.find_all("h1", limit=1))]
    path = urlsplit(address).path.strip("/")
    echoes = regex.compile(r"\L<paths>", paths=[path, unquote(path)] if path else ["\0"])
    return Glance(
        links=links,
        forwards_to=page.forwards_to,
        canonical="".join(canonical[:1]),
        stylesheets=stylesheets,
        images=[page.resolved(source) for source in map(image_source, main.find_all("img")) if source],
        cvs=cvs,
        noindex=noindex,
        is_shell=bool(scripted) and words <= MOST_SHELL_WORDS and not main.find(["img", "a", "iframe", "video"]),
        says_not_found=words <= MOST_ERROR_WORDS and any(_NOT_FOUND.search(head.lower()) for head in heads),
        digest=hashlib.sha256("\n".join(shown).encode(errors="replace")).hexdigest(),
        title=regex.sub(r"\W++", " ", echoes.sub("", title)).strip(),
        text=regex.sub(r"\W++", " ", echoes.sub("", words_of(main)[:COMPARED])).strip(),
    )


def css_imports(css: str, address: str) -> list[str]:
    found = regex.findall(r"""@import\s*+(?:url\(\s*+)?["']?([^"'()\s;]++)([^;]{0,100})""", css)
    return [resolved(link, address) for link, media in found if "print" not in media]
