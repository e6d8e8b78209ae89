"""The files of a crawl, with what a server tells and a folder cannot."""

from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import unquote, urlsplit

from records.transfer.built.html_page import own_query
from records.transfer.read.files import Files
from records.transfer.report import Remark

MOST_HOPS = 10


def _spelling(address: str) -> str:
    """The same for each way in which a site links to one of its own addresses."""
    try:
        url = urlsplit(address)
    except ValueError:
        return ""
    return unquote(f"{url.netloc.lower().removeprefix('www.')}{url.path or '/'}?{own_query(address)}")


@dataclass(frozen=True)
class Served(Files):
    """Its `name` is the site's address, with a closing slash."""

    addresses: dict[str, str] = field(default_factory=dict)  # each file's true one
    aliases: dict[str, str] = field(default_factory=dict)  # redirects and copies, each with the address that it means
    home: str = ""
    noindex: set[str] = field(default_factory=set)  # the addresses whose headers say so
    cvs: list[str] = field(default_factory=list)  # the addresses that the home page links to as a CV
    moving: bool = False  # the pages become this site's own
    remarks: list[Remark] = field(default_factory=list)
    names: dict[str, tuple[str, str]] = field(
        default_factory=dict
    )  # an address -> its kind and slug. Reading adds more.
    taken: set[tuple[str, str]] = field(default_factory=set)  # that no new page may have

    @cached_property
    def _files(self) -> dict[str, str]:
        return {_spelling(address): file for file, address in self.addresses.items()}

    @cached_property
    def _aliases(self) -> dict[str, str]:
        return {_spelling(address): target for address, target in self.aliases.items()}

    def final(self, link: str) -> str:
        """Where a link ends, after redirects."""
        for _hop in range(MOST_HOPS):
            if file := self._files.get(_spelling(link)):
                return self.addresses[file]
            link = self._aliases.get(_spelling(link), link)
        return link

    def file_at(self, link: str) -> str | None:
        """The page, PDF or image that a whole address leads to."""
        return self._files.get(_spelling(self.final(link)))

    def is_own(self, link: str) -> bool:
        """Whether it is on the site's host, below its path."""
        return (_spelling(link).partition("?")[0] + "/").startswith(_spelling(self.name).partition("?")[0])
