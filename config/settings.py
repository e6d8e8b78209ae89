"""Django's settings. docs/settings.md describes what the environment can change."""

from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import limits
from csp.constants import NONE, SELF

from config import folders, server_urls
from config.environment import amount, listed, one_of, parsed, secret_key, switch, text, whole
from config.errors import SetupError
from config.web.cross_origin import WIDGET_PATHS, origin_of
from content.local_models.model_cache import ENTAILER, RERANKER
from records.languages import languages

folders.read_dotenv()

# The assistant

CHAT_MODEL = text("CHAT_MODEL")
OPENAI_BASE_URL = server_urls.model_server()
OPENAI_API_KEY = server_urls.model_key()
CHAT_API = one_of("CHAT_API", "chat", ("chat", "responses"))
CHAT_MAX_OUTPUT_TOKENS = whole("CHAT_MAX_OUTPUT_TOKENS", 800, least=1)
CHAT_REASONING_EFFORT = text("CHAT_REASONING_EFFORT").lower()
CHAT_JUDGE = switch("CHAT_JUDGE", "on")
CHAT_TIMEOUT_SECONDS = whole("CHAT_TIMEOUT_SECONDS", 30, least=1)
if CHAT_MODEL and not (text("CHAT_PRICE_INPUT") and text("CHAT_PRICE_OUTPUT")):
    raise SetupError("CHAT_MODEL needs CHAT_PRICE_INPUT and CHAT_PRICE_OUTPUT: US dollars per million tokens, or 0.")
CHAT_PRICE_INPUT = amount("CHAT_PRICE_INPUT", "0")
CHAT_PRICE_OUTPUT = amount("CHAT_PRICE_OUTPUT", "0")
CHAT_PRICE_CACHE_WRITE = amount("CHAT_PRICE_CACHE_WRITE", str(CHAT_PRICE_INPUT * 5 / 4))  # OpenAI's surcharge
# A free model is taken for one's own, and 4,096 is what Ollama gives it on a small machine.
CHAT_CONTEXT_TOKENS = whole("CHAT_CONTEXT_TOKENS", 32768 if CHAT_PRICE_INPUT or CHAT_PRICE_OUTPUT else 4096, least=1024)
MONTHLY_BUDGET_USD = amount("MONTHLY_BUDGET_USD", "5")
CHAT_RATE_LIMITS = parsed("CHAT_RATE_LIMITS", "12/minute;80/hour;250/day", limits.parse_many, "like 6/minute;40/hour")
CHAT_MAX_CONCURRENT_TURNS = whole("CHAT_MAX_CONCURRENT_TURNS", 400, least=1)
CONVERSATION_DAYS = whole("CONVERSATION_DAYS", 90, least=1)
TRUSTED_PROXIES = whole("TRUSTED_PROXIES", 0)
WIDGET_ORIGINS = listed(
    "WIDGET_ORIGINS", origin_of, "addresses with commas between, such as https://example.org,https://www.example.org"
)

EMBEDDING_MODEL = text("EMBEDDING_MODEL")
EMBEDDING_QUERY_PREFIX = text("EMBEDDING_QUERY_PREFIX")
EMBEDDING_PASSAGE_PREFIX = text("EMBEDDING_PASSAGE_PREFIX")
EMBEDDING_PRICE = amount("EMBEDDING_PRICE", "0.13")
EMBEDDING_METER = "assistant.limits.budget.metered_embedding"
LOCAL_MODELS = switch("LOCAL_MODELS", "on")
if not (LOCAL_MODELS or EMBEDDING_MODEL):
    raise SetupError("LOCAL_MODELS=off needs an EMBEDDING_MODEL to search with.")
_reranker = text("RERANKER_MODEL", RERANKER)
RERANKER_MODEL = _reranker if LOCAL_MODELS and _reranker.lower() != "off" else ""
_entailer = text("ENTAILMENT_MODEL", ENTAILER)
ENTAILMENT_MODEL = _entailer if LOCAL_MODELS and _entailer.lower() != "off" else ""

# The address and HTTPS. An https:// SITE_URL switches on every production setting.

DEBUG = switch("DEBUG", "off")
SECRET_KEY = secret_key()
SITE_URL = parsed("SITE_URL", "", server_urls.site, "an address with no path, such as https://example.com")
_site = urlsplit(SITE_URL)
ALLOWED_HOSTS = [
    "127.0.0.1",
    "localhost",
    "[::1]",
    *filter(None, [_site.hostname]),
    *listed("ALLOWED_HOSTS", str, "host names with commas between"),
]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if TRUSTED_PROXIES else None
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _site.scheme == "https"
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_SSL_REDIRECT
SECURE_HSTS_PRELOAD = switch("HSTS_PRELOAD", "off")
SILENCED_SYSTEM_CHECKS = ["security.W021"]  # it asks for preloading, which takes months to undo
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
ACME_DIRECTORY, ACME_ROOT_CERTIFICATE = text("ACME_DIRECTORY"), text("ACME_ROOT_CERTIFICATE")
SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
        "form-action": [SELF],
    }
}

# Services

DATABASES = {"default": server_urls.database()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
BACKUPS_KEPT = whole("BACKUPS_KEPT", 5)
BACKUP_FOLDER = Path(text("BACKUP_FOLDER", str(folders.home() / "backups"))).expanduser().resolve()

REDIS_URL = server_urls.redis_url()
CELERY_BROKER_URL, CELERY_BROKER_USE_SSL = server_urls.broker(REDIS_URL)
# Names of our own: on a shared Redis, a worker on the default queue would take and discard another program's tasks.
CELERY_TASK_DEFAULT_QUEUE = "vouchfolio"
CELERY_BROKER_TRANSPORT_OPTIONS = {"global_keyprefix": "vouchfolio:", "socket_timeout": 5, "socket_connect_timeout": 1}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # in memory: no file for a crash to corrupt
# Work that waits is always a row in the database. A message (a nudge) starts its task at once, and this schedule
# runs the task anyway, in case that message was lost.
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
    for task, seconds in {
        "content.tasks.embed": 15,
        "content.tasks.index_vectors": 600,
        "assistant.tasks.heartbeat": 15,
        "assistant.tasks.draft_translations": 15,
        "assistant.tasks.warn_owner": 15,
        "assistant.tasks.expire_conversations": 600,
        "assistant.tasks.run_calibrations": 15,
        "assistant.tasks.mail_week": 300,
        "records.tasks.mail_messages": 60,
        "records.tasks.refresh_site": 60,
        "records.tasks.run_imports": 15,
        "config.tasks.back_up": 3600,
    }.items()
}

EMAIL_URL = text("EMAIL_URL")
vars().update(server_urls.email())
EMAIL_TIMEOUT = 20
OWNER_EMAIL = text("OWNER_EMAIL")
DEFAULT_FROM_EMAIL = text("DEFAULT_FROM_EMAIL", OWNER_EMAIL or f"vouchfolio@{_site.hostname or 'localhost'}")

# Django

ROOT_URLCONF = "config.urls"
CSRF_FAILURE_VIEW = "records.pages.error_pages.unverified_form"
TOO_LARGE_VIEW = "records.pages.error_pages.too_large"
UPLOAD_GUARD = "records.transfer.built.upload_route.refusal_of"
# config/web/body_limit.py bounds every body. Within that, a form says itself what is too long, and keeps the words.
DATA_UPLOAD_MAX_MEMORY_SIZE = None
DATA_UPLOAD_MAX_NUMBER_FIELDS = 50_000  # an import's review has a tick for each record
INSTALLED_APPS = [
    "config",
    "assistant",
    "content",
    "records",
    "config.admin_site.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sitemaps",
    "django.contrib.staticfiles",
    "axes",
    "django_otp",
    "django_otp.plugins.otp_static",
    "django_otp.plugins.otp_totp",
    "ninja",
    "reversion",
]
MIDDLEWARE = [
    "config.web.cross_origin.refuse_other_origins",
    "corsheaders.middleware.CorsMiddleware",
    "config.web.database_outage.unavailable",
    "records.pages.page_cache.serve_kept_pages",
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "config.admin_site.sign_in.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "config.admin_site.unsaved_words.UnsavedWords",
    "axes.middleware.AxesMiddleware",
    "config.web.connection_release.release_after_view",
]
CORS_ALLOWED_ORIGINS, CORS_URLS_REGEX = WIDGET_ORIGINS, WIDGET_PATHS
CORS_ALLOW_METHODS, CORS_ALLOW_HEADERS = ["GET", "POST"], ["content-type"]
CORS_EXPOSE_HEADERS = ["X-Conversation", "Retry-After"]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [folders.PROJECT / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [folders.PROJECT / "static"]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "config.web.static_files.HashedStorage"},
}
MEDIA_URL = "/media/"
MEDIA_ROOT = folders.home() / "uploads"

LANGUAGE_CODE = "en"
# makemessages puts the templates' strings in the first. The second has those that Django's and axes' catalogs lack.
LOCALE_PATHS = [folders.PROJECT / "records" / "locale", folders.PROJECT / "config" / "library_strings" / "locale"]
LANGUAGES = [(found.django, found.name) for found in languages().values()]
TIME_ZONE = parsed("TIME_ZONE", "UTC", lambda name: ZoneInfo(name).key, "a zone such as Europe/London")

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
LOGIN_URL = "admin:login"
PASSWORD_RESET_TIMEOUT = 3600
OTP_TOTP_ISSUER = _site.hostname or "Vouchfolio"  # what an authenticator app calls the site
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_CALLABLE = "records.pages.error_pages.locked_out"
AXES_RESET_ON_SUCCESS = True
AXES_CLIENT_IP_CALLABLE = "config.web.visitor_key.pseudonymous_address"
AXES_DISABLE_ACCESS_LOG = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"structured": {"()": "config.logs.JsonFormatter"}},
    "filters": {"once": {"()": "config.logs.WithoutRepeats"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "structured", "filters": ["once"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "psycopg.pool": {
            "level": "ERROR"
        },  # a line for each failed attempt; config/web/database_outage.py names the cause
        **{
            name: {"level": one_of("LOG_LEVEL", "info", ("debug", "info", "warning", "error")).upper()}
            for name in ("assistant", "config", "content", "records")
        },
    },
}
