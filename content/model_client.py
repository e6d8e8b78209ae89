"""The client for an OpenAI-compatible server, and what its errors mean for the log and for the ledger.

The SDK is slow to import, so it is imported only where a model is called.
"""

from typing import TYPE_CHECKING, Any, TypeVar

from django.conf import settings

from config.logs import masked
from records.text.words import storable

if TYPE_CHECKING:
    from openai import AsyncOpenAI, OpenAI

Client = TypeVar("Client", "OpenAI", "AsyncOpenAI")
LONGEST_CAUSE = 500  # characters
_GATEWAY_GAVE_UP = (408, 504, 524)  # a proxy stopped waiting, but the model behind it may have run


def new_client(kind: type[Client], **options: Any) -> Client:
    """For the configured server. It never retries: a retry would be a second bill against one reservation."""
    from openai import DefaultAsyncHttpxClient, DefaultHttpxClient, OpenAI

    from content.bounded_replies import abound, bound

    http, hook = (DefaultHttpxClient, bound) if kind is OpenAI else (DefaultAsyncHttpxClient, abound)
    options["http_client"] = http(event_hooks={"response": [hook]})
    key = settings.OPENAI_API_KEY or "none"  # the SDK insists on a key, and a local server needs none
    return kind(base_url=settings.OPENAI_BASE_URL, api_key=key, max_retries=0, **options)


def maybe_billed(error: BaseException) -> bool:
    """False only when the request was turned away or never arrived."""
    from httpx2 import ConnectError, ConnectTimeout, PoolTimeout, ProxyError
    from openai import APIStatusError

    if isinstance(error, APIStatusError):
        return error.status_code in _GATEWAY_GAVE_UP
    return not isinstance(error.__cause__, ConnectError | ConnectTimeout | PoolTimeout | ProxyError)


def cause_of(error: BaseException) -> str:
    """One line with no key in it."""
    from httpx2 import HTTPError, TimeoutException
    from openai import APIConnectionError, APIStatusError

    if isinstance(error, APIConnectionError):  # its own message is only "Connection error."
        error = error.__cause__ or error
    if isinstance(error, APIStatusError):
        cause = f"HTTP {error.status_code}: {error.message.partition(' - ')[2] or error.body or 'no reason given'}"
    elif isinstance(error, TimeoutException):
        cause = f"time-out: the server was silent for too long ({type(error).__name__})"
    elif isinstance(error, HTTPError):
        cause = f"the connection {'broke' if 'Connect' not in type(error).__name__ else 'failed'}: {error!r}"
    else:
        cause = str(error)
    return " ".join(storable(masked(cause)).split())[:LONGEST_CAUSE]
