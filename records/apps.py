from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class RecordsConfig(AppConfig):
    name = "records"
    verbose_name = _("Your site")

    def ready(self) -> None:
        from records import history, signals, upload_cleaning  # noqa: F401  (an import connects their receivers)

        history.register_models()
