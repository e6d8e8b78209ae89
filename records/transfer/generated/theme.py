"""What the templates among the files show of a switch, a shortcode or a layout. They are searched, and never run."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import regex

from records.text.unseen import hiding_selectors, unseen_spans
from records.transfer.generated.project import ASTRO, HUGO, JEKYLL, Project, at, listed
from records.transfer.generated.source_page import Fate, SourcePage
from records.transfer.generated.tag_pairs import SECONDS
from records.transfer.read.switches import is_decoration, read_switches

_TEMPLATES = {
    JEKYLL: r"(?:_layouts|_includes|_pages|_plugins)/.*|(?!_).*\.(?:html|xml|liquid)|[^/]+\.md",
    HUGO: r"(?:themes/[^/]+/)?layouts/.*",
    ASTRO: r"src/(?!content[./]config).*\.(?:astro|m?[jt]sx?|vue|svelte)",
}
STEP = regex.compile(
    r"\{\{-?\s*+(?:(?P<opens>if|with|range|block|define)|end)\b.*?\}\}"
    r"|\{%-?\s*+(?:(?P<opens>if|unless|for|case|capture)|end(?:if|unless|for|case|capture))\b.*?%\}",
    regex.S,
)
CONTENT = regex.compile(r"\{\{-?\s*+(?:page\.)?content\b|\.(?:Content|RawContent|Plain)\b|=\s*+content\b")
_HANDS_ON = regex.compile(r"\b(?:partial\w*+|include\w*+|template|block|render)\b|\bcontent\b|<slot\b", regex.I)
_LEADS_TO_A_PAGE = regex.compile(
    r"robots|noindex|refresh|\bcontinue\b|\.(?:title|url|summary|excerpt)\b|permalink", regex.I
)
_FIELD = regex.compile(r"""\b(?:page\.|(?<!Site\.|site\.)Params\.|Param ["'])(\w++)""")
_INNER = regex.compile(
    r"\{\{-?\s*+(?:(?:\$\w*+|\.Inner\w*+|markdownify|safeHTML|[$.\w]*RenderString|trim|strings\.Trim\w*+|chomp|emojify"
    r"""|dict|"[^"]*+")[\s|()]*+)++-?\}\}"""
)
# A list that leaves out the pages with a certain value.
_LEFT_OUT = regex.compile(
    r"""Params\.(?P<field>\w++)"\s++"(?:ne|!=|<>|not in)"\s++(?:\(slice\s++)?"(?P<value>[^"]++)"""
    r"""|\b(?!page\.|site\.)\w++\.(?P<field>\w++)\s*+!=\s*+["'](?P<value>[^"']++)"""
    r"""|unless\s++(?!page\.|site\.)\w++\.(?P<field>\w++)\s*+(?:==|contains)\s*+["'](?P<value>[^"']++)"""
    r"""|if\s++\w++\.(?P<field>\w++)\s*+(?:==|contains)\s*+["'](?P<value>[^"']++)["']\s*+-?%\}\s*+\{%-?\s*+continue"""
)
ACTION = regex.compile(r"\{[{%].*?[%}]\}", regex.S)
_CUTS = regex.compile(r"\b(?:split|substr|slicestr|truncate\w*+|remove\w*+)\b", regex.I)
_EXPRESSION = regex.compile(r"(?<!=)(\{(?:[^{}]++|(?1))*+\})")  # in an Astro component


@dataclass(frozen=True)
class Branch:
    opening: str
    inner: str
    in_loop: bool
    span: tuple[int, int]


def _branches(template: str) -> Iterator[Branch]:
    opened: list[regex.Match[str]] = []
    for step in STEP.finditer(template):
        if step["opens"]:
            opened.append(step)
        elif opened and (first := opened.pop())["opens"] in ("if", "with", "unless", "case"):
            in_loop = any(outer["opens"] in ("range", "for") for outer in opened)
            yield Branch(first[0], template[first.end() : step.start()], in_loop, (first.start(), step.end()))


def _always(template: str) -> str:
    """The part of it that is shown whatever the conditions."""
    letters = list(template)
    for start, end in [*(branch.span for branch in _branches(template)), *unseen_spans(template)]:
        letters[start:end] = " " * (end - start)
    return "".join(letters)


def _cuts(layout: str, body: str) -> bool:
    """Whether the layout may print only a part of this text: up to a length, or up to words that it holds."""
    actions = [action for action in ACTION.findall(layout) if regex.search(r"\bcontent\b", action, regex.I)]
    cutting = " ".join(filter(_CUTS.search, actions))
    if not cutting or any(CONTENT.search(action) and not _CUTS.search(action) for action in actions):
        return False
    marks = regex.findall(r"\p{L}{4,}+", " ".join(found[2] for found in regex.finditer(r"""(["'`])(.*?)\1""", cutting)))
    return not marks or any(mark.lower() in body.lower() for mark in marks)


class Theme:
    def __init__(self, project: Project) -> None:
        self.project, self._decorative = project, dict[str, bool]()
        pattern = regex.compile(_TEMPLATES.get(project.generator, "(?!)"))
        files = sorted(filter(pattern.fullmatch, project.files.openers), key=lambda file: file.startswith("themes/"))
        self.templates = {file: project.source(file) for file in files}

    @cached_property
    def selectors(self) -> frozenset[str]:
        """The classes and ids that its stylesheets hide."""
        sheets = (file for file in self.project.files.openers if file.endswith((".css", ".scss")))
        return hiding_selectors("\n".join(map(self.project.files.clue, sheets)))

    @cached_property
    def _is_whole(self) -> bool:
        """Whether no template comes from elsewhere."""
        project, named = self.project, listed(self.project.setting("theme"))
        missing = [name for name in named if not any(file.startswith(f"themes/{name}/") for file in self.templates)]
        imported = project.setting("remote_theme") or project.setting("module.imports")
        return any("layouts/" in file for file in self.templates) and not (missing or imported)

    def only_decorates(self, field: str) -> bool:
        """Whether the templates show that a field has no bearing on who sees a page."""
        if field not in self._decorative:
            mention = regex.compile(rf"""(?<=[."']){regex.escape(field)}\b""", regex.I)
            readers = [text for text in self.templates.values() if mention.search(text)]
            harmless = [
                branch
                for text in readers
                for branch in _branches(text)
                if not (branch.in_loop or CONTENT.search(branch.inner) or _LEADS_TO_A_PAGE.search(branch.inner))
            ]
            accounted = sum(len(mention.findall(branch.opening)) for branch in harmless)
            mentions = sum(len(mention.findall(text)) for text in readers)
            self._decorative[field] = accounted == mentions and bool(readers or self._is_whole)
        return self._decorative[field]

    def template(self, pattern: str) -> tuple[str, str]:
        """The first that fits, with its file. The site's own come before its theme's."""
        wanted = regex.compile(pattern, regex.I)
        return next(((file, text) for file, text in self.templates.items() if wanted.fullmatch(file)), ("", ""))

    def wraps(self, name: str) -> bool | None:
        """Whether a shortcode or a component always shows what it encloses. None if it is not among the files."""
        name = regex.escape(name)
        file, text = self.template(rf".*layouts/_?shortcodes/{name}\.\w+|src/(?!pages/).*\b{name}(?:/index)?\.astro")
        if file.endswith(".astro"):
            markup = text.rpartition("\n---")[2]
            markup = _EXPRESSION.sub("", _always(markup), timeout=SECONDS)
            return bool(regex.search(r"<slot\s*+/?>", markup))
        return any(".Inner" in found[0] for found in _INNER.finditer(_always(text))) if file else None

    def _layout(self, page: SourcePage) -> tuple[str, str]:
        name = regex.escape(str(page.get("layout") or "\0"))
        if self.project.generator == JEKYLL:
            return self.template(rf"_layouts/{name}\.\w+")
        if self.project.generator == ASTRO:
            file, text = self.template(rf".*/{regex.escape(posixpath.basename(str(page.get('layout'))))}")
            return file, _EXPRESSION.sub("", text.rpartition("\n---")[2], timeout=SECONDS)
        if self.project.generator != HUGO or page.location.below.endswith("_index"):
            return "", ""
        folder = regex.escape(
            str(page.get("type") or page.location.below.rpartition("/")[0].partition("/")[0] or "page")
        )
        places = (
            f"{folder}/{name}",
            f"(?:_default/)?{name}",
            f"{folder}/(?:single|page)",
            "(?:_default/)?(?:single|page)",
        )
        found = (self.template(rf"(?:themes/[^/]+/)?layouts/{place}\.html") for place in places)
        return next((one for one in found if one[0]), ("", ""))

    @cached_property
    def _left_out(self) -> set[tuple[str, str]]:
        every = "\n".join(self.templates.values())
        pairs = {(found["field"], found["value"]) for found in _LEFT_OUT.finditer(every)}
        listed_apart = r"""{}["']?\s*+(?:==|,|"eq"|"="|)\s*+["']{}["']"""  # another list has them
        every = _LEFT_OUT.sub("", every)
        return {pair for pair in pairs if not regex.search(listed_apart.format(*map(regex.escape, pair)), every)}

    def leaves_out(self, fields: dict[str, Any]) -> str:
        """The field for whose value some list passes a page or an entry over."""
        return min((name for name, value in self._left_out if value in map(str, listed(at(fields, name)))), default="")

    def unknown_switch(self, fields: dict[str, Any]) -> str:
        unknown = read_switches(fields, self.project.zone).unknown
        return next((name for name in unknown if not self.only_decorates(name)), "")

    def _guard(self, layout: str, page: SourcePage) -> str:
        """A field on which the layout's showing of the text depends."""
        for branch in _branches(layout) if len(CONTENT.findall(layout)) == 1 else ():
            needed = not regex.search(r"\b(?:not|unless|ne|else)\b|!=", branch.opening + branch.inner)
            for field in _FIELD.findall(branch.opening) if CONTENT.search(branch.inner) else ():
                if not is_decoration(field) and bool(page.get(field)) != needed:
                    return str(field)
        return ""

    def fate(self, page: SourcePage) -> Fate:
        file, layout = self._layout(page)
        folders = {"categories": page.file.partition("_posts/")[0].split("/")[:-1]}  # Jekyll counts them as such
        hides_text = file and page.body.strip() and (not _HANDS_ON.search(layout) or _cuts(layout, page.body))
        doubt = (
            file if hides_text else self._guard(layout, page) or self.leaves_out(page.front) or self.leaves_out(folders)
        )
        unconditional = layout
        for branch in _branches(layout) if "noindex" in layout else ():
            unconditional = unconditional.replace(branch.inner, "")
        return Fate(doubt=doubt, unlisted=file if "noindex" in unconditional else "")
