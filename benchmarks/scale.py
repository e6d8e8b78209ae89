"""How searches and pages grow with the site. These run in this process, on the scratch home's own database."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from statistics import mean, median

from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from benchmarks.figures import Figure, ms
from benchmarks.synthetic import Library
from config import services
from config.postgres.migrating import migrate
from config.postgres.schema_and_locks import disconnect
from content.indexing import catch_up
from content.search import EACH_LIST, assistant_scope, fuse, search
from content.vectors.hnsw import build_vector_index, vector_index_name
from records.models import Kind, Record, Translation
from records.revision import revision

SIZES = (1_000, 10_000, 100_000)
QUESTIONS = 100
PAGES = ("/en/", "/en/cv/", "/fa/cv/", "/en/articles/", "/en/case-studies/", "/en/articles/page-0/", "/sitemap.xml")


@contextmanager
def empty_database() -> Iterator[None]:
    with services.running():
        try:
            migrate()
            call_command("flush", interactive=False, verbosity=0)
            yield
        finally:
            disconnect()


def _median_seconds(jobs: list[Callable[[], object]]) -> float:
    seconds = []
    for job in jobs:
        began = time.monotonic()
        job()
        seconds.append(time.monotonic() - began)
    return median(seconds)


def _index_scans(name: str) -> int:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_stat_force_next_flush()")
        cursor.execute("SELECT coalesce(max(idx_scan), 0) FROM pg_stat_user_indexes WHERE indexrelname = %s", [name])
        return int(cursor.fetchone()[0])


def _measure(library: Library) -> dict[str, float]:
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")  # as autovacuum would, a minute later
    build = _median_seconds([partial(build_vector_index, library.space)])
    scope = assistant_scope(revision(), "en")
    asked = [(library.space, vector) for vector in library.vectors(QUESTIONS)]
    words = [" ".join(wording) for wording in library.wordings(QUESTIONS, 4)]
    dense = [partial(fuse, "", "en", scope, embedded, EACH_LIST) for embedded in asked]
    whole = [partial(search, query, "en", scope, embedded, 24) for query, embedded in zip(words, asked, strict=True)]
    scans = [partial(job, exact=True) for job in dense[: QUESTIONS // 4]]
    before = _index_scans(vector_index_name(library.space))
    found = [{hit.chunk.pk for hit in job()} for job in dense]
    return {
        "indexed": (_index_scans(vector_index_name(library.space)) - before) / QUESTIONS,
        "whole": _median_seconds([*whole, *whole]),
        "dense": _median_seconds([*dense]),
        "recall": mean(
            len(ids & {hit.chunk.pk for hit in scan()}) / EACH_LIST for ids, scan in zip(found, scans, strict=False)
        ),
        "exact": _median_seconds([*scans]),
        "build": build,
    }


def searches() -> Iterator[Figure]:
    with empty_database():
        library, results = Library(), []
        for size in SIZES:
            with connection.cursor() as cursor:  # to load in bulk, and to time the build
                cursor.execute(f"DROP INDEX IF EXISTS {vector_index_name(library.space)}")
            library.grow(size)
            results.append(_measure(library))

    def each(key: str, shown: Callable[[float], str]) -> str:
        return ", ".join(shown(result[key]) for result in results)

    sizes = ", ".join(f"{size:,}" for size in SIZES)
    for key, measure in (("whole", f"A whole search at {sizes} chunks"), ("dense", "Its dense part")):
        steps = [larger[key] / smaller[key] for smaller, larger in pairwise(results)]
        ours = f"{each(key, ms)} (steps of {' and '.join(f'{step:.1f}' for step in steps)})"
        scan = f"an exact scan: {each('exact', ms)}" if key == "dense" else ""
        yield Figure(measure, ours, scan, "steps under 3", max(steps) < 3)
    reached = min(result["recall"] for result in results) >= 0.95
    yield Figure(f"Share of an exact scan's {EACH_LIST} results", each("recall", "{:.1%}".format), "", "95%", reached)
    yield Figure("Searches that used the HNSW index", each("indexed", "{:.0%}".format))
    yield Figure("Building that index", each("build", "{:.1f} s".format))


def _queries(path: str) -> int:
    with CaptureQueriesContext(connection) as queries:
        if (status := Client(headers={"host": "localhost"}).get(path).status_code) != 200:
            raise RuntimeError(f"{path} gave {status}")
    return len(queries)


def pages() -> Iterator[Figure]:
    counts = []
    with empty_database():
        Translation.objects.create(record=Record.objects.create(kind=Kind.PROFILE), lang="en", title="Ada Vale")
        for numbers in (range(3), range(3, 100)):
            kinds = [(kind, number) for kind in (Kind.ARTICLE, Kind.CASE_STUDY, Kind.WORK) for number in numbers]
            records = Record.objects.bulk_create(
                Record(kind=kind, slug="" if kind == Kind.WORK else f"page-{n}", date="2020") for kind, n in kinds
            )
            Translation.objects.bulk_create(
                Translation(record=record, lang="en", title="A title") for record in records
            )
            catch_up()  # or the first page would index them
            counts.append([_queries(path) for path in PAGES])
    ours = " and ".join(f"{min(each)} to {max(each)}" for each in counts)
    fixed = all(large <= small for small, large in zip(*counts, strict=True))
    yield Figure("Queries a page, with 10 and 301 records", ours, "", "no more with more records", fixed)
