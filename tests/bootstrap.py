"""Loaded before Django: the test run gets a home of its own, and none of the owner's settings."""

import os
import shutil
import tempfile

from config import folders

PRODUCT_SETTINGS = (
    *("CHAT_", "OPENAI_", "EMBEDDING_", "RERANKER_", "MONTHLY_", "TRUSTED_", "DATABASE_", "REDIS_", "EMAIL_"),
    *(
        "LOCAL_MODELS",
        "ENTAILMENT_MODEL",
        "SITE_URL",
        "OWNER_EMAIL",
        "DEBUG",
        "SECRET_KEY",
        "ALLOWED_HOSTS",
        "TIME_ZONE",
        "CONVERSATION_",
        "LOG_LEVEL",
        "HSTS_PRELOAD",
        "BACKUP",
        "ACME_",
    ),
)

for name in [name for name in os.environ if name.startswith(PRODUCT_SETTINGS)]:
    del os.environ[name]
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process that a test starts compiles the project again
HOME = tempfile.mkdtemp(prefix="vouchfolio-test-", dir="/tmp")
os.environ |= {"VOUCHFOLIO_HOME": HOME, "VOUCHFOLIO_DOTENV": "off"}


def pytest_unconfigure():
    shutil.rmtree(folders.sockets(), ignore_errors=True)
    shutil.rmtree(HOME, ignore_errors=True)
