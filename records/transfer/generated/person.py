"""The owner, from wherever their theme keeps them."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import regex
from django.utils.translation import gettext as _

from records.text.markdown_plain import plain, visible
from records.transfer.generated import conventions
from records.transfer.generated.project import Project, at, constants, listed, table
from records.transfer.generated.samples import is_placeholder
from records.transfer.generated.source_page import SourcePage
from records.transfer.report import quoted
from records.transfer.schema import folded

SHORTEST_DESCRIPTION = 30  # characters; "My personal website." is no summary
LONGEST_LABEL = 120  # characters; a biography that is no longer, and is no sentence, serves as the headline
_NAME = regex.compile(
    r"(?:\p{Lu}[\p{L}\p{M}'’.-]*+ (?:(?:van|von|der?|d[aio]|la|bin|al) )*+){1,3}\p{Lu}[\p{L}\p{M}'’-]++"
)
_NOT_A_NAME = regex.compile(
    r"['’]s\b|\b(?i:the|my|blog|site|website|home|homepage|notes|portfolio|theme|lab|academic|resum[eé]|page|journal|astro|hugo|jekyll|about|welcome|dev|code|tech)\b|\b\p{Lu}{3}"
)
_KEY_ENDING = regex.compile(r"(?:username|userid|user|handle|profile|url|link|id)$")
_LINK = regex.compile(r"""(?:https?://|mailto:)[^\s"'`<>]++""")
_OWN_LINK = regex.compile(r"""<a\s(?=[^<>]*?\brel=["'][^"']*\bme\b)[^<>]*?href=["']([^"'{]++)""")


def looks_like_a_name(words: str) -> bool:
    return bool(_NAME.fullmatch(words)) and not _NOT_A_NAME.search(words)


def network_at(url: str) -> str:
    host = regex.sub(r"^https?://(?:www\.)?|/.*", "", url)
    known = (
        name
        for name, pattern in conventions.NETWORKS.values()
        if regex.match(rf"https://(?:www\.)?{regex.escape(host)}/", pattern)
    )
    return next(known, "X" if host == "twitter.com" else "")


def _network(key: str) -> tuple[str, str]:
    return conventions.NETWORKS.get(key) or conventions.NETWORKS.get(_KEY_ENDING.sub("", key), ("", ""))


def _profile(key: str, value: Any) -> dict[str, str] | None:
    key = folded(key.rpartition("/")[2])
    name, pattern = _network(key)
    if not isinstance(value, str | int) or isinstance(value, bool) or not (handle := str(value).strip()):
        return None
    if handle.startswith("mailto:") or (key in ("email", "mail") and "@" in handle):
        return {"email": handle.removeprefix("mailto:")}
    if regex.match("https?://", handle):
        return {"network": name or network_at(handle), "url": handle}
    user, at_sign, server = handle.lstrip("@").partition("@")
    handle = f"{server}/@{user}" if at_sign else user
    return {"network": name, "url": pattern.format(handle)} if name and " " not in handle else None


def _profiles_in(place: Any) -> Iterator[dict[str, str] | None]:
    """A table of handles holds other settings too, so only known networks count there. In a list, every link does."""
    for key, value in table(place).items():
        if _network(folded(key))[0] or folded(key) == "email":
            yield _profile(key, value)
    for item in place if isinstance(place, list) else []:
        address = next(filter(None, (at(item, key) for key in ("url", "link", "href", "user_url", "username"))), None)
        name = next(
            filter(None, (at(item, key) for key in ("network", "platform", "icon", "name", "label", "title"))), ""
        )
        if isinstance(item, dict) and not address:
            yield from _profiles_in(item)
        else:
            yield _profile(str(name) if isinstance(name, str) else "", address or item)


class Person:
    def __init__(self, project: Project, places: dict[str, Any]) -> None:
        """`places` holds the front matter that the conventions name."""
        self.project, self.scripts = project, list(project.scripts())
        data = {name: project.data(name) for name in ("socials", "social", "profile", "author")}
        code = {name: value for script in reversed(self.scripts) for name, value in constants(script).items()}
        self.tree = {"site": project.settings, "data": data, "code": code, **places}

    def _usable(self, path: str, value: Any) -> bool:
        if is_placeholder(value):
            self.project.report.warn(
                self.project.file, path, _("Left out: %s is the theme's placeholder.") % quoted(value)
            )
        return not is_placeholder(value)

    def _first(self, paths: tuple[str, ...]) -> str:
        values = ((path, at(self.tree, path)) for path in paths)
        texts = ((path, listed(value)[0] if listed(value) else None) for path, value in values)
        return next(
            (
                text.strip()
                for path, text in texts
                if isinstance(text, str) and text.strip() and self._usable(path, text)
            ),
            "",
        )

    def _name(self, pages: list[SourcePage]) -> str:
        parts = " ".join(
            filter(None, (str(at(self.tree, f"site.{part}_name") or "") for part in ("first", "middle", "last")))
        )
        if name := (parts if parts and self._usable("first_name", parts) else "") or self._first(
            conventions.PERSON["name"]
        ):
            return name
        titles = (" ".join(str(at(self.tree, path) or "").split()) for path in conventions.PERHAPS_NAMES)
        signed = Counter(author for page in pages if isinstance(author := page.get("author"), str))
        candidates = [
            *(title for title in titles if looks_like_a_name(title)),
            *regex.findall(r"""<meta\s++name=["']author["']\s++content=["']([^"'{]++)["']""", self.project.templates),
            *(author for author, count in signed.most_common(1) if count > signed.total() / 2 and author != "admin"),
        ]
        return next((name for name in candidates if not is_placeholder(name)), "")

    def _links(self, home: str) -> list[dict[str, str]]:
        found = [link for path in conventions.PROFILES for link in _profiles_in(at(self.tree, path))]
        addresses = [
            url
            for script in self.scripts
            for url in _LINK.findall(script)
            if url.startswith("mailto:")
            or (network_at(url) and url.rstrip("/").count("/") <= 3 + ("/in/" in url or "/profile/" in url))
        ]
        found += [_profile("", url) for url in [*addresses, *_OWN_LINK.findall(home)]]
        links = {str(link.get("url") or link["email"]).rstrip("/").lower(): link for link in found if link}
        return [
            link
            for address, link in links.items()
            if self._usable("", link.get("url", address)) and not address.endswith(".xml")
        ]

    def basics(self, pages: list[SourcePage], home: str) -> dict[str, Any]:
        """As in a JSON Resume. `home` is the source of the home page."""
        found: dict[str, Any] = {key: self._first(paths) for key, paths in conventions.PERSON.items() if key != "name"}
        found["name"], links = self._name(pages), self._links(home)
        for key in ("name", "label", "location", "x-organisation"):
            found[key] = " · ".join(filter(None, map(plain, regex.split(r"<br\s*/?>", visible(found[key], "")))))
        summary = regex.sub(r"\s*\n\s*+", " ", regex.sub(r"<[^<>]++>", "", visible(found["summary"], "")))
        own_words = summary and any(
            at(self.tree, path) for path in conventions.PERSON["summary"] if path.endswith(".bio")
        )
        if not found["label"] and own_words and len(summary) <= LONGEST_LABEL and not summary.endswith("."):
            found["label"], summary = summary, ""
        says_little = not own_words and len(summary) < SHORTEST_DESCRIPTION
        found["summary"] = "" if says_little or summary == found["label"] else summary
        found["email"] = found["email"] or next((link["email"] for link in links if "email" in link), "")
        found["profiles"] = [link for link in links if "url" in link]
        portraits = (
            file for file in self.project.files.openers if regex.fullmatch(conventions.PORTRAITS, file, regex.I)
        )
        found["image"] = found["image"] or next(portraits, "")
        return {key: value for key, value in found.items() if value}
