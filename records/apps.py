from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class RecordsConfig(AppConfig):
    name = "records"
    verbose_name = _("Your site")

    def ready(self) -> None:
        from records import history, signals  # noqa: F401  (importing signals connects its receiver)

        history.register_models()
