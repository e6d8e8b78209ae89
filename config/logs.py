"""One JSON object a line, with every secret masked and no flood during an outage."""

import json
import logging
import threading
from collections.abc import Callable, Hashable
from datetime import UTC, datetime
from urllib.parse import unquote, urlsplit

from django.conf import settings

_BUILT_IN = {*vars(logging.makeLogRecord({})), "message", "request", "color_message", "data"}
REPEAT_SECONDS = 60
_REMEMBERED = 500
SHORTEST_SECRET = 6  # masking a shorter one would blot out ordinary words


def masked(text: str) -> str:
    """A provider's error message may repeat the key that it refused."""
    in_urls = [urlsplit(url).password or "" for url in (settings.REDIS_URL, settings.OPENAI_BASE_URL)]
    secrets = (
        settings.OPENAI_API_KEY,
        settings.SECRET_KEY,
        settings.EMAIL_HOST_PASSWORD,
        settings.DATABASES["default"].get("PASSWORD"),
        *in_urls,
        *map(unquote, in_urls),
    )
    for secret in secrets:
        if isinstance(secret, str) and len(secret) >= SHORTEST_SECRET:
            text = text.replace(secret, "[secret]")
    return text


class WithoutRepeats(logging.Filter):
    """A warning or an error is written once a minute. The next one to be written says how many were left out."""

    def __init__(self) -> None:
        super().__init__()
        self._seen: dict[Hashable, tuple[float, int]] = {}
        self._lock = threading.Lock()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING:
            return True
        fault = record.exc_info[1] if record.exc_info else None
        said = record.getMessage()
        if record.name.startswith(("celery.beat", "celery.worker.consumer", "kombu")):
            # These count their retries in the message, and their tracebacks only say that Redis went away.
            said, record.exc_info = str(record.msg), None
            record.msg, record.args = record.getMessage().strip().partition("\n")[0], ()
        key = (record.name, said, repr(fault))
        with self._lock:
            written, left_out = self._seen.pop(key, (0.0, 0))
            repeat = record.created < written + REPEAT_SECONDS
            self._seen[key] = (written, left_out + 1) if repeat else (record.created, 0)
            if len(self._seen) > _REMEMBERED:
                del self._seen[next(iter(self._seen))]
        if left_out:
            record.repeats = left_out
        return not repeat


class JsonFormatter(logging.Formatter):
    def __init__(self, mask: Callable[[str], str] = masked) -> None:
        super().__init__()
        self._mask = mask

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": self._mask(record.getMessage()),
            **{name: value for name, value in vars(record).items() if name not in _BUILT_IN},
        }
        if record.exc_info:
            line["exception"] = self._mask(self.formatException(record.exc_info))
        return json.dumps(line, ensure_ascii=False, default=lambda value: self._mask(str(value)))
