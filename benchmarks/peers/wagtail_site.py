"""Wagtail with wagtail-cache in memory, under gunicorn. The middleware is that of Wagtail's project template."""

import json
import sys
import tempfile
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import connection, models
from django.urls import include, path
from gunicorn.app.base import BaseApplication

job, folder = json.loads(sys.stdin.readline()), tempfile.TemporaryDirectory()
TEMPLATES = [("django.template.loaders.locmem.Loader", {"article.html": "{{ page.html|safe }}"})]
settings.configure(
    SECRET_KEY="benchmark",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": Path(folder.name, "site.db")}},
    INSTALLED_APPS=[
        *("wagtailcache", "wagtail.contrib.redirects", "wagtail.search", "wagtail", "taggit"),
        *(f"django.contrib.{name}" for name in ("auth", "contenttypes", "sessions", "messages")),
    ],
    MIDDLEWARE=[
        "wagtailcache.cache.UpdateCacheMiddleware",
        "django.middleware.security.SecurityMiddleware",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.common.CommonMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        "django.middleware.clickjacking.XFrameOptionsMiddleware",
        "wagtail.contrib.redirects.middleware.RedirectMiddleware",
        "wagtailcache.cache.FetchFromCacheMiddleware",
    ],
    CACHES={"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 9999}}},
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "OPTIONS": {"loaders": TEMPLATES}}],
)
django.setup()
call_command("migrate", verbosity=0)

from wagtail.models import Page, Site  # noqa: E402  # models need the settings
from wagtailcache.cache import WagtailCacheMixin  # noqa: E402


class Article(WagtailCacheMixin, Page):
    html = models.TextField()
    template = "article.html"

    class Meta:
        app_label = "wagtailcache"


with connection.schema_editor() as editor:
    editor.create_model(Article)
home = Site.objects.get().root_page
for slug, html in job["articles"].items():
    home.add_child(instance=Article(title=slug, slug=slug, html=html))
connection.close()
urlpatterns = [path("en/articles/", include("wagtail.urls"))]


class Server(BaseApplication):
    def load_config(self) -> None:
        options = {"bind": f"127.0.0.1:{job['port']}", "workers": job["workers"], "threads": job["threads"]}
        for name, value in (options | {"loglevel": "error", "when_ready": lambda _: print(flush=True)}).items():
            self.cfg.set(name, value)

    def load(self) -> object:
        return get_wsgi_application()


Server().run()
