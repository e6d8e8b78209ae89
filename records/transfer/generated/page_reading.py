"""A content file becomes a document, an introduction to a section, or only an address that leads on."""

import posixpath
from dataclasses import dataclass, field, replace
from typing import Any

import regex
from django.utils import timezone
from django.utils.translation import gettext as _

from records.models import WAITING_KINDS, Kind
from records.text.markdown_plain import plain, visible
from records.transfer import field_parsers
from records.transfer.entries import Fields, warn_of_tags
from records.transfer.generated import front_matter, markup
from records.transfer.generated.navigation import section_named
from records.transfer.generated.owner_resume import block_prose
from records.transfer.generated.project import Project, at, is_on
from records.transfer.generated.samples import sample_mark
from records.transfer.generated.source_page import SourcePage
from records.transfer.images import Images
from records.transfer.read.documents import Document, read_document
from records.transfer.read.generators import MARKDOWN
from records.transfer.report import Invalid, quoted
from records.transfer.schema import SHOW_BRACES

FEWEST_WORDS = 12  # with fewer, a page that the generator filled with a list has nothing of its own to say
_TAXONOMY = regex.compile(r"(?:tags?|categories|series|authors?|i18n)/")  # a file that describes a term of a list
_PLUMBING = regex.compile(r"404|search|sitemap|(?:.*-)?archives?|tags?|categories|admin|authors?|home|index")


@dataclass
class PageReader:
    project: Project
    images: Images
    default: str
    owner: tuple[str, str] = ("", "")  # the name that stands for the owner among authors, and their own
    filled: set[str] = field(default_factory=set)  # the sections that the site has records for
    forwards: list[tuple[SourcePage, str]] = field(default_factory=list)  # a page that is left out, and its section
    claimed: set[tuple[str, str]] = field(default_factory=set)  # the sections that have an introduction, by language

    def converted(self, page: SourcePage, text: str) -> markup.Converted:
        values = {"site.baseurl": "", "site.url": "", "base_path": "", "site.base_url": ""}

        def value_of(name: str) -> Any:
            return values.get(name, at({"site": self.project.settings, "page": page.front}, name))

        emoji = is_on(self.project.setting("enableEmoji")) or "jemoji" in str(self.project.setting("plugins"))
        is_html = posixpath.splitext(page.file)[1].lower() not in MARKDOWN
        try:
            return markup.convert(text, value_of, layout=page.location.layout, is_html=is_html, emoji=emoji)
        except (TimeoutError, RecursionError) as error:
            raise Invalid(_("It has too many values, or they are nested too deeply.")) from error

    def prose(self, page: SourcePage) -> str:
        """Of a page that goes into the profile."""
        own = "" if page.get("widget", "sections") else page.body
        found = self.converted(page, "\n\n".join(filter(None, [own, block_prose(page)])))
        warn_of_tags(found.unconverted, page.file, self.project.report)
        if mark := sample_mark("", "", visible(found.markdown)):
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
        section = section_named(name) or (listed.pop() if len(listed) == 1 and not _PLUMBING.fullmatch(name) else None)
        words = len(regex.findall(r"\p{Han}|\w++", plain(visible(found.markdown, blank=""))))
        machine_made = (
            found.lists or found.unconverted or section or page.file.endswith(".astro") or _PLUMBING.fullmatch(name)
        )
        if (
            name == "404"
            or _TAXONOMY.match(page.location.below)
            or (words < FEWEST_WORDS and machine_made)
            or (found.lists and _PLUMBING.fullmatch(name))
            or not (words or "](" in found.markdown or "<img" in found.markdown)
        ):
            self.forwards.append(
                (page, "search" if name == "search" else section or section_named(page.location.name) or "")
            )
            return None
        # "Portfolio" over no project is a page of its own, and a hand-written list of talks is the talks.
        fits = section and (section in self.filled or section.startswith(name) or section in ("cv", "contact"))
        if section and fits and not page.fate.unpublished and (section, page.lang) not in self.claimed:
            self.claimed.add((section, page.lang))
            return section
        return name.lstrip("_") if section_named(name) != name else f"{name}-page"

    def read(self, page: SourcePage) -> Document | None:
        report, location, front, body = self.project.report, page.location, dict(page.front), page.body
        found = markup.Converted(body)
        if not is_on(at(front, SHOW_BRACES)):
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
                location = replace(location, name=slug, key=location.key if not section_named(slug) else slug)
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
        document = read_document(Fields(front, page.file, "", report), body, location, self.default, self.images)
        if document:
            self._hold_back(page, document)
        return document

    def _hold_back(self, page: SourcePage, document: Document) -> None:
        own, report = document.text.own, self.project.report
        mark = self.project.generator and sample_mark(
            own.get("title"), own.get("tags"), f"{own.get('summary', '')}\n{visible(own['body'])}"
        )
        if page.fate.unpublished:
            report.warn(
                page.file, "", _("It is a draft, because the original does not publish it: %s.") % page.fate.unpublished
            )
        elif mark and not own["draft"]:
            report.warn(page.file, "", _("It is a draft, because it looks like the theme's sample: %s.") % quoted(mark))
        own["draft"] = bool(own["draft"] or page.fate.unpublished or mark)
        if (
            page.fate.due
            and page.fate.due > timezone.now()
            and (page.location.kind not in WAITING_KINDS or not document.text.shared.get("date"))
        ):
            own.setdefault("publish_at", page.fate.due)
