import mimetypes

from django.apps import AppConfig


class ProjectConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        import config.celery  # noqa: F401  (makes it the app that shared tasks bind to)

        # Python 3.11 knows these only from /etc/mime.types, which a small system lacks.
        mimetypes.add_type("image/webp", ".webp")
        mimetypes.add_type("image/avif", ".avif")
