"""For a model that holds a visitor's words. Django's log names each object, and would outlast its deletion."""

from typing import Any

from django.contrib import admin


class UnloggedAdmin(admin.ModelAdmin):
    def _log_nothing(self, *args: Any, **kwargs: Any) -> Any:
        return None

    log_addition = log_change = log_deletions = _log_nothing
