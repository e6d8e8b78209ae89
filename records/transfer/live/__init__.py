"""A live site, read from its address. docs/address.md describes it."""

from records.transfer.live.address_import import import_address
from records.transfer.live.web_addresses import is_address

__all__ = ["import_address", "is_address"]
