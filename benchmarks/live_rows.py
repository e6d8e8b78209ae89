"""Reading a live site of 200 pages, and refreshing it. This runs in this process, against a server on loopback."""

import random
import time
from collections.abc import Iterator

from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks.figures import Figure
from benchmarks.scale import empty_database
from content.indexing import catch_up
from content.models import Chunk
from records.models import LiveSite, Translation
from records.tasks import refresh_site
from records.transfer.live import import_address
from tests.live_server import website

PAGES = 200
_WORDS = "tide gauge harbour rope survey chart depth buoy keel mast dawn north slow reads holds turns the a of".split()  # noqa: SIM905


def _pages() -> dict[str, str]:
    chance, paths = random.Random(1), ["/", *(f"/posts/note-{number}/" for number in range(1, PAGES))]
    menu = "".join(f'<a href="{path}">Menu</a>' for path in paths[:8])
    pages = {}
    for number, path in enumerate(paths):
        text = "".join(f"<p>{' '.join(chance.choices(_WORDS, k=80))}.</p>" for _ in range(8))
        onward = f'<nav>{menu}<a href="{paths[(number + 1) % PAGES]}">Next</a></nav>'
        pages[path] = f'<html lang="en"><title>Note {number}</title>{onward}<main><h1>Note {number}</h1>{text}</main>'
    return pages


def refresh() -> Iterator[Figure]:
    with empty_database(), website(_pages()) as site:
        began = time.monotonic()
        import_address(site.url)
        seconds, read = time.monotonic() - began, Translation.objects.documents().count()
        yield Figure(f"A first crawl and import of {read} pages, before embedding", f"{seconds:.1f} s")
        catch_up()
        passages = set(Chunk.objects.values_list("pk", "embedded_text"))
        for site.validators, server in ((True, "with ETags"), (False, "with no validators")):
            site.log.clear()
            LiveSite.objects.update(due="2000-01-01T00:00Z")
            with CaptureQueriesContext(connection) as queries:
                began = time.monotonic()
                refresh_site()
                seconds = time.monotonic() - began
                catch_up()
            writes = [query["sql"] for query in queries if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
            written = sum(LiveSite._meta.db_table not in sql for sql in writes)  # that row holds the refresh's time
            new = len(set(Chunk.objects.values_list("pk", "embedded_text")) - passages)
            ours = f"{seconds:.1f} s; {len(site.asked(200))} downloaded, {new} passages to embed, {written} writes"
            worked = read == PAGES <= len(site.log) and not LiveSite.objects.get().problem
            measure = f"A refresh of {PAGES} unchanged pages, {server}"
            yield Figure(measure, ours, "", "nothing embedded or written", worked and not new and not written)
