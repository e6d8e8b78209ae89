"""Where the owner and their editors write the site."""

from records.admin import (
    demo,
    editors,
    first_run,
    job_page,
    kinds,
    look_page,
    menu_pages,
    refresh_page,
    token_pages,
    transfer_page,
)
from records.contact import admin as contact_messages

__all__ = [
    "contact_messages",
    "demo",
    "editors",
    "first_run",
    "job_page",
    "kinds",
    "look_page",
    "menu_pages",
    "refresh_page",
    "token_pages",
    "transfer_page",
]
