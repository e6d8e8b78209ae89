"""Where the owner controls the assistant and sees what it did."""

from assistant.admin import cases, console, controls, inbox, log, overview

__all__ = ["cases", "console", "controls", "inbox", "log", "overview"]
