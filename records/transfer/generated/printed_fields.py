"""Prose that a Hugo theme keeps in front matter, and prints on the home page or on a section's page."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, replace

import regex

from records.text.markdown_visible import as_comment
from records.text.unseen import unseen_spans
from records.transfer.generated.hugo import kind_of
from records.transfer.generated.project import Project
from records.transfer.generated.source_page import SourcePage
from records.transfer.generated.theme import ACTION, CONTENT, STEP, Theme

FEWEST_WORDS = 8  # a shorter field is a heading or a button
_LAYOUTS = r"(?:themes/[^/]+/)?layouts/"
_AS_MARKDOWN = regex.compile(r"\{\{-?\s*+\.(?:Params\.)?(\w*+)\s*+\|\s*+markdownify\s*+-?\}\}")
_TEST = regex.compile(r"\{\{-?\s*+(if|with)\s++\.(?:Params\.)?(\w++)\s*+-?\}\}")
_FRAME = regex.compile(r"\{\{-?\s*+(?:define|block)\b")
_ELSE = regex.compile(r"\{\{-?\s*+else\b")
_PARTIAL = regex.compile(r"""\bpartial\w*+\s++(?:"([^"]*?)(?:\.html)?")?""")


@dataclass(frozen=True)
class _Scope:
    page: SourcePage | None  # whose fields are meant, if we can tell
    sure: bool = True  # every condition around it is known to hold
    field: str = ""  # what a lone dot stands for


def _layout(theme: Theme, page: SourcePage) -> str:
    """Only one that is made for this page."""
    section = regex.escape(str(page.get("type") or page.location.below.partition("/")[0]))
    place = "(?:_default/)?(?:index|home)" if kind_of(page) == "home" else f"{section}/(?:list|section)"
    return "" if page.get("layout") else theme.template(rf"{_LAYOUTS}{place}\.html")[1]


def _fetched(action: str, before: str, parts: list[SourcePage]) -> SourcePage | None:
    """The part that an action names, either itself or by way of the variables that are set before it."""
    for name, value in reversed(regex.findall(r"\{\{-?\s*+(\$\w++)\s*+:?=(.*?)\}\}", before)):
        action = value.join(regex.split(rf"{regex.escape(name)}\b", action))
    paths = regex.findall(r'"([^"]++)"', action) if regex.match(r"\{\{-?\s*+with\b.*GetPage", action) else []
    named = {regex.sub(r"(?:/index)?(?:\.md)?$", "", path).strip("/") for path in paths}
    return next(
        (part for part in parts if named & {part.location.name, part.location.below.removesuffix("/index")}), None
    )


def _scoped(layout: str, page: SourcePage, parts: list[SourcePage]) -> Iterator[tuple[str, _Scope]]:
    scopes, unseen = [_Scope(page)], list(unseen_spans(layout))
    for found in ACTION.finditer(layout):
        action, scope, step = found[0], scopes[-1], STEP.match(found[0])
        if _ELSE.match(action):
            scopes[-1] = replace(scopes[-2:][0], sure=False)
        elif not step:
            is_seen = not any(start <= found.start() < end for start, end in unseen)
            yield action, replace(scope, sure=scope.sure and is_seen)
        elif not step["opens"]:
            scopes = scopes[:-1] or scopes
        elif _FRAME.match(action):
            scopes.append(scope)
        elif test := _TEST.fullmatch(action):
            holds = scope.page and (scope.page.body.strip() if test[2] == "Content" else scope.page.get(test[2]))
            scopes.append(_Scope(scope.page, scope.sure and bool(holds), test[2] if test[1] == "with" else scope.field))
        elif part := _fetched(action, layout[: found.start()], parts):
            scopes.append(_Scope(part, scope.sure))
        else:
            scopes.append(_Scope(scope.page if step["opens"] == "if" else None, sure=False))


def _may_print_body(theme: Theme, source: str, seen: frozenset[str] = frozenset()) -> bool:
    """A partial that is not among the files may."""
    names = set(_PARTIAL.findall(source)) - seen
    partials = (theme.template(rf"{_LAYOUTS}_?partials/{regex.escape(name)}\.html") for name in names)
    return bool(CONTENT.search(source)) or any(
        not file or _may_print_body(theme, text, seen | names) for file, text in partials
    )


def _prose(action: str, scope: _Scope) -> str:
    if not (scope.sure and scope.page):
        return ""
    found = _AS_MARKDOWN.fullmatch(action)
    name = (found[1] or scope.field) if found else "Content" * bool(regex.fullmatch(r"\W++Content\W++", action))
    text = scope.page.body if name == "Content" else scope.page.get(name)
    return text if isinstance(text, str) and (name == "Content" or len(text.split()) >= FEWEST_WORDS) else ""


def _is_shown(project: Project, page: SourcePage) -> bool:
    """Hugo's versions differ on whether a section is headless by its own cascade. The menu tells what was meant."""
    by_cascade = page.fate.may_be_shown and page.fate.unpublished == "headless" and page.get("headless") is None
    menu, address = str(project.setting("menu") or project.setting("menus")), "".join(page.fate.addresses[:1])
    is_linked = regex.search(rf"'/?{regex.escape(address.strip('/'))}/?'", menu)
    return page.fate.is_listed or bool(by_cascade and page.get("cascade.headless") and is_linked)


def with_printed_fields(project: Project, theme: Theme, pages: list[SourcePage]) -> list[SourcePage]:
    """Gives such a page the text that its layout prints, and leaves out the headless parts that the text came from."""
    spent: set[str] = set()
    for page in (page for page in pages if kind_of(page) != "page" and _is_shown(project, page)):
        folder = f"{posixpath.dirname(page.file)}/"
        parts = [one for one in pages if one.file.startswith(folder) and one.lang == page.lang and one is not page]
        parts = [one for one in parts if one.fate.headless and one.fate.may_be_shown]
        actions = list(_scoped(_layout(theme, page), page, parts))
        texts = {text: scope.page.file for action, scope in actions if (text := _prose(action, scope)) and scope.page}
        if not any(text != page.body for text in texts):
            continue
        if page.body.strip() and page.body not in texts:
            own = " ".join(action for action, scope in actions if scope.page is page or not scope.page)
            texts[page.body if _may_print_body(theme, own) else as_comment(page.body)] = page.file
        page.body, page.fate = "\n\n".join(texts), replace(page.fate, unpublished="", headless=False)
        spent |= set(texts.values()) - {page.file}
    return [page for page in pages if page.file not in spent]
