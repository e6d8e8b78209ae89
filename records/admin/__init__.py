"""Where the owner and their editors write the site."""

from records.admin import (
    backups_page,
    career_page,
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
    "backups_page",
    "career_page",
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
