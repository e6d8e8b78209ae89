import pytest
from django.test import RequestFactory

from config.web.visitor_key import visitor_key


def key(seen="192.0.2.1", forwarded=None):
    return visitor_key(RequestFactory().get("/", REMOTE_ADDR=seen, headers={"X-Forwarded-For": forwarded or ""}))


@pytest.mark.parametrize(
    ("proxies", "forwarded", "counted_as"),
    [
        (0, "198.51.100.1", "192.0.2.1"),
        (1, "", "192.0.2.1"),
        (1, "203.0.113.9, 198.51.100.1", "198.51.100.1"),
        (2, "203.0.113.9, 198.51.100.1, 10.0.0.1", "198.51.100.1"),
        (2, "203.0.113.9", "192.0.2.1"),
        (1, "198.51.100.1:4711", "198.51.100.1"),
        (1, "::ffff:198.51.100.1", "198.51.100.1"),
        (1, "[2001:DB8:0:1:ffff::7]:443", "2001:db8:0:1::1"),
    ],
)
def test_a_visitor_is_what_the_trusted_proxy_saw(settings, proxies, forwarded, counted_as):
    settings.TRUSTED_PROXIES = proxies
    assert key(forwarded=forwarded) == key(counted_as) != key("2001:db8:0:2::1")
