"""A theme's front matter under our own names."""

import html
from typing import Any

import regex

from records.models import Kind
from records.text.markdown_plain import plain, visible, words_in
from records.transfer.entries import BLANKS
from records.transfer.generated.conventions import MATERIALS
from records.transfer.generated.project import at, listed, tables
from records.transfer.images import Images
from records.transfer.schema import folded, names_of

_MARKED_UP = ("summary", "subtitle", "organisation", "location", "authors")
_WITH_MATERIALS = (Kind.PUBLICATION, Kind.TALK, Kind.TEACHING, Kind.CASE_STUDY, Kind.ARTICLE)
_RESPELT = regex.compile(r"<(su[bp]|s|del|strike|ruby)\b[^<>]*+>.{0,500}?</\1>", regex.I | regex.S)
_STYLING = regex.compile(r"</?(?:b|i|u|em|strong|sub|sup|br|span)\b[^<>]*+>")


def _title(written: str) -> str:
    """Any other tag stays, since a title may name one."""
    said = _RESPELT.sub(lambda found: html.escape(words_in(found[0])), visible(written, "", html=False))
    return html.unescape(_STYLING.sub("", said))


def _keys(front: dict[str, Any], names: tuple[str, ...]) -> list[str]:
    return [key for name in names for key in front if folded(key) == folded(name) and front[key] not in BLANKS]


def gather_materials(front: dict[str, Any], kind: str, file: str, images: Images) -> None:
    """`url_code`, `slidesurl`, `pdf` and their like become links. The first PDF of the site's own is the record's."""
    names = names_of(kind, True)
    links = [
        (str(at(link, "name") or at(link, "label") or at(link, "type") or ""), str(at(link, "url")))
        for link in tables(front.get("links"))
        if at(link, "url")
    ]
    if len(links) == len(listed(front.get("links"))):
        front.pop("links", None)
    for key in list(front):
        name, address = MATERIALS.get(regex.sub(r"^url|(?:url|link)$", "", folded(key))), front[key]
        if name == "arXiv" and address and "//" not in str(address):
            address = f"https://arxiv.org/abs/{address}"
        is_address = isinstance(address, str) and (regex.match("https?://", address) or images.is_own_pdf(address))
        if name and is_address and key not in _keys(front, names["url"]):
            links.append((name, address))
            del front[key]
    if regex.match(r"https?://(?!.*10\.\d{4,9}/)", str(front.get("doi"))):  # a handle or a catalogue's page
        links.append(("Paper", front.pop("doi")))
    if kind == Kind.PUBLICATION and not front.get("doi"):
        front["doi"] = next((url for _name, url in links if regex.search(r"doi\.org/10\.", url)), "")
    own = next((link for link in links if link[0] in ("PDF", "Paper") and images.is_own_pdf(link[1])), None)
    front[names["file"][0]] = own[1] if own else front.get(names["file"][0])
    others = [link for link in dict.fromkeys(links) if link != own and not (front.get("doi") and "doi.org/" in link[1])]
    front.setdefault(names["links"][0], [{"network": MATERIALS.get(name, name), "url": url} for name, url in others])


def tidy(front: dict[str, Any], body: str, kind: str, file: str, images: Images, owner: tuple[str, str]) -> str:
    """Changes `front`, and returns the body. `owner` is what stands for them among authors, and their name."""
    names = names_of(kind, True)
    if kind in _WITH_MATERIALS:
        gather_materials(front, kind, file, images)
    for key in ("author", "authors") if kind != Kind.PUBLICATION else ():
        if listed(front.get(key)) in ([owner[0]], [owner[1]]):  # the whole site is theirs
            del front[key]
    if kind == Kind.ARTICLE and front.get("categories") and not front.get("tags"):
        front["tags"] = front.pop("categories")
    if kind == Kind.CASE_STUDY and not _keys(front, ("title",)) and isinstance(front.get("name"), str):
        front["title"] = front.pop("name")
    for key in _keys(front, ("title",)):
        front[key] = _title(front[key]) if isinstance(front[key], str) else front[key]
    # The second of two summaries, and a citation with nobody else to name the authors, would be lost.
    spare = _keys(front, names["summary"])[1:] + ([] if _keys(front, names["authors"]) else _keys(front, ("citation",)))
    first = [front[key] for key in _keys(front, names["summary"])[:1]]
    for key in (
        key for key in spare if key.lower() in ("abstract", "summary", "citation") and isinstance(front[key], str)
    ):
        words = front.pop(key)
        body = body if words in first or plain(words)[:60] in plain(body[:5000]) else f"{words}\n\n{body.lstrip()}"
    for key in (key for name in _MARKED_UP for key in _keys(front, names[name])[:1]):
        value = front[key]
        if key.lower() == "authors" and isinstance(value, list):
            front[key] = [
                owner[1] if name == owner[0] else plain(name) if isinstance(name, str) else name for name in value
            ]
        elif isinstance(value, str):
            front[key] = "\n\n".join(
                plain(regex.sub(r"<br\s*/?>", " ", part))
                for part in regex.split(r"\n\s*\n", visible(value, "").strip())
            )
    for key in _keys(front, ("published",)):  # Jekyll publishes whatever is not false
        if _keys(front, ("date",)) and isinstance(front[key], str) and front[key].lower() not in ("false", "no", "off"):
            front[f"other-{key}"] = front.pop(key)
    if not _keys(front, names["summary"]) or [front[key] for key in _keys(front, names["summary"])[:1]] == [
        front.get("title")
    ]:
        for key in _keys(front, names["summary"])[:1]:
            front[key] = ""
    if not front.get("doi") and (doi := at(front, "hugoblox.ids.doi")):
        front["doi"] = doi
    return body
