"""An address that is typed into the admin must not reach what only this server can reach."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from httpx2 import BaseTransport, ConnectError, ConnectTimeout, HTTPTransport, Request, Response

_GLOBAL_IPV6, _NAT64 = ip_network("2000::/3"), ip_network("64:ff9b::/96")
_PROTOCOL_USE = ip_network("192.0.0.0/24")  # older Pythons call most of it global


class NotPublic(Exception):
    """The host has an address that is private, loopback, link-local or otherwise not global."""


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast and address not in _PROTOCOL_USE
    if carried := IPv4Address(int(address) % 2**32) if address in _NAT64 else address.sixtofour:
        return is_public(carried)
    return address.is_global and address in _GLOBAL_IPV6


class PublicTransport(BaseTransport):
    """It resolves a host once and connects by number, so a second answer of the DNS cannot change the target."""

    def __init__(self) -> None:
        # Each host has its own pool, because a connection's certificate was checked for one name only.
        self._hosts: dict[str, tuple[list[str], HTTPTransport]] = {}

    def _checked(self, host: str) -> tuple[list[str], HTTPTransport]:
        if host not in self._hosts:
            try:
                answers = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
            except (OSError, UnicodeError) as error:
                raise ConnectError(str(error)) from error
            numbers = list(dict.fromkeys(str(answer[4][0]) for answer in answers))
            if not (numbers and all(is_public(ip_address(number)) for number in numbers)):
                raise NotPublic(host)
            self._hosts[host] = numbers, HTTPTransport()
        return self._hosts[host]

    def handle_request(self, request: Request) -> Response:
        numbers, transport = self._checked(host := request.url.raw_host.decode())
        extensions = {**request.extensions, "sni_hostname": host}
        while True:
            url = request.url.copy_with(host=numbers[0])
            try:
                return transport.handle_request(Request("GET", url, headers=request.headers, extensions=extensions))
            except (ConnectError, ConnectTimeout):
                if len(numbers) == 1:
                    raise
                del numbers[0]

    def close(self) -> None:
        for _numbers, transport in self._hosts.values():
            transport.close()
