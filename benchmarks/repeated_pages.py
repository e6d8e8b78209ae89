"""Pages that are cached already, as fast as `wrk` can ask for them. The peer serves the very same HTML."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from statistics import median

from benchmarks import peers
from benchmarks.crowd import ARTICLES, large_site
from benchmarks.figures import Figure
from tests import web

SECONDS, ROUNDS, CONNECTIONS, TARGET = 5, 3, 32, 2
GUNICORNS = ((2, 1), (5, 1), (2, 4))  # workers and threads; the fastest counts
_SCRIPT = """
local n = 0
request = function() n = n + 1; return wrk.format("GET", "/en/articles/notes-" .. (n * 7) %% %d .. "/") end
"""


def rate(port: int) -> float:
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
        print(_SCRIPT % ARTICLES, file=script, flush=True)
        options = ["-t1", f"-c{CONNECTIONS}", f"-d{SECONDS}", "-H", "Accept-Encoding: gzip", "-s", script.name]
        said = subprocess.check_output(["wrk", *options, f"http://127.0.0.1:{port}"], text=True)
    if "Non-2xx" in said:
        raise RuntimeError(f"Some pages failed:\n{said}")
    return float(re.findall(r"Requests/sec: +([\d.]+)", said)[0])


def repeated_pages() -> Iterator[Figure]:
    if not shutil.which("wrk"):
        raise RuntimeError("This row needs the program wrk.")
    with large_site() as stack, ExitStack() as servers:
        slugs, ports = (f"notes-{number}" for number in range(ARTICLES)), [web.free_port() for _ in GUNICORNS]
        articles = {slug: web.get(f"http://127.0.0.1:{stack.port}/en/articles/{slug}/").text for slug in slugs}
        for port, (workers, threads) in zip(ports, GUNICORNS, strict=True):
            job = {"articles": articles, "port": port, "workers": workers, "threads": threads}
            servers.enter_context(peers.serving("wagtail_site", **job))
        _warming, *rounds = ([rate(port) for port in (stack.port, *ports)] for _ in range(2 + ROUNDS))
    ours, *theirs = map(median, zip(*rounds[1:], strict=True))
    ratio = ours / max(theirs)
    shown = f"{ours:,.0f}, {ratio:.2f} of the peer", f"Wagtail {max(theirs):,.0f}"
    yield Figure("Repeated pages a second", *shown, f"{TARGET} or more", ratio >= TARGET)
