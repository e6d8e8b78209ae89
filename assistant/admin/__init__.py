"""Where the owner controls the assistant and sees what it did."""

from assistant.admin import (
    allowed_pages,
    answer_pages,
    calibration_page,
    console,
    controls,
    dashboard,
    draft_list,
    first_answers,
    inbox,
    labelled_cases,
    turn_pages,
    weekly_mail_page,
    widget_page,
)

__all__ = [
    "allowed_pages",
    "answer_pages",
    "calibration_page",
    "console",
    "controls",
    "dashboard",
    "draft_list",
    "first_answers",
    "inbox",
    "labelled_cases",
    "turn_pages",
    "weekly_mail_page",
    "widget_page",
]
