"""One JSON object a line, with every secret masked."""

import json
import logging
from datetime import UTC, datetime
from urllib.parse import urlsplit

from django.conf import settings

_BUILT_IN = {*vars(logging.makeLogRecord({})), "message", "request", "color_message", "data"}


def masked(text: str) -> str:
    """A provider's error message may repeat the key that it refused."""
    secrets = (
        settings.OPENAI_API_KEY,
        settings.SECRET_KEY,
        settings.EMAIL_HOST_PASSWORD,
        settings.DATABASES["default"].get("PASSWORD"),
        urlsplit(settings.REDIS_URL).password,
        urlsplit(settings.OPENAI_BASE_URL).password,
    )
    for secret in secrets:
        if isinstance(secret, str) and len(secret) > 5:
            text = text.replace(secret, "[secret]")
    return text


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **{name: value for name, value in vars(record).items() if name not in _BUILT_IN},
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return masked(json.dumps(line, ensure_ascii=False, default=str))
