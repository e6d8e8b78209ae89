"""Addresses as people type them and as pages write them, and which of them belong to a site."""

import ipaddress
import posixpath
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import regex
from django.utils.translation import gettext as _
from httpx2 import URL, InvalidURL

from records.presentation.models import LONGEST_ADDRESS
from records.transfer.built.html_page import own_query
from records.transfer.read.files import LONE_FILES
from records.transfer.report import Invalid, quoted

_SCHEME = regex.compile(r"[a-z][a-z0-9+.-]*+://", regex.I)
_HOST = regex.compile(
    r"(?P<host>localhost(?=:)|\d++(?:\.\d++){3}|(?:[\w-]++\.)+(?:\p{L}{2,}+|xn--[\w-]++))(?::\d++)?(?=[/?#]|$)", regex.I
)
# Some of these are top-level domains too, but a mistyped file name must not be looked up as a host.
_FILES = (*LONE_FILES, ".zip", ".tar", ".gz", ".tgz", ".rar", ".rtf", ".odt", ".pages", ".tex", ".csv", ".toml", ".xml")
_PAGE_FILE = regex.compile(r"\.(?:[sx]?html?|php|aspx?|jsp|cgi|pdf)$", regex.I)


def is_address(written: str) -> bool:
    """Whether a command's argument names a site. A file or folder of that name comes first."""
    if _SCHEME.match(written.strip()):
        return True
    found = _HOST.match(written.strip())
    return bool(found and not found["host"].lower().endswith(_FILES) and not Path(found[0]).exists())


def is_this_machine(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def normalised(link: str) -> str:
    """The one spelling under which an address is asked for. Nothing if it is no address of the web."""
    try:
        url = URL(link.partition("#")[0])
        host, path = url.netloc.decode().lower(), url.raw_path.decode().partition("?")[0]
        usable = url.scheme in ("http", "https") and url.host and not url.userinfo and 0 < (url.port or 80) < 2**16
        query = own_query(str(url))
        address = f"{url.scheme}://{host}{path}{query and '?'}{query}"
        urlsplit(address)
    except (InvalidURL, ValueError):
        return ""
    return address if usable and len(address) <= LONGEST_ADDRESS else ""


def resolved(link: str, address: str) -> str:
    try:
        return normalised(urljoin(address, link))
    except ValueError:
        return ""


def typed_address(written: str) -> str:
    """Raises Invalid."""
    address = written.strip()
    if found := _HOST.match(address):
        address = f"{'http' if is_this_machine(found['host']) else 'https'}://{address}"
    if not (address := normalised(address)) or regex.search(r"[%\s]", urlsplit(address).netloc):
        raise Invalid(_("%s is not a web address.") % quoted(regex.sub(r"[^/]*+(?<=@[^/]*)", "…", written, count=1)))
    return address


def origin_of(address: str) -> str:
    return "{0.scheme}://{0.netloc}".format(urlsplit(address))


def _name_of(address: str) -> str:
    return urlsplit(address).netloc.removeprefix("www.")


def _folder_of(address: str) -> str:
    path = urlsplit(address).path
    return (posixpath.dirname(path) if _PAGE_FILE.search(path) else path).rstrip("/") + "/"


@dataclass(frozen=True)
class Scope:
    """One origin, below one path."""

    origin: str
    folder: str

    @classmethod
    def of(cls, typed: str, home: str) -> "Scope":
        """`home` is where the typed address led. On another host, such as a blog service, only that folder is meant."""
        scope = cls(origin_of(home), _folder_of(typed))
        return scope if _name_of(typed) == _name_of(home) and scope.holds(home) else cls(scope.origin, _folder_of(home))

    @property
    def base(self) -> str:
        return self.origin + self.folder

    def own(self, link: str) -> str:
        """The link on this origin, or nothing. Old links and sitemaps often differ from it by http or www."""
        address = normalised(link)
        ours = address and _name_of(address) == _name_of(self.origin)
        return self.origin + address.removeprefix(origin_of(address)) if ours else ""

    def holds(self, address: str) -> bool:
        path = posixpath.normpath(unquote(urlsplit(address).path)).rstrip("/") + "/"
        return origin_of(address) == self.origin and path.startswith(unquote(self.folder))
