"""No test here can reach any address but its own server's: the resolver and the connecting are both stubbed."""

import socket
from types import SimpleNamespace

import pytest

from records.models import LiveSite
from records.tasks import refresh_site
from records.transfer import ImportFailed
from records.transfer.live import import_address
from records.transfer.live.refreshing import refresh_soon
from tests.records.transfer.live.invented_pages import SITE, moved

PUBLIC = "93.184.216.34"


@pytest.fixture
def net(host, monkeypatch):
    net = SimpleNamespace(site=host(SITE), names={"ada.example": [PUBLIC]}, resolved=[], dialled=[])
    port, real = int(net.site.url.rpartition(":")[2]), socket.getaddrinfo

    def resolve(name, *arguments, **options):
        if name not in net.names:
            return real(name, *arguments, **options | {"flags": socket.AI_NUMERICHOST})
        net.resolved.append(name)
        return [(0, socket.SOCK_STREAM, 0, "", (number, 0)) for number in net.names[name]]

    def connect(address, *arguments, **options):
        net.dialled.append(address[0])
        (connection := socket.socket()).connect(("127.0.0.1", port))
        return connection

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(socket, "create_connection", connect)
    monkeypatch.setenv("http_proxy", "http://proxy.example:1")
    return net


def test_an_address_that_is_not_global_is_never_dialled(net):
    inner = "127.0.0.1 10.0.0.1 192.168.0.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 192.0.0.192 ::1 fe80::1 fd00::1"
    for number in [*inner.split(), "fec0::1", "ff0e::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"]:
        net.names["ada.example"] = [PUBLIC, number]
        with pytest.raises(ImportFailed, match="not on the public internet"):
            import_address("http://ada.example", public_only=True)
    for address in (net.site.url, "http://2130706433/", "http://[::1]/"):
        with pytest.raises(ImportFailed, match="not on the public internet"):
            import_address(address, public_only=True)
    assert not net.dialled


@pytest.mark.parametrize("path", ["/", "/robots.txt"])
def test_nor_after_a_redirect(net, path):
    net.names["inner.example"], net.site.replies[path] = ["10.0.0.1"], moved("http://inner.example/")
    with pytest.raises(ImportFailed, match=r"inner.example.*not on the public internet"):
        import_address("http://ada.example", public_only=True)
    assert set(net.dialled) == {PUBLIC}


def test_the_checked_address_is_the_one_dialled_and_a_refresh_checks_again(net):
    assert len(import_address("http://ada.example", public_only=True).added) == 5
    assert net.resolved == ["ada.example"] and set(net.dialled) == {PUBLIC}
    assert {headers["Host"] for _path, _status, headers in net.site.log} == {"ada.example"}
    net.names["ada.example"] = ["10.0.0.1"]
    refresh_soon()
    refresh_site()
    assert "not on the public internet" in LiveSite.objects.get().problem and set(net.dialled) == {PUBLIC}
