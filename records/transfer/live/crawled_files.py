"""A crawl as the files of a built site: its pages, and the stylesheets, PDFs and images that they need."""

import mimetypes
import posixpath
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote, urlsplit

from django.utils.translation import gettext as _

from records.transfer.built.served_files import Served
from records.transfer.images import IMAGE_LIMIT, IS_IMAGE, IS_PDF
from records.transfer.live.copies import Reply, body_of, open_body
from records.transfer.live.crawling import Crawl
from records.transfer.live.fetching import Wanted
from records.transfer.live.site_replies import PDF, UNTYPED
from records.transfer.live.web_addresses import Scope

MOST_FILES = 5000  # the images and PDFs of a move
_IMAGE = Wanted(f"image/.*+|{UNTYPED}", IMAGE_LIMIT)


def _stem(address: str, ending: str, scope: Scope) -> str:
    """Of the file that a static host would serve at the address."""
    url = urlsplit(address)
    path = unquote(url.path) + "/" * (url.path + "/" == scope.folder)
    name = path.removeprefix(unquote(scope.folder))
    name = posixpath.normpath(f"/{name}{'index' * (not posixpath.basename(name))}").lstrip("/")
    name = name[: -len(ending)] if name.lower().endswith(ending) else name
    return name + (f"?{unquote(url.query).replace('/', '-')}" if url.query and ending == ".html" else "")


def _to_copy(crawl: Crawl) -> Iterator[tuple[str, Wanted]]:
    for page in (page for page in crawl.pages.values() if not page.noindex):
        paths = {link: link.partition("#")[0].partition("?")[0] for link in page.links}
        yield from ((link, PDF) for link, path in paths.items() if IS_PDF.search(path))
        yield from ((link, _IMAGE) for link, path in paths.items() if IS_IMAGE.search(path))
        yield from ((link, _IMAGE) for link in page.images)


def _pdfs_and_images(crawl: Crawl, moving: bool) -> Iterator[tuple[Reply, str]]:
    """Each with the ending that its file needs."""
    site, wanted = crawl.site, dict.fromkeys(crawl.cvs, PDF)
    for link, kind in dict(_to_copy(crawl) if moving else ()).items():
        wanted.setdefault(site.scope.own(link), kind)
    if len(wanted) > MOST_FILES:
        site.limits.add(_("The limit of %d files was reached.") % MOST_FILES)
    for done, (address, kind) in enumerate(list(wanted.items())[:MOST_FILES]):
        crawl.progress("fetching", len(crawl.pages) + done, len(crawl.pages) + len(wanted))
        if not (reply := site.follow(address, kind)):
            continue
        if kind is _IMAGE:
            named = IS_IMAGE.search(urlsplit(reply.address).path)
            yield reply, named[0].lower() if named else mimetypes.guess_extension(reply.media_type) or ".png"
        elif reply.noindex:
            site.left_out["noindex"].append(address)
        elif b"%PDF-" in body_of(reply)[:1024]:
            yield reply, ".pdf"


def files_of(crawl: Crawl, moving: bool) -> Served:
    site = crawl.site
    kept = [
        *((site.replies[address], ".html") for address in crawl.pages),
        *((reply, ".css") for reply in crawl.stylesheets.values()),
        *_pdfs_and_images(crawl, moving),
    ]
    openers, addresses = dict(site.robots), {}
    for reply, ending in sorted(dict(kept).items(), key=lambda pair: pair[0].address):
        stem = _stem(reply.address, ending, site.scope)
        name, number = stem + ending, 1
        while name in openers:
            name = f"{stem}-{(number := number + 1)}{ending}"
        openers[name], addresses[name] = partial(open_body, reply.digest), reply.address
    redirects = {address: reply.location for address, reply in site.replies.items() if reply.location}
    home = crawl.pages.get(crawl.home)
    return Served(
        site.scope.base,
        dict(openers),
        addresses=addresses,
        aliases={address: to for address, to in (redirects | crawl.aliases).items() if address != crawl.missing},
        home=crawl.home,
        noindex={address for address, page in crawl.pages.items() if page.noindex},
        cvs=[link for link in crawl.cvs if home and link in map(site.scope.own, home.cvs)],
        moving=moving,
        remarks=site.remarks(),
    )
