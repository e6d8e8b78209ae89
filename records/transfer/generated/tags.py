"""Liquid tags, Hugo's shortcodes and MDX components, by what each stands for."""

from collections.abc import Callable
from dataclasses import dataclass

import regex

from records.transfer.images import IS_IMAGE, IS_PDF

FILE_LINK = "content-file:"  # opens a link to a content file, until every page has its address
_ARGUMENT = regex.compile(
    r"""(?:([\w-]++)\s*+=\s*+)?(?:\{?"((?:[^"\\]|\\.)*+)"\}?|\{?'([^']*+)'\}?|\{?`([^`]*+)`\}?|\{([^{}]*+)\}|(\S++))"""
)


@dataclass(frozen=True)
class Call:
    name: str
    named: dict[str, str]
    given: list[str]
    inner: str = ""

    def get(self, *names: str, place: int | None = None) -> str:
        by_place = self.given[place] if place is not None and place < len(self.given) else ""
        return next((self.named[name] for name in names if self.named.get(name)), by_place)


def parse_call(name: str, arguments: str, inner: str = "") -> Call:
    pairs = [(key.lower(), "".join(values).replace('\\"', '"')) for key, *values in _ARGUMENT.findall(arguments)]
    return Call(
        name.lower(), {key: value for key, value in pairs if key}, [value for key, value in pairs if not key], inner
    )


def _link(address: str, words: str = "") -> str:
    return f"[{words or address}]({address.replace(' ', '%20')})"


def _figure(call: Call) -> str | None:
    if not (source := call.get("src", "path", "image_path", "image", "img", "url", "file", place=0)):
        return None
    caption = (
        call.get("caption", "description")
        or call.inner.strip()
        or (call.get("title") if call.name == "figure" and "path" not in call.named else "")
    )
    alt = regex.sub(r"[\[\]]", "", call.get("alt", "title"))
    picture = f"![{alt}]({source.replace(' ', '%20')})"
    lines = [_link(call.get("link"), picture) if call.get("link") else picture, caption, call.get("attr")]
    return "\n\n" + "\n\n".join(filter(None, lines)) + "\n\n"


def _elsewhere(pattern: str, *names: str) -> Callable[[Call], str | None]:
    """An embedded thing becomes a link to it."""

    def convert(call: Call) -> str | None:
        parts = [call.get(name) for name in names if call.get(name)] or call.given[: len(names)]
        address = (
            parts[-1]
            if parts and "/" in parts[-1] and (not pattern or "//" in parts[-1])
            else pattern + "/".join(parts)
        )
        return _link(address, call.get("title", "caption")) if parts else None

    return convert


def _file_link(call: Call) -> str | None:
    if "//" in call.get("href", "url", place=0):  # a theme's own shortcode of that name
        return _link(call.get("href", "url", place=0), call.inner.strip() or call.get("text", "title", place=1))
    target = call.get("path") or " ".join(call.given)
    if IS_PDF.search(target) or IS_IMAGE.search(target):  # no page, so it travels as any other file does
        return "/" + target.lstrip("/").replace(" ", "%20")
    return target if target.startswith("#") else FILE_LINK + target.replace(" ", "%20") if target else None


def _words_link(call: Call) -> str | None:
    address = call.get("href", "url", "link", "src", place=0)
    address = f"/{address}" if call.name == "staticref" else address
    return _link(address, call.inner.strip() or call.get("text", "title", "cta_text")) if address else None


def _tweet(call: Call) -> str | None:
    last = call.get("id") or "".join(call.given[-1:])
    return _link(last if "//" in last else f"https://x.com/i/status/{last}") if last else None


# Each gives Markdown, or None for a call that it cannot read.
CONVERTERS: dict[str, Callable[[Call], str | None]] = {
    **dict.fromkeys(["figure", "img", "image", "picture"], _figure),
    **dict.fromkeys(["link", "post_url", "ref", "relref"], _file_link),
    **dict.fromkeys(["staticref", "button", "linkcard"], _words_link),
    **dict.fromkeys(["tweet", "twitter", "x"], _tweet),
    **dict.fromkeys(["video", "audio"], _elsewhere("", "src", "path")),
    **dict.fromkeys(["icon", "toc", "base_path", "bib_search", "seo"], lambda call: ""),  # they hold no words
    **dict.fromkeys(["math", "rawhtml", "raw", "katex"], lambda call: call.inner.strip()),
    "youtube": _elsewhere("https://www.youtube.com/watch?v=", "id"),
    "vimeo": _elsewhere("https://vimeo.com/", "id"),
    "instagram": _elsewhere("https://www.instagram.com/p/", "id"),
    "gist": _elsewhere("https://gist.github.com/", "user", "id"),
}
CODE_BLOCKS = {"highlight": None, "code": None, "mermaid": "mermaid", "goat": "text"}  # and the language, if fixed
# Themes' usual names for what only frames the text inside it. What any other tag encloses is held back.
WRAPPERS = {
    *("callout", "admonition", "alert", "notice", "note", "tip", "info", "warning", "caution", "important", "danger"),
    *("question", "example", "faq", "tldr", "update"),
    *("hint", "success", "error", "aside", "sidenote", "marginnote", "footnote", "lead", "abstract", "summary"),
    *("quote", "blockquote", "pullquote", "epigraph", "caption", "mark", "badge", "kbd", "abbr", "small", "cite"),
    *("details", "detail", "collapse", "expand", "accordion", "spoiler", "tabs", "tab", "tabitem", "steps", "step"),
    *("card", "cards", "cardgrid", "columns", "column", "row", "col", "grid", "box", "panel", "center", "table"),
    *("gallery", "carousel", "timeline", "timelineitem", "rtl", "ltr", "markdown", "md", "fragment"),
}
_EMBEDS = regex.compile(
    r"embed|frame|player|viewer|video|audio|podcast|pdf|slide|deck|map|tube|vimeo|bilibili|loom|spotify|soundcloud"
    r"|bandcamp|codepen|sandbox|stackblitz|fiddle|replit|asciinema|observable|figma|tweet|toot|mastodon|bluesky|tiktok"
)


def embed_link(call: Call) -> str:
    """A link to what an unknown tag points at, if it has an address."""
    provider = regex.search("youtube|vimeo", f"{call.name} {call.get('provider')}".lower())
    if provider and (video := call.get("id", "videoid")):
        return CONVERTERS[provider[0]](Call(call.name, call.named | {"id": video}, [])) or ""
    values = [call.get("src", "url", "href", "link", "file", "path"), *call.given[:1]]
    address = next((one for one in values if regex.fullmatch(r"(?:https?:|\.{0,2})/[^\s{}]++|[\w/-]++\.pdf", one)), "")
    return _link(address, call.get("title", "caption")) if address else ""


def is_embed(call: Call) -> bool:
    """By its name. Any other tag may be there to keep its address from the reader."""
    return bool(_EMBEDS.search(call.name))
