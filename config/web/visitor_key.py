"""Who is asking, as far as limits need to know. A raw address goes no further than this file."""

import ipaddress

from django.conf import settings
from django.http import HttpRequest
from django.utils.crypto import salted_hmac


def _seen_address(request: HttpRequest) -> str:
    """Each trusted proxy appends the address that it saw. Whatever stands before that is the client's own claim."""
    forwarded = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
    if 0 < settings.TRUSTED_PROXIES <= len(forwarded) and forwarded[-settings.TRUSTED_PROXIES].strip():
        return str(forwarded[-settings.TRUSTED_PROXIES].strip())
    return str(request.META.get("REMOTE_ADDR", ""))


def _network(seen: str) -> str:
    # Some proxies add the port: 192.0.2.1:443, [2001:db8::1]:443.
    host = seen.partition("]")[0].lstrip("[") if seen.count(":") != 1 else seen.partition(":")[0]
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return "unknown"
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return str(address)


def visitor_key(request: HttpRequest) -> str:
    """A keyed hash of the visitor's IPv4 address or IPv6 /64."""
    return salted_hmac("visitor", _network(_seen_address(request)), algorithm="sha256").hexdigest()[:30]


def pseudonymous_address(request: HttpRequest) -> str:
    """The key in the shape of a private IPv6 address, for django-axes, whose column holds nothing else."""
    return str(ipaddress.IPv6Address(int(f"fd{visitor_key(request)}", 16)))
