import gc
from contextlib import ExitStack
from decimal import Decimal

import pytest
import redis
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.core.management.color import no_style
from django.db import connection, transaction
from django.utils.translation import deactivate

from config import services
from config.errors import SetupError
from config.launcher.stack import DEMO
from config.services import servers
from content.local_models.entailment import ENTAILER, entailment_model
from content.models import Chunk
from content.vectors.pending import embed_pending
from records.models import Kind, PrivateDetails, Record, Translation
from records.transfer import import_site
from tests.scripted import ScriptedServer
from tests.web_servers import served

# `./run test -m quick`: the rules, which need no server, and any test that is marked by hand.
QUICK = ("records/text/", "assistant/gate/", "assistant/questions/", "promises/test_documented_names.py")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One process runs a whole file, or all the tests that share the deployment, which is slow to start."""
    # The longest groups go first, so that both processes end together.
    items.sort(key=lambda item: (item.path.parent.name != "faults", item.path.parent.name != "quality"))
    for item in items:
        if item.nodeid.removeprefix("tests/").startswith(QUICK):
            item.add_marker(pytest.mark.quick)
        shared = item.path.parent.name == "faults"
        item.add_marker(pytest.mark.xdist_group("faults" if shared else f"{item.path.parent.name}-{item.path.stem}"))


def pytest_collection_finish():
    gc.freeze()  # every module is loaded by now, and no collection need walk them again
    PBKDF2PasswordHasher.iterations = 1000  # in this process alone; a hash names its own count, so servers accept it


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """The first test that needs the database starts the real servers, in the test run's own home."""
    with services.running():
        yield


@pytest.fixture(autouse=True)
def default_language():
    """The test client leaves its last request's language active, and the next test must not inherit it."""
    deactivate()


@pytest.fixture
def write(db):
    """Save a record with one translation: `write(title="…", body="…", record={"slug": "…"})`."""

    def write(kind=Kind.ARTICLE, lang="en", record=None, embed=False, **text):
        with transaction.atomic():
            if not isinstance(record, Record):
                slug = f"page-{Record.objects.count() + 1}" if Record(kind=kind).is_document else ""
                record = Record.objects.create(**{"kind": kind, "slug": slug, "original": lang, **(record or {})})
            translation = Translation.objects.create(record=record, lang=lang, **text)
        if embed:
            embed_pending()
        return translation

    return write


DEMO_TABLES = (
    *("records_record", "records_translation", "records_privatedetails"),
    *("content_space", "content_chunk", "content_posting", "content_redaction"),
)


@pytest.fixture(scope="session")
def demo_rows():
    return {}


@pytest.fixture
def demo(db, demo_rows):
    """The demo site, imported and embedded. That is done once; later tests get a copy of the rows."""
    if not demo_rows:
        import_site(DEMO, demo=True)
        embed_pending()
        with connection.cursor() as cursor:
            for table in DEMO_TABLES:
                with cursor.copy(f"COPY {table} TO STDOUT") as copy:
                    demo_rows[table] = b"".join(map(bytes, copy))
        return
    with transaction.atomic(), connection.cursor() as cursor:
        for table, rows in demo_rows.items():
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                copy.write(rows)
        # A restore in an earlier test may have set the counters back.
        for statement in connection.ops.sequence_reset_sql(no_style(), [Record, Translation, PrivateDetails, Chunk]):
            cursor.execute(statement)


@pytest.fixture(scope="session")
def entailment():
    """The default entailment model. Only the hub's refusal skips a test: a fault in our conversion fails it."""
    try:
        return entailment_model(ENTAILER)
    except SetupError as error:
        if str(error).startswith("Could not fetch"):
            pytest.skip(f"The hub does not serve the entailment model today. {error}")
        raise


@pytest.fixture
def scripted():
    """The scripted server, not yet set as anything."""
    server = ScriptedServer()
    yield server
    server.close()


@pytest.fixture
def model(scripted, settings):
    """The scripted server as this process's chat model. For `serve`, pass `**model.environment`."""
    for name, value in scripted.environment.items():
        setattr(settings, name, Decimal(value) if "PRICE" in name else value)
    return scripted


@pytest.fixture
def serve(transactional_db):
    """`serve(**settings)` starts a real uvicorn on the test database and returns its address.

    The rate limit is lifted unless given. Starting takes some seconds, so let one test check several things.
    """
    redis.Redis(unix_socket_path=str(servers.redis_socket())).flushall()
    with ExitStack() as running:
        yield lambda **environment: running.enter_context(served(**environment))
