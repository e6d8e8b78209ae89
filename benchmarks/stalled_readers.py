"""Readers who ask for a large PDF and then take none of it."""

import random
import re
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.running_site import running
from config import folders
from tests import web

READERS, SIZE, PATIENCE = 50, 20 * 2**20, 120


def _connections(port: int) -> list[int]:
    """The bytes that the kernel holds for each reader who is still connected to this port."""
    rows = (line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:])
    return [int(row[4].partition(":")[0], 16) for row in rows if row[1].endswith(f":{port:04X}") and row[3] == "01"]


def stalled_readers() -> Iterator[Figure]:
    (site := folders.home() / "pdf-site" / "articles").mkdir(parents=True)
    (site / "atlas.pdf").write_bytes(b"%PDF-1.4\n" + random.Random(1).randbytes(SIZE))
    (site / "atlas.md").write_text("# Atlas\n\nHere is [the atlas](atlas.pdf).")
    with running("pdf", site.parent) as stack, ExitStack() as readers:
        address = re.findall(
            r'href="(/media/[^"]+)"', web.get(f"http://127.0.0.1:{stack.port}/en/articles/atlas/").text
        )
        time.sleep(10)  # the worker is still starting
        before, began = stack.memory(), time.monotonic()
        for _ in range(READERS):
            reader = readers.enter_context(socket.create_connection(("127.0.0.1", stack.port)))
            reader.sendall(f"GET {address[0]} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        time.sleep(5)
        each = (stack.memory() - before + sum(_connections(stack.port))) / READERS
        while (left := _connections(stack.port)) and time.monotonic() < began + PATIENCE:
            time.sleep(1)
    ours = f"{each / 1e6:.2f} MB each; {READERS - len(left)} dropped within {time.monotonic() - began:.0f} s"
    measure = f"{READERS} stalled readers of a 20 MB PDF"
    yield Figure(measure, ours, "", "1 MB each, and dropped", each < 1e6 and not left)
