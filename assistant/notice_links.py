"""The links in a notice that the owner worded. Everything else in it stays text, Markdown and HTML included."""

from typing import Any

import regex

from assistant.notices import notice_codes
from records.presentation.addresses import is_target
from records.text.markdown_html import BARE_ADDRESS

_EMAIL = r"[A-Za-z0-9][A-Za-z0-9._+-]*+@[A-Za-z0-9-]++(?:\.[A-Za-z0-9-]++)++"
_LINK = regex.compile(
    r"\[(?P<title>[^\[\]\n]++)\]\((?P<target>(?:[^\s()]|\([^\s()]*+\))++)\)"
    rf"|(?:mailto:)?(?P<email>{_EMAIL})|{BARE_ADDRESS.pattern}",
    regex.V1,
)


def _url(found: regex.Match[str]) -> str:
    """Empty unless it opens a page or a mail program."""
    target = found["target"] or found[0]
    if email := regex.fullmatch(rf"(?:mailto:)?({_EMAIL})", target):
        return f"mailto:{email[1]}"
    return target if is_target(target) else ""


def with_links(wording: str) -> tuple[str, list[dict[str, Any]]]:
    """The text, and each link with its place there. The text spells every address out, for clients with no links."""
    text, links, done = "", [], 0
    for found in _LINK.finditer(wording):
        if url := _url(found):
            title, text = found["title"] or found["email"] or found[0], text + wording[done : found.start()]
            spelled = f"{title} ({url.removeprefix('mailto:')})" if found["title"] else title
            links.append({"title": title, "url": url, "start": len(text), "end": len(text) + len(spelled)})
            text, done = text + spelled, found.end()
    return text + wording[done:], links


def links_in_rejection(code: str, detail: str) -> tuple[str, list[dict[str, Any]]]:
    """Only a notice is the owner's. Another reason may repeat what was sent."""
    return with_links(detail) if code in notice_codes() else (detail, [])


def runs(text: str, links: list[dict[str, Any]]) -> list[tuple[str, str]]:
    """The text in order, as each stretch's words and the address that they lead to, if any."""
    found, done = [], 0
    for link in links:
        found += [(text[done : link["start"]], ""), (link["title"], link["url"])]
        done = link["end"]
    return [*found, (text[done:], "")]
