from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class RecordsConfig(AppConfig):
    name = "records"
    verbose_name = _("Your site")

    def ready(self) -> None:
        import records.contact.admin  # (registers the message model and its admin)
        import records.signals  # noqa: F401  (connects its receiver)
