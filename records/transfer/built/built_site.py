"""The pages of a built site as documents, each with the address that it is published at."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from urllib.parse import unquote

import regex
from bs4 import Tag
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from records.languages import FALLBACK, languages
from records.models import RESERVED_SLUGS, Kind
from records.presentation.addresses import old_address
from records.text.html_layout import EMBEDS, address_of, mend
from records.text.markdown_plain import plain, words_in
from records.text.slugs import slugify
from records.text.unseen import STRUCK
from records.text.words import storable
from records.transfer import field_parsers
from records.transfer.built import boilerplate
from records.transfer.built.build_pages import BuildPages, read_pages
from records.transfer.built.built_owner import owner_basics
from records.transfer.built.html_page import HEADINGS, HtmlPage, image_source, own_query, page_key, word_count, words_of
from records.transfer.built.moving_in import MovingIn
from records.transfer.built.served_files import Served
from records.transfer.career.site_sources import built_sources
from records.transfer.entries import Entry, Text, combine
from records.transfer.generated.project import Project
from records.transfer.generated.tags import Call, embed_link, is_embed
from records.transfer.images import Images
from records.transfer.read.documents import document_entries
from records.transfer.read.files import Files
from records.transfer.read.generators import SECTIONS
from records.transfer.read.html_markdown import markdown_of
from records.transfer.read.parsed_site import ParsedSite, json_resumes, merged_resumes
from records.transfer.read.publications import bibliography_documents, without_repeats
from records.transfer.read.resumes import cv_entries
from records.transfer.report import Invalid, Progress, Report, quoted

FEWEST_WORDS = 30  # with fewer beside its list of other pages, a page is only that list
LONGEST_SLUG, LONGEST_TITLE = 150, 500
_LIST = regex.compile(
    r"/(?:tags?|categor(?:y|ies)|authors|publication[-_]types?)(?:/[^/]*+)?$|/archives?(?:/[^\p{L}]*+)?$|/page/?\d++$"
    r"|^(?:/[a-z]{2}(?:-\w++)?)?/(?:search|sitemap)$"
)


@dataclass(eq=False)
class Content:
    page: HtmlPage
    lang: str
    path: str  # below the site's address, as `old_address` spells it
    translations: list[str]
    title: str
    date: str
    main: Tag


def _warn_of_wrapper(files: Files, pages: list[HtmlPage], report: Report) -> None:
    """A lone "bees/" may be the build's folder or the site's only section. A page's canonical address settles it."""
    canonical = ((page, link) for page in pages for link in page.links("link[rel~=canonical]"))
    if files.wrapper and not any(old_address(link) == old_address(page.address) for page, link in canonical):
        report.warn(
            files.wrapper,
            "",
            _("This folder holds every file, so it was taken for the top of the site. If not, add it to the address."),
        )


def _why_unread(page: HtmlPage, path: str, marked: bool) -> str:
    """`marked`: the site tells Pagefind which pages to read."""
    if page.forwards_to or path.endswith("/404"):
        return "404" if path.endswith("/404") else "refresh"
    if page.soup.select_one(":is(html, body):is([data-pagefind-ignore], [data-vouchfolio-ignore])"):
        return "data-pagefind-ignore"
    return "data-pagefind-body" if marked and not page.soup.select_one("[data-pagefind-body]") else ""


def _said(heading: Tag) -> str:
    """Its words, with 10⁶ kept from becoming 106."""
    return (
        " ".join(words_in(str(heading)).split()) if heading.find(["sup", "sub", "rt", *STRUCK]) else words_of(heading)
    )


def _title(page: HtmlPage, main: Tag, site_names: set[str]) -> str:
    h1 = next((h1 for h1 in main.find_all("h1", limit=2) if words_of(h1) not in site_names), None)
    heading = words_of(h1) if h1 else ""
    head = words_of(page.soup.title) if page.soup.title else ""
    own = " – ".join(part for part in page.title_parts if part not in site_names)
    # A text's own first heading may be an h1 too. It is the title only if the head agrees.
    title = _said(h1) if h1 and heading and (heading in head or not own) else page.meta("citation_title") or own or head
    return title or page.file


def _link_embeds(content: Content, report: Report) -> None:
    """A page here loads nothing from elsewhere. With its link, a section that holds only a video is not empty."""
    page, lost = content.page, []
    for embed in content.main.find_all(lambda tag: tag.name in EMBEDS or ("-" in tag.name and not words_of(tag))):
        call = Call(embed.name, {key: str(value) for key, value in embed.attrs.items()}, [])
        if not (any(parent is content.main for parent in embed.parents) and (embed.name in EMBEDS or is_embed(call))):
            continue
        source = "" if embed.name in EMBEDS else embed_link(call).rpartition("](")[2][:-1]
        if source := source or image_source(embed) or address_of(embed):
            embed.name, embed["src"] = "embed", page.resolved(source)
            mend(embed)
        else:
            lost.append(" ".join(filter(None, [f"<{embed.name}>", call.get("title")])))
            embed.extract()
    if lost:
        report.warn(page.file, "", _("Left out, because it names no address to link to: %s.") % ", ".join(lost))


def _contents(build: BuildPages, base: str, default: str, moving: bool, report: Report) -> list[Content]:
    pages = build.pages
    marked = any(page.soup.select_one("[data-pagefind-body]") for page in pages)
    parts = Counter(part for page in pages for part in set(page.title_parts))
    site_names = {part for part, count in parts.items() if count > max(1, len(pages) / 3)}
    contents, unread, repeated = [], defaultdict(list), boilerplate.repeated_prose(pages)
    for page in pages:
        path = old_address("/" + page.address.removeprefix(base.rstrip("/")).lstrip("/"))
        if not page.address.startswith(base.rstrip("/")):  # a link may escape the site's folder in another way
            path = "/" + old_address(page.address).removeprefix(old_address(base)).lstrip("/")
        if reason := build.unlisted.get(page) or _why_unread(page, path, marked):
            unread[reason].append(page.file)
        elif _LIST.search(path):
            unread[_("a list of other pages")].append(page.file)
        elif not (lang := field_parsers.language_of(page.tag or default)):
            report.warn(page.file, "", _("Left out: the site does not have the language %s.") % quoted(page.tag))
        else:
            translations, date = page.links("link[rel~=alternate][hreflang]"), page.date
            boilerplate.demote_false_headings(page)
            main = page.cut_to_content(repeated)
            contents.append(Content(page, lang, path, translations, _title(page, main, site_names), date, main))
    titles = {page_key(one.page.address): one.title for one in contents if one.path != "/" or "?" in one.page.address}
    undated = {page_key(one.page.address): words_of(one.main) for one in contents if not (one.date or one.page.is_post)}
    if folded := [content.page.file for content in contents if content.page.has_folded_text]:
        message = _("These pages have hidden text that only a script can show, and that text was left out: %s.")
        report.warn("", "JavaScript", message % ", ".join(folded))
    for content in list(contents):
        headings = content.main.find_all(["h1", "h2"], limit=2)
        listed = boilerplate.remove_teasers(content.page, content.main, titles, undated)
        for heading in (heading for heading in headings if content.title in (words_of(heading), _said(heading))):
            heading.extract()
        if (
            listed
            and word_count(content.main) < FEWEST_WORDS
            and not (content.page.is_post and content.date and listed < 3)
        ):
            unread[_("a list of other pages")].append(content.page.file)
            contents.remove(content)
    for content in contents if moving else ():
        _link_embeds(content, report)
    for spoken in [set(languages()), *({lang} for lang in languages())]:
        boilerplate.remove_repeats([content.main for content in contents if content.lang in spoken])
    for content in list(contents):
        boilerplate.remove_empty_headings(content.main)
        if not word_count(content.main):
            unread[_("no text of its own")].append(content.page.file)
            contents.remove(content)
    for reason, names in unread.items():
        report.warn("", reason, _("Left out: %s.") % ", ".join(names))
    return contents


def _text(content: Content, moving: bool) -> Text:
    page, main, anchors = content.page, content.main, dict[str, str]()
    for image in main.find_all(["img", "iframe", "video", "audio", "embed", "source"]):
        if not moving:
            image.extract()  # the pages that show them stay where they are
        else:
            image["src"] = (source := image_source(image)) and page.resolved(source)
    for link in main.select("a"):
        if link.find_parent(HEADINGS) or not link.get("href"):
            link.unwrap()
        else:
            link["href"] = page.resolved(link["href"])
    for heading in main.find_all(HEADINGS):
        holder = heading.parent if heading.parent and heading.parent.name == "section" else heading
        if name := heading.get("id") or holder.get("id"):
            anchors.setdefault(storable(plain(markdown_of(heading).lstrip("# "))), storable(str(name)))
    body = field_parsers.body(regex.sub(r"\n{3,}+", "\n\n", storable(markdown_of(main))))
    field_parsers.check_size(body)
    own = {
        "title": Truncator(storable(content.title)).chars(LONGEST_TITLE),
        "body": body,
        "tags": list(map(storable, page.metas("article:tag"))),
        "origin": page.address,
        "anchors": anchors,
        "draft": False,
    }
    # Whatever its date, the page is out already.
    return Text(page.file, content.lang, own=own, shared={"date": min(content.date, timezone.localdate().isoformat())})


def _groups(contents: list[Content], default: str) -> list[list[Content]]:
    """Pages that name each other by `hreflang`, one for each language, with the default language first."""
    by_address = {page_key(content.page.address): content for content in contents}
    groups, placed = [], set()
    for content in sorted(contents, key=lambda content: (content.lang != default, content.path)):
        if content not in placed:
            named = (by_address.get(page_key(address)) for address in content.translations)
            mutual = (
                other
                for other in named
                if other and other not in placed and page_key(content.page.address) in map(page_key, other.translations)
            )
            group = {other.lang: other for other in mutual if other.lang != content.lang}
            groups.append([content, *group.values()])
            placed.update(groups[-1])
    return groups


def _new_name(first: Content, taken: set[tuple[str, str]]) -> tuple[str, str]:
    *folders, name = [part for part in first.path.split("/") if part and not field_parsers.language_of(part)] or [
        "home"
    ]
    kind = next(
        (SECTIONS[folder] for folder in folders if folder in SECTIONS),
        Kind.ARTICLE if first.date and folders else Kind.PAGE,
    )
    name = first.title if own_query(first.page.address) else regex.sub(r"\.(?:php|aspx?|jsp)$", "", unquote(name))
    slug = slugify(name.replace(".", "-"))[:LONGEST_SLUG]
    if not slug or slug in RESERVED_SLUGS or (kind, slug) in taken:
        slug = f"{slug}-{hashlib.sha256(first.page.address.encode()).hexdigest()[:6]}".lstrip("-")
    return kind, slug


def _names(groups: list[list[Content]], files: Served) -> list[tuple[str, str]]:
    """The kind and slug of each group. A page that has been read before keeps its own."""
    earlier = [next(filter(None, (files.names.get(one.page.address) for one in group)), None) for group in groups]
    names: list[tuple[str, str]] = []
    for group, name in zip(groups, earlier, strict=True):
        names.append(name if name and name not in names else _new_name(group[0], files.taken))
        files.taken.add(names[-1])
        files.names.update({content.page.address: names[-1] for content in group})
    return names


def _entry(group: list[Content], name: tuple[str, str], default: str, moving: bool, report: Report) -> Entry:
    kind, slug = name
    entry = combine(kind, [_text(content, moving) for content in group], default, {}, report)
    entry.slug = slug
    if kind == Kind.PAGE:
        entry.shared.pop("date", None)
    return entry


def read_built_site(
    files: Files, published_at: str, language: str | None, report: Report, progress: Progress
) -> ParsedSite:
    """Raises ImportFailed with every error."""
    served = files if isinstance(files, Served) else Served(files.name, {})
    report.warnings += served.remarks
    try:
        base = served.name if served is files else field_parsers.site_address(published_at)
    except Invalid as error:
        report.error("", "--published-at", str(error))
        report.raise_errors()
    build = read_pages(files, base, report, progress)
    _warn_of_wrapper(files, build.pages, report)
    live = [page for page in build.pages if not (page.forwards_to or page in build.unlisted)]
    homes = [page for page in live if regex.fullmatch(r"(?:[a-z]{2}(?:-\w++)?/)?index\.html?", page.file)]
    homes = [page for page in live if page.address == served.home] or homes
    home = min(homes, key=lambda page: len(page.file), default=None)
    spoken = Counter(field_parsers.language_of(page.tag) for page in ([home] if home and home.tag else live))
    default = language or next((code for code, _count in spoken.most_common() if code), FALLBACK)
    basics = owner_basics(home, live)
    if served.moving:
        basics.pop("published_at_address", None)
    marked = any(page.soup.select_one("[data-pagefind-body]") for page in build.pages)
    read = [page for page in live if not _why_unread(page, "", marked)]
    careers = built_sources(files, read, base, default, report)  # before the pages lose their headers and sidebars
    groups = _groups(_contents(build, base, default, served.moving, report), default)
    taken, entries = _names(groups, served), []
    for group, name in zip(groups, taken, strict=True):
        try:
            entries.append(_entry(group, name, default, served.moving, report))
        except (Invalid, RecursionError) as error:
            report.error(
                group[0].page.file,
                "",
                str(error)
                if isinstance(error, Invalid)
                else _("It has too many values, or they are nested too deeply."),
            )
    if not entries:
        report.errors += report.warnings
        report.error(
            "", "", _("Found no page to read in %s. Expected the HTML files of a built site.") % quoted(files.name)
        )
    project, images = Project(files, report), Images(files, report)
    resumes = merged_resumes(
        project, json_resumes(project, default), {default: {"basics": basics}} if basics else {}, default, images
    )
    papers = document_entries(list(bibliography_documents(project, [], default, images)), default, report)
    paged = {entry.texts[entry.original].own["title"] for entry in entries if entry.kind == Kind.PUBLICATION}
    papers = [
        paper
        for paper in papers
        if paper.texts[paper.original].own["title"] not in paged and (paper.kind, paper.slug) not in taken
    ]
    entries = without_repeats([*(cv_entries(resumes, report) if resumes else []), *entries, *papers])
    report.raise_errors()
    site = ParsedSite(entries, resumes, default, images, careers=careers * all(one.gathered for one in resumes))
    if served.moving:
        return replace(site, presentation=MovingIn(served, entries, default, images, report).finish())
    return replace(site, published_at=base)
