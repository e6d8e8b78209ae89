"""What a file's path says: our own layout, and those of Jekyll, Hugo and Astro."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

import regex
from babel import localedata

from records.models import DOCUMENT_FOLDERS, Kind
from records.transfer.field_parsers import language_of

MARKDOWN = {".md", ".markdown", ".mdx", ".mdown", ".mkd", ".mkdn", ".mdoc"}
OTHER_TEXT = {".html", ".htm", ".txt", ".rst", ".org", ".adoc", ".textile", ".rmd", ".qmd", ".ipynb", ".docx", ".astro"}
HTML = {".html", ".htm"}
OWN = {folder: kind for kind, folder in DOCUMENT_FOLDERS.items()}
ALWAYS_OWN = ("case-studies", "articles", "services")  # a generator's site has the other names for its own folders
SECTIONS: dict[str, str] = {
    **dict.fromkeys(["posts", "post", "blog", "blogs", "articles", "notes", "writing", "drafts"], Kind.ARTICLE),
    **dict.fromkeys(["projects", "project", "portfolio", "work", "works", "case-studies"], Kind.CASE_STUDY),
    **dict.fromkeys(["services", "service"], Kind.SERVICE),
    **dict.fromkeys(["publications", "publication", "papers", "bibliography"], Kind.PUBLICATION),
    **dict.fromkeys(["talks", "talk", "event", "events", "presentations", "speaking"], Kind.TALK),
    **dict.fromkeys(["teaching", "teachings", "courses", "course"], Kind.TEACHING),
    **dict.fromkeys(["news", "announcements"], Kind.NEWS),
}
# Under content/, these are neither posts nor projects.
PAGES = {
    *("about", "about-me", "contact", "search", "archive", "archives", "privacy", "terms", "legal", "imprint", "404"),
    *("tag", "tags", "categories", "series", "author", "authors", "spec", "page", "pages", "home", "homepage", "i18n"),
}
# Themes, build output and templates: their Markdown is not the owner's.
MACHINERY = {
    "themes",
    "examplesite",
    "vendor",
    "_site",
    "dist",
    "public",
    "resources",
    "archetypes",
    "layouts",
    "_layouts",
    "_includes",
}
DATED = regex.compile(r"(\d{4}-\d{1,2}-\d{1,2})[-_ ]++(.+)")
_RESUME = regex.compile(r"(?:(?P<person>.*)[._ -])?(?:resume|résumé|cv)(?:[._-](?P<tag>.+))?", regex.I)


@dataclass(frozen=True)
class Location:
    layout: str  # "own", "jekyll" or "content" (Hugo and Astro)
    kind: str
    name: str  # the slug, unless the front matter gives one
    key: str  # the same for a document's translations
    tag: str  # the language as the path writes it, known to the site or not
    date: str
    draft: bool = False
    loose: bool = False  # outside any section's folder, so it is a post only if it has a date
    below: str = ""  # its path within the content, without its language and its ending


def _is_language(tag: str) -> bool:
    found = regex.fullmatch(r"([a-z]{2})(?:[-_](?:han[st]|[a-z]{2}))?", tag.lower())
    return bool(language_of(tag) or (found and localedata.exists(found[1])))


def is_machinery(path: str) -> bool:
    for folder in path.lower().split("/")[:-1]:
        if folder == "content" or folder.lstrip("_") in SECTIONS:
            return False
        if folder in MACHINERY:
            return True
    return False


def _layout(folders: list[str], generator: str = "") -> tuple[str, int] | None:
    """The layout, and how many folders lead up to its content."""
    own = ALWAYS_OWN if generator or (len(folders) > 1 and folders[1] in SECTIONS) else OWN
    if folders and folders[0] in own and "_posts" not in folders:
        return "own", 0
    for depth, folder in enumerate(folders):
        if folder == "content" or folder.startswith("content."):
            return "content", depth + 1
        if folder.startswith("_") and folder[1:] in SECTIONS and generator in ("", "jekyll"):
            return "jekyll", 0
    if generator in ("jekyll", "hugo") or folders[:1] == ["_pages"]:
        return None if generator == "hugo" else ("jekyll", 0)
    inside = next((depth for depth, folder in enumerate(folders) if folder not in ("src", "data", "pages")), 0)
    if any(folder in SECTIONS for folder in [name for name in folders[inside:] if not language_of(name)][:1]):
        return "content", inside
    return ("content", 2) if folders[:2] == ["src", "pages"] else None


class Layouts:
    """Whether `it` or `ml` is a language or a subject depends on the paths around it."""

    def __init__(
        self, root: str, paths: list[str], generator: str = "", roots: Mapping[str, str] | None = None
    ) -> None:
        """`roots` are the folders that the generator's settings name for its content, each with its language."""
        self.generator = generator
        self.roots = roots or {}
        documents = [PurePosixPath(path) for path in paths if PurePosixPath(path).suffix.lower() in MARKDOWN]
        self.stems = {str(path.with_suffix("")) for path in documents}
        self.multilingual = {up.parent for path in documents for up in path.parents if language_of(up.name)}
        inside = {
            found[0] for path in documents if (found := _layout([name.lower() for name in path.parts[:-1]], generator))
        }
        self.generated = bool(inside - {"own"})
        # The folder that was named may itself be content/ or _posts/.
        self.above = [] if generator or "site.json" in paths or (inside and root != "content") else [root]

    def _split_suffix(self, path: PurePosixPath, own: bool) -> tuple[str, str]:
        stem, _, tag = path.stem.rpartition(".")
        translated = stem == "index" or str(path.parent / stem) in self.stems
        if stem and (language_of(tag) or (_is_language(tag) and (own or translated))):
            return stem, tag
        return path.stem, ""

    def _language_folders(self, path: PurePosixPath, bundle: bool) -> set[str]:
        folders = [up for up in path.parents if up.name][1 if bundle else 0 :]
        return {up.name for up in folders if up.parent in self.multilingual and _is_language(up.name)}

    def locate(self, file: str) -> Location | None:
        path = PurePosixPath(file)
        folders = [*self.above, *path.parts[:-1]]
        root = next((root for root in self.roots if file.startswith(f"{root}/")), "")
        named = ("content", root.count("/") + 1) if root else None
        if not (found := named or _layout([folder.lower() for folder in folders], self.generator)):
            return None
        layout, depth = found
        stem, tag = self._split_suffix(path, layout == "own")
        folders, bundle = folders[depth:], stem.lower() == "index"
        tags = self._language_folders(path, bundle)
        tag = tag or self.roots.get(root) or next((folder for folder in path.parts[:-1] if folder in tags), "")
        folders = [folder for folder in folders if folder not in tags]
        below = "/".join([*folders, stem])
        if (bundle or stem == "_index") and len(folders) > (layout == "own"):
            stem = folders.pop()
        sections = [folder.lower().lstrip("_") for folder in folders]
        key, dated = "/".join([*sections, stem]), DATED.fullmatch(stem)
        if layout == "own" and not (self.generated and stem in ("index", "_index")):
            return Location(layout, OWN[sections[0]], stem, key, tag, dated[1] if dated else "", below=below)
        kind = next((SECTIONS[name] for name in sections if name in SECTIONS), Kind.ARTICLE)
        if layout == "own" or path.stem.startswith("_index"):  # the page of a section
            kind, stem = Kind.PAGE, sections[0] if layout == "own" else stem
        elif layout == "jekyll":
            collected = any(folder[:1] == "_" and folder != "_pages" for folder in folders)
            kind = kind if collected and not (bundle and not any(sections[1:]) and stem[1:] in SECTIONS) else Kind.PAGE
        elif (
            (sections or [stem.lower()])[0] in PAGES
            or stem.lower() == "index"
            or (not folders and stem.lower() in SECTIONS)
        ) or (file.startswith("src/pages/") and not (set(sections) & SECTIONS.keys())):
            kind = Kind.PAGE
        # A talk is often given twice under one name, so it keeps its date.
        name = dated[2] if dated and kind in (Kind.ARTICLE, Kind.CASE_STUDY, Kind.SERVICE) else stem
        layout = "content" if layout == "own" else layout
        return Location(
            layout, kind, name, key, tag, dated[1] if dated else "", "drafts" in sections, not folders, below
        )


def resume_tag(file: str) -> str | None:
    """What follows "resume" in a JSON file's name: "" for resume.json, None for any other file."""
    path = PurePosixPath(file)
    found = _RESUME.fullmatch(path.stem) if path.suffix.lower() == ".json" else None
    if not found:
        return None
    return found["tag"] or (path.parent.name if language_of(path.parent.name) else "")
