from django.apps import AppConfig


class ContentConfig(AppConfig):
    name = "content"

    def ready(self) -> None:
        import content.indexing  # noqa: F401  (connects its receiver)
