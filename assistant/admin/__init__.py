"""Where the owner controls the assistant and sees what it did."""

from assistant.admin import console, controls, dashboard, inbox, labelled_cases, turn_pages

__all__ = ["console", "controls", "dashboard", "inbox", "labelled_cases", "turn_pages"]
