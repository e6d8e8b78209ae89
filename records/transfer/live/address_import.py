"""An import from an address: crawl it, import what came, and remember whether to refresh it."""

import posixpath
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import unquote, urlsplit

from django.utils import timezone
from django.utils.translation import gettext as _

from config.postgres.schema_and_locks import exclusively
from records.live_sites import INTERVAL, LiveSite
from records.models import Kind, Translation
from records.transfer.built.served_files import Served
from records.transfer.importing import import_site
from records.transfer.live import page_names
from records.transfer.live.copies import keep_replies, kept_replies, open_body
from records.transfer.live.crawled_files import files_of
from records.transfer.live.crawling import Crawl
from records.transfer.live.fetching import Fetcher
from records.transfer.live.public_hosts import NotPublic
from records.transfer.live.site_replies import PAGE, SiteReplies
from records.transfer.live.web_addresses import origin_of, typed_address
from records.transfer.read.files import Files
from records.transfer.report import ImportFailed, Invalid, Progress, Remark, Report, printable, quoted

LOCK = "crawl"  # one at a time, because all share the folder of copies


def _crawled(site: SiteReplies, move: bool, prune: bool, progress: Progress) -> Served:
    """Raises ImportFailed where an import would remove a page for want of a reply."""
    stored = Translation.objects.exclude(origin="").exclude(record__kind=Kind.PROFILE)
    crawl = Crawl(site, list(stored.values_list("origin", flat=True)), progress)
    crawl.run()
    failed = {address for address in crawl.known if site.unread.get(address, "") not in ("", site.fetcher.limit_met)}
    needed = failed if len(failed) > max(1, len(crawl.known) / 2) else set() if prune else crawl.lacking & crawl.known
    if needed:
        message = _("These pages were imported before, and could not be read: %s.") % site.some_of(needed)
        raise ImportFailed([*site.remarks(), Remark("", "", message)])
    if not crawl.pages:
        raise ImportFailed(site.remarks())
    return files_of(crawl, move)


def _fetch(
    address: str, fetcher: Fetcher, move: bool, refreshed: LiveSite | None, options: dict[str, Any]
) -> tuple[SiteReplies, Files]:
    progress = options.get("progress") or (lambda step, done, total: None)
    progress("fetching", 0, 1)
    site = SiteReplies(fetcher, address)
    if refreshed and site.scope.base != refreshed.base:  # a domain that has lapsed may lead anywhere
        raise Invalid(_("It now leads to %s. If that is your site, import it from there.") % site.scope.base, address)
    if not PAGE.takes(site.home.media_type):  # the address of a CV
        if refreshed:
            raise Invalid(_("This is not a web page."), address)
        name = posixpath.basename(unquote(urlsplit(site.home.address).path)).removesuffix(".pdf") + ".pdf"
        return site, Files(name, {name: partial(open_body, site.home.digest)}, lone=True)
    return site, _crawled(site, move, bool(options.get("prune")), progress)


def _import(
    address: str, move: bool, public_only: bool, reuse: bool, refreshed: LiveSite | None, options: dict[str, Any]
) -> Report:
    copies = kept_replies()
    fetcher = Fetcher(address, copies, public_only=public_only, reuse=reuse and not options.get("dry_run"))
    try:
        with fetcher.client:
            site, files = _fetch(address, fetcher, move, refreshed, options)
        if not isinstance(files, Served):
            return import_site(files, **options)
        names = page_names.remembered(files, is_refresh=bool(refreshed))
        withheld = {*options.pop("withheld", ()), *page_names.held_and_gone(names)}
        report = import_site(files, published_at=files.name, withheld=withheld, **options)
        if report.dry_run:
            followed = tuple(f"{origin_of(base)}/" for base in LiveSite.objects.values_list("base", flat=True))
            copies = {at: reply for at, reply in copies.items() if at.startswith(followed)}
            copies |= {at: replace(reply, reviewed=True) for at, reply in site.replies.items()}
            return report
        copies = {} if move and not site.unread else site.replies
    finally:
        keep_replies(copies)
    now = timezone.now()
    done = {"names": page_names.after_import(names, files), "refreshed": now, "problem": "", "mailed": False}
    done["notes"] = "\n".join(map(str, files.remarks))
    if move:
        LiveSite.objects.all().delete()
    elif refreshed:
        LiveSite.objects.update(**done)  # the owner may have stopped it meanwhile
    else:
        chosen = {"address": address, "base": files.name, "public_only": public_only, "due": now + INTERVAL}
        LiveSite.objects.update_or_create(pk=1, defaults=done | chosen | {"language": options.get("language") or ""})
    return report


def import_address(
    url: str,
    *,
    move: bool = False,
    public_only: bool = False,
    reuse: bool = True,
    refreshed: LiveSite | None = None,
    **options: Any,
) -> Report:
    """Import a live site. `options` are those of `import_site`. Raises ImportFailed, having changed nothing.

    The site stays where it is and is refreshed daily, unless `move` makes its pages this site's own. `public_only`
    refuses every host that is not on the public internet. With `reuse`, an import takes what a dry run read in the last
    hour, so it stores what was reviewed. `refreshed` is the row that the worker is refreshing.
    """
    try:
        address = typed_address(url)
        with exclusively(LOCK):
            return _import(address, move, public_only, reuse, refreshed, options)
    except Invalid as error:
        raise ImportFailed([Remark(printable(error.field), "", printable(str(error)))]) from error
    except NotPublic as error:
        message = _("%s is not on the public internet. Only the command line may import from such an address.")
        raise ImportFailed([Remark("", "", message % quoted(error))]) from error
    except OSError as error:
        raise ImportFailed([Remark("", "", _("The pages could not be stored: %s") % error)]) from error
