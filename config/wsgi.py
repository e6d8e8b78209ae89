"""The pages and the admin, for the process that `up` puts behind Caddy. It loads no model."""

from collections.abc import Iterable
from typing import Any

from django.core.wsgi import get_wsgi_application

from config.web.loading import loading
from config.web.sent_files import BEHIND_CADDY

with loading():
    _django = get_wsgi_application()


def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    environ[BEHIND_CADDY] = True
    return _django(environ, start_response)
