from contextlib import ExitStack

import pytest

from records.transfer.live import copies
from tests.live_server import website


@pytest.fixture
def host(db, monkeypatch, tmp_path):
    """`host({"/": "…"})` starts a website."""
    monkeypatch.setattr(copies, "_folder", lambda: tmp_path / "crawled")
    with ExitStack() as running:
        yield lambda replies, **options: running.enter_context(website(replies, **options))
