from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AssistantConfig(AppConfig):
    name = "assistant"
    verbose_name = _("Assistant")

    def ready(self) -> None:
        from assistant.turn.owner_lists import never_say_list
        from content.redaction import never_say

        never_say.listed = never_say_list
