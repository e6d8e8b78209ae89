"""The owner of a built site, from its JSON-LD, meta tags and titles."""

from collections import Counter
from typing import Any
from urllib.parse import unquote, urlsplit

import regex

from records.text.words import normalise
from records.transfer.built.html_page import HtmlPage
from records.transfer.built.linked_data import is_a
from records.transfer.career import cv_words
from records.transfer.career.cv_name import INTRODUCTION
from records.transfer.career.headings import topic_of
from records.transfer.generated.person import looks_like_a_name, network_at
from records.transfer.generated.project import listed
from records.transfer.generated.samples import is_placeholder


def _text(value: Any) -> str:
    value = next(iter(listed(value)), "")
    return _text(value.get("name") or value.get("addressLocality")) if isinstance(value, dict) else str(value).strip()


def _names(page: HtmlPage) -> set[str]:
    people = (_text(thing) for thing in page.things if is_a(thing, "Person"))
    profile = " ".join(filter(None, [page.meta("profile:first_name"), page.meta("profile:last_name")]))
    return {name for name in [*people, profile, page.meta("author")] if name and not is_placeholder(name)}


def _names_in_titles(pages: list[HtmlPage]) -> list[str]:
    """A title may as well name a shop or a topic. It counts if the owner goes by it, in words or in an address."""
    parts = Counter(regex.split(r"['’]s\b|,", part)[0] for page in pages for part in dict.fromkeys(page.title_parts))
    names = [
        name
        for name, _count in parts.most_common()
        if looks_like_a_name(name) and not (topic_of(name) or cv_words.names_a_post(name) or is_placeholder(name))
    ]
    if not names:
        return []
    texts = (" ".join(page.soup.get_text(" ").split()) for page in pages if not page.is_post)
    said = {name for text in texts for name in regex.findall(rf"\b(?i:{INTRODUCTION})(\p{{Lu}}\p{{L}}++)", text)}
    links = pages[0].links("a")  # any other page may link to a friend
    own = [link.partition("@")[0] for link in links if link.startswith("mailto:")]
    own += [urlsplit(link).path for link in links if network_at(link)]
    addresses = [normalise(unquote(address)) for address in own]

    def goes_by(name: str) -> bool:
        first, *_middle, last = name.split()
        return first in said or any(normalise(first) in one and normalise(last) in one for one in addresses)

    return list(filter(goes_by, names))


def owner_basics(home: HtmlPage | None, pages: list[HtmlPage]) -> dict[str, Any]:
    """As in a JSON Resume. The owner is whom the home page names, or else most pages: a guest author is neither."""
    named = Counter(name for page in pages for name in _names(page))
    on_home = _names(home) if home else set()
    # Some themes call the site itself a person, so a name that reads like one comes first.
    candidates = [name for name in named if name in on_home or named[name] >= len(pages) / 3]
    titles = [home.meta("og:site_name"), home.meta("og:title")] if home else []
    candidates = [*sorted(candidates), *filter(looks_like_a_name, titles)]
    name = max(candidates, key=lambda name: (looks_like_a_name(name), name in on_home, named[name]), default="")
    if home and not looks_like_a_name(name):
        name = next(iter(_names_in_titles([home, *pages])), name)
    if not name:
        return {}
    person: dict[str, Any] = {}
    for page in [*filter(None, [home]), *pages]:
        for thing in page.things:
            person = thing | person if is_a(thing, "Person") and (_text(thing) == name or len(named) == 1) else person
    addresses = [*listed(person.get("sameAs")), *(home.links("[rel~=me]") if home else [])]
    links = [url for url in dict.fromkeys(map(str, addresses)) if not is_placeholder(url)]
    summary = _text(person.get("description")) or (home.meta("description", "og:description") if home else "")
    basics = {
        "name": name,
        "label": _text(person.get("jobTitle")),
        "x-organisation": _text(person.get("worksFor") or person.get("affiliation")),
        "summary": "" if is_placeholder(summary) else summary,
        "email": _text(person.get("email")) or next((url for url in links if url.startswith("mailto:")), ""),
        "profiles": [{"network": network_at(url), "url": url} for url in links if url.startswith("http")],
        "published_at_address": home.address if home else "",
    }
    return {key: value for key, value in basics.items() if value}
