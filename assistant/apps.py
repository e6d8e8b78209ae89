from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AssistantConfig(AppConfig):
    name = "assistant"
    verbose_name = _("Assistant")

    def ready(self) -> None:
        from assistant.admin.answer_obstacles import obstacle
        from assistant.turn import enquiries
        from assistant.turn.owner_lists import never_say_list
        from assistant.writing.cv_reading import cv_model
        from content.redaction import never_say
        from records.contact.sent_conversation import log
        from records.transfer import answer_checks
        from records.transfer.career.rereading import hook

        never_say.listed = never_say_list
        hook.chat_model = cv_model
        answer_checks.hook.obstacle = obstacle
        log.conversation_of, log.said_in = enquiries.conversation_of, enquiries.said_in
