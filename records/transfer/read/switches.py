"""What a page's front matter says of who may see it.

Every theme invents its own names, so a field is judged by the words in its name. A switch with no word that we know
is reported as unknown, and the caller holds the page back unless it can find out what the switch does.
"""

import datetime
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import regex
from django.utils import timezone

from records.transfer import field_parsers
from records.transfer.report import Invalid

_SECRECY = regex.compile(
    r"draft|\bwip\b|priva(?:te|t\b)|secret|password|protect|encrypt|\blocked|unpublish|embargo|confidential|headless"
    r"|(?:member|subscriber|friend|admin|dev|local)s? ?only|paywall|\b(?:internal|members|nda|deleted|retracted)$"
)
_KEYS_TO_A_PAGE = regex.compile(r"pass ?(?:word|phrase|code)|encrypt")
_NEGATION = regex.compile(r"hid(?:e|den)|exclu|disabl|ignor|\bomit|\bskip|\bno ?(?:index|list|search|t\b)|\bun|invisib")
_SHOWING = regex.compile(r"publi(?:sh|c$)|visible|\blive$|ready|active|enabled?|show|display|render|release|approv")
_LISTS = r"(?:search|home|list|index|archive)"
_REACH = regex.compile(
    rf"no ?index|unlist|site ?map|robots|^(?:is )?(?:list|index|search)(?:ed|able)?$|search (?:index|hid|exclu|enabl)"
    rf"|\b(?:from|in|on) ?(?:the )?{_LISTS}"
)
# Parts of a page and ways to draw it.
_DECORATION = regex.compile(
    r"comment|disqus|giscus|utterance|math|[kl]atex|mermaid|diagram|chart|plotly|tikz|shar(?:e|ing)|social|feature"
    r"|\bsubscribe\b"
    r"|sticky|sidebar|header|footer|breadcrumb|author|read(?:ing)? ?time|related|thumbnail|image|cover|banner|galler"
    r"|light ?box|carousel|highlight|code|table|layout|style|script|anchor|footnote|emoji|inline|horizontal|dropdown"
    r"|paginat|citation|select|favou?rite|newsletter|analytic|licen[sc]e|copyright|editable|all ?day|superuser|liquid"
    r"|profile|outdated|latest|recent|current|ongoing|remote|\b(?:toc|tabs?|maps?|pin(?:ned)?|top|nav\w*|menus?|css|js|img|hero|wide|width|rtl|dark|cms"
    r"|ads?|meta|news|rss|feed|excerpt|summary|title|dates?|tags?|search|cjk\w*|minif\w*|compress\w*|locali\w*)\b"
)
_MENU = regex.compile(r"\b(?:nav(?:bar|igation)?|menus?)\b")
# "hide_sidenotes" is about a part of the page, and "hide_in_production" about the page.
_OF_A_PART = regex.compile(
    r"(?:show|hide|use|has|no|enable|disable|display|include|list) ?"
    r"(?!d\b|n\b|(?:this|it|me|page|post|entry|article|content|body|text|site|prod\w*|in|on|from|to|for|when)\b)\w{2}"
)
_STATE = regex.compile(r"(?:^| )(?:status|state|stage|visibility|access|privacy|permissions?|scope)$")
_PUBLIC_STATES = regex.compile(
    r"publi\w*|live|visible|open|all|everyone|done|finish\w*|final|complete\w*|active|ongoing|current|in progress"
    r"|accepted|in press|under review|submitted|preprint|forthcoming|maintained|stable|evergreen|read\w*|released"
)
_LABELS = {"layout", "type", "template", "tags", "tag", "categories", "category", "audience", "section"}
_HIDING_LABEL = regex.compile(r"drafts?|wip|private|hidden|unlisted|no-?index|protected|encrypted|internal")
_EXPIRY = regex.compile(r"expir|unpublish|withdraw|take ?down|(?:visible|show|publish\w*) until|(?:hide|remove) after")
_OWN_DATES = regex.compile(r"^(?:date|(?:pub|publish|published|sort) ?(?:date\w*|at|on)?)$|start|end|deadline|added")
_FLAGS = {word: value for word, value in field_parsers.FLAGS.items() if len(word) > 1}
_GROUPS = ("params", "extra")  # whose fields are the page's own
READ_ELSEWHERE = {"build", "cascade", "menu", "menus", "show braces", "excluded", "translation outdated", "expires at"}
READ_ELSEWHERE |= {"follows original", "anchors", "publish at", "speaks for owner"}


@dataclass
class Switches:
    """Each list holds the names of fields, as the file spells them."""

    withheld: list[str] = field(default_factory=list)
    unlisted: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    expires: datetime.datetime | None = None
    spent: set[str] = field(default_factory=set)  # the top fields that say nothing more


def words_in(name: str) -> str:
    return " ".join(regex.findall(r"\p{Lu}?[\p{Ll}\p{Lo}\p{M}]++|\p{Lu}++(?!\p{Ll})|\p{Lu}+|\d++", name)).lower()


def is_decoration(name: str) -> bool:
    return bool(_DECORATION.search(words_in(name)))


def speaks_of_hiding(name: str) -> bool:
    words = words_in(name)
    return bool(_SECRECY.search(words) or _NEGATION.search(words))


def is_about_the_menu(name: str) -> bool:
    """Such as `nav_exclude`, which leaves a page itself as it is."""
    words = words_in(name)
    return bool(_MENU.search(words)) and not (_SECRECY.search(words) or _REACH.search(words))


def _fields(data: dict[str, Any], above: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in data.items():
        if words_in(key) not in READ_ELSEWHERE:
            yield from _fields(value, (*above, key)) if isinstance(value, dict) else [((*above, key), value)]


def _of_flag(words: str, on: bool, of_the_page: bool) -> str:
    """`of_the_page`: it stands at the top, and not in the settings of a picture or a list."""
    if _REACH.search(words):
        return "unlisted" if on == bool(_NEGATION.search(words)) else ""
    if _SECRECY.search(words):
        return "withheld" if on else ""
    if not of_the_page or _DECORATION.search(words) or _OF_A_PART.match(words):
        return ""
    if _NEGATION.search(words):
        return "withheld" if on else ""
    if _SHOWING.search(words):
        return "" if on else "withheld"
    return "unknown"


def _of_text(words: str, values: list[str], of_the_page: bool) -> str:
    if _REACH.search(words):
        return "unlisted" * any(regex.search(r"no-?index|^(?:none|never|local|exclude)$", value) for value in values)
    if _KEYS_TO_A_PAGE.search(words):
        return "withheld"
    if of_the_page and _STATE.search(words) and not all(map(_PUBLIC_STATES.fullmatch, values)):
        return "unlisted" if values == ["unlisted"] else "withheld" if speaks_of_hiding(" ".join(values)) else "unknown"
    return "unknown" * (words in _LABELS and any(map(_HIDING_LABEL.fullmatch, values)))


def _moment(value: Any, zone: datetime.tzinfo | None) -> datetime.datetime | None:
    with suppress(Invalid):
        if (
            isinstance(value, str)
            and len(value) < field_parsers.LONGEST_DATE
            and regex.search(r"\d{4}\D|\D\d{4}", value)
        ):
            return field_parsers.moment(value, zone)
    return None


def read_switches(front: dict[str, Any], zone: datetime.tzinfo | None = None) -> Switches:
    found = Switches()
    for path, value in _fields(front):
        own = [key for key in path if key.lower() not in _GROUPS]
        words, of_the_page, written = words_in(" ".join(own)), len(own) == 1, str(value).strip().lower()
        flags = field_parsers.FLAGS if speaks_of_hiding(words) or _SHOWING.search(words) else _FLAGS
        if value in (None, "", []):
            continue
        if written in flags:
            effect = _of_flag(words, flags[written], of_the_page)
        elif _EXPIRY.search(words) and of_the_page:
            when = _moment(value, zone)
            found.expires = min(filter(None, [found.expires, when]), default=None)
            effect = "" if when else "unknown"
            found.spent.update(path[:1] if when and not path[1:] else ())
        elif of_the_page and not _OWN_DATES.search(words) and (when := _moment(value, zone)):
            effect = "unknown" if when > timezone.now() else ""
        else:
            values = [str(item).strip().lower() for item in (value if isinstance(value, list) else [value])]
            effect = _of_text(words, values, of_the_page)
        if effect:
            getattr(found, effect).append(".".join(path))
        if effect in ("withheld", "unlisted") or (words in ("published", "publish") and written in flags):
            found.spent.add(path[0])
    found.spent -= {key for key in front if words_in(key) in ("draft", "is draft")}
    return found
