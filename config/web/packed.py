"""A response that is the same for everyone, compressed once.

Nothing else is compressed. A page that holds a secret beside words from the request, as the admin and the forms do,
would give the secret away by its compressed length (BREACH), and compression would hold an event stream back.
"""

import gzip
import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response, patch_vary_headers

_ACCEPTS_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))", re.I)


@dataclass(frozen=True)
class Packed:
    compressed: bytes
    headers: dict[str, str]


def pack(content: bytes, headers: Mapping[str, str]) -> Packed:
    # By the content, so that every process gives the same tag, and an edit elsewhere on the site changes none.
    tag = f'W/"{hashlib.sha256(content).hexdigest()[:24]}"'
    return Packed(gzip.compress(content, compresslevel=6, mtime=0), {**headers, "ETag": tag})


def respond(request: HttpRequest, packed: Packed) -> HttpResponse:
    """304 to a client that has it already."""
    if _ACCEPTS_GZIP.search(request.META.get("HTTP_ACCEPT_ENCODING", "")):
        response = HttpResponse(packed.compressed, headers=packed.headers | {"Content-Encoding": "gzip"})
    else:
        response = HttpResponse(gzip.decompress(packed.compressed), headers=packed.headers)
    response["Content-Length"] = len(response.content)
    patch_vary_headers(response, ["Accept-Encoding"])
    return get_conditional_response(request, etag=response["ETag"], response=response) or response
