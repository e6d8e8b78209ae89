"""What each address last replied, kept on disk for conditional requests. The folder may be deleted at any time."""

import gzip
import hashlib
import json
import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass
from io import BytesIO
from pathlib import Path
from typing import IO

from config import folders


@dataclass(frozen=True)
class Reply:
    address: str
    status: int
    asked: float  # when, in seconds since 1970
    media_type: str = ""
    location: str = ""  # of a redirect
    noindex: bool = False  # by its X-Robots-Tag
    etag: str = ""
    modified: str = ""
    digest: str = ""  # of its body, if that was wanted
    size: int = 0
    reviewed: bool = False  # a dry run read it


def _folder() -> Path:
    return folders.home() / "crawled"


def keep_body(body: bytes) -> str:
    digest = hashlib.sha256(body).hexdigest()
    if not (path := _folder() / digest).exists():
        _write(path, gzip.compress(body, compresslevel=1))
    return digest


def open_body(digest: str) -> IO[bytes]:
    return BytesIO(gzip.decompress((_folder() / digest).read_bytes()))


def body_of(reply: Reply) -> bytes:
    return open_body(reply.digest).read()


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    (partial := path.with_suffix(".part")).write_bytes(data)
    partial.replace(path)


def kept_replies() -> dict[str, Reply]:
    with suppress(OSError, ValueError, TypeError):
        replies = (Reply(**fields) for fields in json.loads((_folder() / "replies.json").read_bytes()))
        return {one.address: one for one in replies if not one.digest or (_folder() / one.digest).exists()}
    return {}


def keep_replies(replies: dict[str, Reply]) -> None:
    """These and no others. The caller holds the crawl's lock."""
    _write(_folder() / "replies.json", json.dumps(list(map(asdict, replies.values()))).encode())
    wanted = {"replies.json", *(reply.digest for reply in replies.values())}
    for path in (path for path in _folder().iterdir() if path.name not in wanted):
        path.unlink(missing_ok=True)


def forget_replies() -> None:
    shutil.rmtree(_folder(), ignore_errors=True)
