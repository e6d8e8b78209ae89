import os
import socket
import sys

import pytest

from config.errors import SetupError
from config.services import download
from tests import web


@pytest.fixture
def silent_network(monkeypatch, tmp_path):
    """An empty cache, behind a proxy that never answers."""
    monkeypatch.setenv("VOUCHFOLIO_CACHE", str(tmp_path))
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        for name, value in web.through_proxy(f"http://127.0.0.1:{proxy.getsockname()[1]}").items():
            monkeypatch.setenv(name, value)
        yield proxy


def test_a_failed_download_leaves_none_of_rattlers_threads_to_crash_the_exit(silent_network):
    silent_network.close()
    with pytest.raises(SetupError, match=r"Could not fetch Caddy; check the network and retry\. \S"):
        download.CADDY.programs()
    assert "rattler" not in sys.modules


def test_the_installed_version_stays_when_the_search_for_patches_times_out(
    silent_network, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(download, "LOOKING_SECONDS", 0.2)
    (tmp_path / "caddy-old").mkdir()
    (mark := tmp_path / "caddy-old" / "installed").touch()
    download.CADDY.take_patches()
    assert capsys.readouterr().err == ""  # looked for within the week

    os.utime(mark, (0, 0))
    download.CADDY.take_patches()
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith("Keeping the installed Caddy.")
    assert line.endswith("TimeoutError")
    assert download.CADDY.programs() == tmp_path / "caddy-old" / "bin"
