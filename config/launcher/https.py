"""`up --domain`: the names that Caddy gets certificates for, and its two public servers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.conf import settings

from config.errors import SetupError
from config.web.cross_origin import in_ascii

HTTP_PORT, HTTPS_PORT = 80, 443
_NAME = re.compile(r"(?!.*\.\d+$)(?:[a-z0-9](?:[a-z0-9-]*[a-z0-9])?\.)*[a-z0-9](?:[a-z0-9-]*[a-z0-9])?")


def domain_name(typed: str) -> str:
    """In ASCII. People also paste the address, so its scheme and closing slash are left out."""
    try:
        name = in_ascii(typed.strip().lower().removeprefix("https://").removeprefix("http://").rstrip("/."))
    except ValueError:
        name = ""
    if not _NAME.fullmatch(name):
        raise SetupError(f"--domain must be a name such as example.com, with no port or path, not {typed!r}.")
    return name


def domain_names(options: Iterable[str]) -> tuple[str, ...]:
    """The option may be repeated, or hold several names with commas between."""
    return tuple(dict.fromkeys(domain_name(typed) for option in options for typed in option.split(",")))


@dataclass(frozen=True)
class Public:
    names: tuple[str, ...]  # the first is the site's own, and the rest lead there
    bind: str = ""  # every address of the machine
    http_port: int = HTTP_PORT
    https_port: int = HTTPS_PORT

    @property
    def domain(self) -> str:
        return self.names[0]

    @property
    def aliases(self) -> list[str]:
        """Each name with and without `www.`. HSTS covers subdomains, so one with no certificate would stay broken."""
        bare = (name.removeprefix("www.") for name in self.names)
        return sorted({form for name in bare for form in (name, f"www.{name}")} - {self.domain})

    @property
    def url(self) -> str:
        return f"https://{self.domain}" + (f":{self.https_port}" if self.https_port != HTTPS_PORT else "")

    def site_url(self) -> str:
        if settings.DEBUG:
            raise SetupError("DEBUG is on, which would show the site's settings to the public. Remove it.")
        # An owner who forwards port 443 to another one has said so in SITE_URL.
        if settings.SITE_URL not in ("", self.url, f"https://{self.domain}"):
            raise SetupError(f"SITE_URL is {settings.SITE_URL}, but --domain would serve {self.url}. Remove SITE_URL.")
        return settings.SITE_URL or self.url

    def servers(self, routes: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
        target = f"{self.site_url()}{{http.request.uri}}"
        redirect = {"handle": [{"handler": "static_response", "status_code": 308, "headers": {"Location": [target]}}]}
        site = {"match": [{"host": [self.domain]}], "handle": [{"handler": "subroute", "routes": routes}]}
        secure = {"routes": [site | {"terminal": True}, redirect], "tls_connection_policies": [{}]}
        return {"secure": secure | {"protocols": ["h1", "h2"]}, "plain": {"routes": [redirect]}}

    def certificates(self) -> dict[str, Any]:
        """An alias gets its certificate when a visitor first comes by it, which shows that it points here."""
        issuing: dict[str, Any] = {}
        if settings.ACME_DIRECTORY:
            trusted = list(filter(None, [settings.ACME_ROOT_CERTIFICATE]))
            issuer = {"module": "acme", "ca": settings.ACME_DIRECTORY, "trusted_roots_pem_files": trusted}
            challenges = {"http": {"alternate_port": self.http_port}, "tls-alpn": {"alternate_port": self.https_port}}
            issuing["issuers"] = [issuer | {"challenges": challenges | {"bind_host": self.bind}}]
        policies = [issuing | {"subjects": [self.domain]}, issuing | {"subjects": self.aliases, "on_demand": True}]
        return {"certificates": {"automate": [self.domain]}, "automation": {"policies": policies}}
