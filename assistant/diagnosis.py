"""Check each part that the site depends on, and say how to mend it. Only the judge's check is a paid one."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Literal

from django.conf import settings
from django.core.mail import get_connection
from django.db import DatabaseError, connection
from redis import RedisError

from assistant import calibration
from assistant.evaluation.judge_trials import short_trial
from assistant.limits import budget
from assistant.tasks import HEARTBEAT, heartbeat
from assistant.writing.judge import judges
from config import folders, services
from config.celery import send
from config.errors import SetupError
from config.logs import masked
from config.mail import mail_is_set_up
from config.postgres.schema_and_locks import disconnect, pending_migrations
from config.server_urls import redis_client
from content.local_models.entailment import entailment_model
from content.local_models.runtime import cross_encoder, sentence_encoder
from content.model_client import cause_of, new_client
from content.models import Chunk
from content.vectors.embedder import embedder_name
from content.vectors.pending import pending_count
from records.models import Translation

WAIT_SECONDS = 10  # for the embedded servers to start, and for the model server
WORKER_SECONDS = 5
MODELS_NAMED = 8  # of the server's list, when the configured one is not on it
LEAST_PGVECTOR = (0, 8)  # for iterative index scans
DISK_FULL, DISK_LOW = 100, 1000  # megabytes left


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "warning", "failed", "skipped"]
    text: str
    mend: str = ""


def _one_line(error: Exception) -> str:
    return masked(" ".join(str(error).split()))


def _restart(setting: str, embedded: bool) -> str:
    if embedded:
        return f"Stop `up` and start it again. The servers' log is {folders.home() / 'servers.log'}."
    return f"Start the server, or correct {setting}."


def _database() -> Finding:
    try:
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT current_setting('server_version'),"
                " (SELECT default_version FROM pg_available_extensions WHERE name = 'vector'),"
                " (SELECT extversion FROM pg_extension WHERE extname = 'vector')"
            )
            version, available, installed = cursor.fetchone()
        if not (pgvector := installed or available):
            return Finding("failed", f"PostgreSQL {version} lacks pgvector.", "Install pgvector 0.8 or later there.")
        if tuple(map(int, pgvector.split(".")[:2])) < LEAST_PGVECTOR:
            mend = "Install 0.8 or later there, and run ALTER EXTENSION vector UPDATE in this database."
            return Finding("failed", f"The database has pgvector {pgvector}, and search needs 0.8.", mend)
        if pending_migrations():
            return Finding("failed", "The tables are missing or out of date.", "Run `up`, or `migrate`.")
    except DatabaseError as error:
        mend = _restart("DATABASE_URL", services.servers.wants_postgres())
        return Finding("failed", f"PostgreSQL did not answer: {_one_line(error)}", mend)
    return Finding("ok", f"PostgreSQL {version} with pgvector {pgvector}.")


def _disk() -> Finding:
    places = [place for place in (folders.home(), folders.cache(), settings.BACKUP_FOLDER) if place.exists()]
    free, place = min((shutil.disk_usage(place).free // 10**6, place) for place in places)
    text = f"{free:,} MB are free on the disk of {place}."
    if free < DISK_LOW:
        mend = "Make room. On a full disk nothing can be saved, and PostgreSQL stops."
        return Finding("failed" if free < DISK_FULL else "warning", text, mend)
    return Finding("ok", text)


def _redis() -> Finding:
    try:
        redis_client(settings.REDIS_URL).ping()
    except RedisError as error:
        mend = f"{_restart('REDIS_URL', services.servers.wants_redis())} Until then no rate limit applies."
        return Finding("failed", f"Redis did not answer: {_one_line(error)}", mend)
    return Finding("ok", "Redis answers.")


def _worker() -> Finding:
    """The sweep's last heartbeat may be that of a worker that has just died, so ask for a new one."""
    redis = redis_client(settings.REDIS_URL)
    last, deadline = redis.get(HEARTBEAT), time.monotonic() + WORKER_SECONDS
    send(heartbeat.name)
    while time.monotonic() < deadline:
        if redis.get(HEARTBEAT) != last:
            return Finding("ok", "A worker ran a task just now.")
        time.sleep(0.1)
    seen = f" The last heartbeat was {time.time() - float(last):.0f} s ago." if isinstance(last, bytes) else ""
    mend = "Run `up`, or `celery -A config.celery worker`. Until then edits get no vectors and no mail is sent."
    return Finding("failed", f"No worker answered.{seen}", mend)


def _index() -> Finding:
    total, pending = Chunk.objects.for_assistant().count(), pending_count()
    if unindexed := Translation.objects.for_assistant().filter(chunks=None).exclude(title="").count():
        return Finding("failed", f"{unindexed} published texts are not in the index.", "Run `reindex`.")
    if not total:
        return Finding("warning", "The site has no published text.", "Run `import_site DIR`, or write in the admin.")
    if pending:
        return Finding(
            "failed" if pending == total else "warning",
            f"{pending} of {total} passages have no vector from {embedder_name()}; keywords alone find them.",
            "A worker embeds them within a minute. `reindex` does it now, or says why it cannot.",
        )
    if aside := Chunk.objects.for_assistant().exclude(set_aside_until=None).select_related("translation"):
        text = f"{embedder_name()} rejects {len(aside)} passages, such as one of “{aside[0].translation.title}”."
        return Finding("warning", text, "The log has its reason. Reword them, or run `reindex` to try them again.")
    return Finding("ok", f"All {total} passages have vectors from {embedder_name()}.")


def _calibration() -> Finding:
    status = calibration.status()
    if status.calibrated:
        return Finding("ok", status.reason)
    return Finding("warning", status.reason, "Run `calibrate_threshold --apply`.")


def _local_models() -> Finding:
    if not settings.LOCAL_MODELS:
        return Finding("ok", "They are switched off.")
    try:
        sentence_encoder()
        if settings.RERANKER_MODEL:
            cross_encoder(settings.RERANKER_MODEL)
    except SetupError as error:
        return Finding("failed", "One did not load, so questions are understood and searched less well.", str(error))
    return Finding("ok", "Those that read and search questions load.")


def _entailment() -> Finding:
    unchecked = "Nothing checks that a sentence means what its source says, or that a quotation answers the question."
    if not settings.ENTAILMENT_MODEL:
        setting = "ENTAILMENT_MODEL" if settings.LOCAL_MODELS else "LOCAL_MODELS"
        return Finding("warning", f"The model is off. {unchecked}", f"To check that too, remove {setting}=off.")
    try:
        entailment_model(settings.ENTAILMENT_MODEL)
    except SetupError as error:
        return Finding("warning", f"The model did not load. {unchecked}", _one_line(error))
    return Finding("ok", f"{settings.ENTAILMENT_MODEL} loads.")


def _model_server() -> Finding:
    """Only the list of models is asked for, which is free."""
    wanted = [name for name in (settings.CHAT_MODEL, settings.EMBEDDING_MODEL) if name]
    if not wanted:
        return Finding("ok", "None is needed: CHAT_MODEL is unset, so the assistant quotes the site.")
    from openai import APIStatusError, OpenAI, OpenAIError

    try:
        with new_client(OpenAI, timeout=WAIT_SECONDS) as client:
            listed = client.models.with_raw_response.list().http_response.json()
        offered = {one["id"].removesuffix(":latest").removeprefix("models/"): one for one in listed["data"] or ()}
    except OpenAIError as error:
        status = error.status_code if isinstance(error, APIStatusError) else None
        if status in (401, 403, 404, 405):  # a key or a server may allow answers and not the list
            check = "Check OPENAI_API_KEY." if status == 401 else "Check OPENAI_BASE_URL; most end in /v1."
            text = f"The server does not list its models: {cause_of(error)}"
            return Finding("warning", text, f"{check} Try a question with `ask`.")
        mend = "Start the server, or correct OPENAI_BASE_URL."
        return Finding("failed", f"The server failed: {cause_of(error)}", mend)
    except (ValueError, TypeError, LookupError, AttributeError):
        return Finding("failed", "The reply is not a list of models.", "Correct OPENAI_BASE_URL; most end in /v1.")
    if missing := [name for name in wanted if not {name, name.removesuffix(":latest")} & offered.keys()]:
        mend = f"Check the name. The server lists: {', '.join(sorted(offered)[:MODELS_NAMED]) or 'nothing'}."
        return Finding("warning", f"The server does not list {' or '.join(missing)}.", mend)
    for name in wanted:
        if ending := offered.get(name, {}).get("shutdown_date"):
            return Finding("warning", f"{name} shuts down on {ending}.", "Choose another model before then.")
    return Finding("ok", f"The server offers {' and '.join(wanted)}.")


def _judge() -> Finding:
    if not judges():
        return Finding("ok", "CHAT_JUDGE is off." if settings.CHAT_MODEL else "None is needed in quote mode.")
    trial, mend = short_trial(), "Choose a better model, or set CHAT_JUDGE=off. `evaluate` measures it fully."
    if trial.failure:
        return Finding("warning", f"{settings.CHAT_MODEL} is no use as a judge just now. {trial.failure}", mend)
    scores = (
        f"It caught {trial.caught} of {trial.of} false sentences, and withheld {trial.lost} of {trial.of} true ones."
    )
    if trial.caught <= trial.lost or trial.lost * 2 > trial.of:
        return Finding("warning", f"{settings.CHAT_MODEL} is no use as a judge. {scores}", mend)
    return Finding("ok", scores)


def _budget() -> Finding:
    standing = budget.standing()
    text = f"${standing.spent:.2f} of ${standing.cap:.2f} is spent this month."
    if standing.level:
        return Finding("warning", f"{text} That reaches {standing.level}%.", "Raise MONTHLY_BUDGET_USD, or wait.")
    return Finding("ok", text)


def _mail() -> Finding:
    if not (settings.EMAIL_URL or settings.OWNER_EMAIL):
        return Finding("ok", "Not set up: warnings and messages appear only in the admin.")
    if not mail_is_set_up():
        return Finding("warning", "Mail is only half set up.", "Set both EMAIL_URL and OWNER_EMAIL.")
    try:
        with get_connection():
            return Finding("ok", "The mail server accepts a connection.")
    except OSError as error:
        return Finding("failed", f"The mail server failed: {_one_line(error)}", "Start it, or correct EMAIL_URL.")


# Each check, with the one that it needs.
_CHECKS: dict[str, tuple[Callable[[], Finding], str]] = {
    "disk": (_disk, ""),
    "database": (_database, ""),
    "redis": (_redis, ""),
    "worker": (_worker, "redis"),
    "index": (_index, "database"),
    "calibration": (_calibration, "database"),
    "local models": (_local_models, ""),
    "entailment": (_entailment, ""),
    "model server": (_model_server, ""),
    "judge": (_judge, "database"),
    "budget": (_budget, "database"),
    "mail": (_mail, ""),
}


def examine() -> Iterator[tuple[str, Finding]]:
    failed = set()
    with ExitStack() as cleanup:
        try:
            cleanup.enter_context(services.running(WAIT_SECONDS))
        except SetupError as error:
            yield "servers", Finding("failed", "The embedded servers did not start.", str(error))
        cleanup.callback(disconnect)
        for name, (check, needs) in _CHECKS.items():
            try:
                finding = Finding("skipped", f"Mend {needs} first.") if needs in failed else check()
            except (DatabaseError, RedisError) as error:
                finding = Finding("failed", f"The check was cut short: {_one_line(error)}", "Run `doctor` again.")
            if finding.level == "failed":
                failed.add(name)
            yield name, finding
