"""`up --domain`: Caddy stands before the web server, and gets and renews the certificate."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.conf import settings

from config import folders, processes
from config.errors import SetupError
from config.services.download import CADDY

HTTP_PORT, HTTPS_PORT = 80, 443
_NAME = re.compile(r"(?!.*\.\d+$)(?:[a-z0-9](?:[a-z0-9-]*[a-z0-9])?\.)*[a-z0-9](?:[a-z0-9-]*[a-z0-9])?")
MAY_NOT_BIND = (
    "Only root may use ports under 1024. Either run the site as a service, which is given that right"
    " (`systemd_unit --domain NAME`), or allow it to everyone: sudo sysctl net.ipv4.ip_unprivileged_port_start=80"
)


def domain_name(typed: str) -> str:
    """In ASCII. People also paste the address, so its scheme and closing slash are left out."""
    try:
        name = typed.strip().lower().removeprefix("https://").removeprefix("http://").rstrip("/.").encode("idna")
    except UnicodeError:
        name = b""
    if not _NAME.fullmatch(name.decode()):
        raise SetupError(f"--domain must be a name such as example.com, with no port or path, not {typed!r}.")
    return name.decode()


@dataclass(frozen=True)
class Public:
    domain: str
    bind: str = ""  # every address of the machine
    http_port: int = HTTP_PORT
    https_port: int = HTTPS_PORT

    @property
    def url(self) -> str:
        return f"https://{self.domain}" + (f":{self.https_port}" if self.https_port != HTTPS_PORT else "")

    def production_settings(self) -> dict[str, str]:
        """Caddy replaces whatever address a client claims, so exactly one proxy is to be trusted."""
        if settings.DEBUG:
            raise SetupError("DEBUG is on, which would show the site's settings to the public. Remove it.")
        # An owner who forwards port 443 to another one has said so in SITE_URL.
        if settings.SITE_URL not in ("", self.url, f"https://{self.domain}"):
            raise SetupError(f"SITE_URL is {settings.SITE_URL}, but --domain would serve {self.url}. Remove SITE_URL.")
        return {"SITE_URL": settings.SITE_URL or self.url, "TRUSTED_PROXIES": "1"}

    def _listening(self, port: int) -> list[str]:
        return [f"[{self.bind}]:{port}" if ":" in self.bind else f"{self.bind}:{port}"]

    def configuration(self, upstream: str) -> dict[str, Any]:
        ours = [{"host": [self.domain]}]
        # No `flush_interval`: event streams pass at once without it, and with it a visitor's leaving is not passed on.
        proxy = {"handler": "reverse_proxy", "upstreams": [{"dial": upstream}]}
        target = f"{self.production_settings()['SITE_URL']}{{http.request.uri}}"
        redirect = {"handler": "static_response", "status_code": 308, "headers": {"Location": [target]}}
        servers = {
            "secure": {
                "listen": self._listening(self.https_port),
                "routes": [{"match": ours, "handle": [proxy]}],
                "automatic_https": {"disable_redirects": True},
                "protocols": ["h1", "h2"],
            },
            "plain": {"listen": self._listening(self.http_port), "routes": [{"handle": [redirect]}]},
        }
        apps: dict[str, Any] = {
            "http": {"http_port": self.http_port, "https_port": self.https_port, "grace_period": "3s"},
            "pki": {"certificate_authorities": {"local": {"install_trust": False}}},
        }
        apps["http"]["servers"] = servers
        if settings.ACME_DIRECTORY:
            trusted = list(filter(None, [settings.ACME_ROOT_CERTIFICATE]))
            issuer = {"module": "acme", "ca": settings.ACME_DIRECTORY, "trusted_roots_pem_files": trusted}
            issuers = [{**issuer, "challenges": {"bind_host": self.bind}}]
            apps["tls"] = {"automation": {"policies": [{"issuers": issuers}]}}
        # The entry for a failed request would hold the visitor's address.
        encoder = {"format": "filter", "wrap": {"format": "json"}, "fields": {"request": {"filter": "delete"}}}
        return {
            "admin": {"disabled": True, "config": {"persist": False}},
            "logging": {"logs": {"default": {"level": "ERROR", "encoder": encoder}}},
            "storage": {"module": "file_system", "root": str(_folder() / "certificates")},
            "apps": apps,
        }

    def proxy(self, upstream: str) -> processes.Child:
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        (file := _folder() / "caddy.json").write_text(json.dumps(self.configuration(upstream), indent=1))
        own_files = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(_folder()))
        command: list[str | Path] = [CADDY.programs() / "caddy", "run", "--config", file]
        return processes.Child("Caddy", command, env=processes.environment() | own_files)


def _folder() -> Path:
    return folders.home() / "https"
