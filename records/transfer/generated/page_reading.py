"""A content file becomes a document, an introduction to a section, or only an address that leads on."""

import posixpath
from dataclasses import dataclass, field, replace

import regex
from django.utils.translation import gettext as _

from records.models import LISTS, Kind
from records.text.markdown_plain import plain, visible
from records.transfer import field_parsers
from records.transfer.built.build_verdicts import NOT_BUILT
from records.transfer.entries import Fields, Text, warn_of_held_text, warn_of_tags
from records.transfer.generated import front_matter, markup, page_markup
from records.transfer.generated.fates import doubt_reason
from records.transfer.generated.list_folders import ListFolders
from records.transfer.generated.navigation import section_named
from records.transfer.generated.owner_resume import block_prose
from records.transfer.generated.project import Project, at, is_on
from records.transfer.generated.samples import sample_mark
from records.transfer.generated.source_page import SourcePage
from records.transfer.generated.theme import Theme
from records.transfer.images import Images
from records.transfer.read.documents import Document, read_document
from records.transfer.read.switches import read_switches
from records.transfer.report import quoted
from records.transfer.schema import SHOW_BRACES, folded

FEWEST_WORDS = 12  # with fewer, a page that the generator filled with a list has nothing of its own to say
_TAXONOMY = regex.compile(r"(?:tags?|categories|series|authors?|i18n)/")  # a file that describes a term of a list
_PLAIN_FLAGS = ("draft", "published")  # their owner needs no word on why the page is a draft
_PLUMBING = regex.compile(r"404|search|sitemap|(?:.*-)?archives?|tags?|categories|admin|authors?|home|index")


def _is_held_biography(page: SourcePage) -> bool:
    return page.location.below.startswith("author") and not page.fate.may_be_shown


@dataclass
class PageReader:
    project: Project
    theme: Theme
    images: Images
    default: str
    lists: ListFolders
    owner: tuple[str, str] = ("", "")  # the name that stands for the owner among authors, and their own
    filled: set[str] = field(default_factory=set)  # the sections that the site has records for
    forwards: list[tuple[SourcePage, str]] = field(default_factory=list)  # a page that is left out, and its section
    claimed: set[tuple[str, str]] = field(default_factory=set)  # the sections that have an introduction, by language

    def converted(self, page: SourcePage, text: str) -> markup.Converted:
        found = page_markup.converted(self.project, self.theme, page, text)
        if page.shown:
            found.markdown, missing = page.shown.without_the_rest(found.markdown)
            found.held += missing
        if not (page.fate.unpublished and not page.fate.headless):
            warn_of_held_text(found.held, page.file, self.project.report)
        return found

    def prose(self, page: SourcePage) -> str:
        """Of a page that goes into the profile."""
        own = "" if page.get("widget", "sections") else page.body
        found = self.converted(page, "\n\n".join(filter(None, [own, block_prose(page)])))
        warn_of_tags(found.unconverted, page.file, self.project.report)
        if mark := sample_mark("", "", found.markdown):
            self.project.report.warn(page.file, "", _("Left out: %s is the theme's placeholder.") % quoted(mark))
            return ""
        return (
            field_parsers.body(self.images.rewrite(found.markdown, page.file))
            if plain(visible(found.markdown)) or regex.search(r"!\[|<img", found.markdown)
            else ""
        )

    def _as_free_page(self, page: SourcePage, found: markup.Converted) -> str | None:
        """Its slug, or None if it has nothing to say."""
        address = (page.fate.addresses or [""])[0]
        name = regex.sub(r"\.html?$", "", address.strip("/").rpartition("/")[2]) or page.location.name
        listed = {section_named(name) for name in found.lists} - {None}
        own = None if _PLUMBING.fullmatch(name) else self.lists.shown_by(page, found.lists)
        section = section_named(name) or (listed.pop() if len(listed) == 1 and not _PLUMBING.fullmatch(name) else None)
        # A page of recent posts that bears another section's name, such as a CV, is that section's.
        own = own if self.lists.shown_by(page) or section_named(name) in (None, LISTS[Kind.ARTICLE]) else None
        section = own or section
        words = len(regex.findall(r"\p{Han}|\w++", plain(visible(found.markdown, blank=""))))
        machine_made = (
            found.lists or found.unconverted or section or page.file.endswith(".astro") or _PLUMBING.fullmatch(name)
        )
        if (
            found.held
            and not (found.lists or section or _PLUMBING.fullmatch(name))
            and not page.file.endswith(".astro")
        ):
            return name.lstrip("_")  # its owner may yet want what is held back
        if (
            name == "404"
            or (_TAXONOMY.match(page.location.below) and not _is_held_biography(page))
            or (
                words < FEWEST_WORDS and machine_made and not regex.search(r"\.pdf\)", visible(found.markdown), regex.I)
            )
            or (found.lists and _PLUMBING.fullmatch(name))
            or not (words or "](" in found.markdown or "<img" in found.markdown)
        ):
            section = own or self.lists.around(page) or section or section_named(page.location.name)
            self.forwards.append((page, "search" if name == "search" else section or ""))
            return None
        # "Portfolio" over no project is a page of its own, and a hand-written list of talks is the talks.
        fits = section and (own or section in self.filled or section.startswith(name) or section in ("cv", "contact"))
        if section and fits and page.fate.is_listed and (section, page.lang) not in self.claimed:
            self.claimed.add((section, page.lang))
            return section
        return name.lstrip("_") if section_named(name) != name else f"{name}-page"

    def read(self, page: SourcePage) -> Document | None:
        report, location, body = self.project.report, page.location, page.body
        spent = read_switches(page.front).spent
        front = {key: value for key, value in page.front.items() if key not in spent}
        found = markup.Converted(body)
        if page.shown or not is_on(at(front, SHOW_BRACES)):
            found = self.converted(page, "\n\n".join(filter(None, [body, block_prose(page)])))
        body, front[SHOW_BRACES] = found.markdown, True
        if location.layout != "own":
            if location.kind == Kind.PAGE:
                if not (slug := self._as_free_page(page, found)):
                    if location.name != "404":
                        report.warn(
                            page.file,
                            "",
                            _("Left out: it only holds what the generator fills in. Its address redirects."),
                        )
                    return None
                introduces = section_named(slug) or (slug, page.lang) in self.claimed
                location = replace(location, name=slug, key=slug if introduces else location.key)
                front = {key: value for key, value in front.items() if key.lower() not in ("slug", "sections", "date")}
                front["title"] = at(front, "title") or (
                    "" if regex.match(r"\s*+# ", body) else slug.replace("-", " ").capitalize()
                )
            title = regex.escape(str(at(front, "title") or "\0"))  # a layout that prints no title leaves it to the text
            body = regex.sub(rf"(?i)\A\s*+(?:#{{1,2}} {title}|{title}[ \t]*+\n=++)[ \t]*+(?:\n|\Z)", "", body)
            body = front_matter.tidy(front, body, location.kind, page.file, self.images, self.owner)
            if cite := self.project.files.find(f"{posixpath.dirname(page.file)}/cite.bib"):
                front.setdefault("bibtex", self.project.source(cite))
        warn_of_tags(found.unconverted, page.file, report)
        document = read_document(
            Fields(front, page.file, "", report), body, location, self.default, self.images, page.fate.due
        )
        if document:
            self._hold_back(page, document.text)
            if location.kind in LISTS and (name := self.lists.list_of(page)) != LISTS[location.kind]:
                document.text.own["tags"] = [*document.text.own.get("tags", []), f"{name}/"]
        return document

    def _hold_back(self, page: SourcePage, text: Text) -> None:
        own, fate = text.own, page.fate
        mark = self.project.generator and sample_mark(
            own.get("title"), own.get("tags"), f"{own.get('summary', '')}\n{own['body']}"
        )
        if fate.expires:
            text.shared["expires_at"] = min(fate.expires, text.shared.get("expires_at", fate.expires))
        if fate.unlisted:
            text.shared["unlisted"] = True
        if own["draft"] or (folded(fate.unpublished) in _PLAIN_FLAGS and fate.unpublished in page.front):
            own["draft"] = True
        elif fate.unpublished == NOT_BUILT:
            text.hold_back(_("It is a draft, because the build does not show it."))
        elif fate.unpublished:
            text.hold_back(_("It is a draft, because the original does not publish it: %s.") % fate.unpublished)
        elif fate.doubt:
            text.hold_back(doubt_reason(fate.doubt))
        elif mark:
            text.hold_back(_("It is a draft, because it looks like the theme's sample: %s.") % quoted(mark))
        elif fate.unlisted and fate.unlisted != "unlisted":
            text.held = _("It is unlisted, as on the original: %s.") % fate.unlisted
