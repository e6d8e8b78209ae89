"""The entry point of `./run`, `manage.py` and `vouchfolio`: a Django command, with the services it needs."""

import io
import os
import signal
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands
from django.db import OperationalError

from config import folders, services
from config.errors import SetupError

WITHOUT_SERVICES = {
    *("check", "collectstatic", "compilemessages", "diffsettings", "findstatic", "makemessages"),
    "systemd_unit",
}
# These look at the database as it is.
WITHOUT_MIGRATING = {"dbshell", "makemigrations", "migrate", "restore", "showmigrations", "sqlmigrate"}
# `up` checks its port before it starts anything, and `doctor` reports servers that do not start.
SELF_STARTING = {"doctor", "up"}


def _run(arguments: list[str]) -> None:
    django.setup()
    command = arguments[1] if len(arguments) > 1 else "help"
    if command not in get_commands() or command in WITHOUT_SERVICES | SELF_STARTING or {"-h", "--help"} & {*arguments}:
        execute_from_command_line(arguments)
        return
    from config.postgres.migrating import back_up_before_migrating, migrate
    from config.postgres.schema_and_locks import disconnect

    with services.running():
        try:
            if command not in WITHOUT_MIGRATING:
                migrate()
            elif command == "migrate":
                back_up_before_migrating()
            execute_from_command_line(arguments)
        finally:
            disconnect()


def main() -> None:
    if sys.argv[1:2] == ["test"]:
        if not (folders.PROJECT / "tests").is_dir():
            sys.exit("The tests come with a checkout: run `./run test` there.")
        os.chdir(folders.PROJECT)
        # Two processes, each with servers of its own. Sorted by test count, the slowest file would come last.
        arguments = sys.argv[2:] or ["-n", "2", "--dist", "loadgroup", "--no-loadscope-reorder"]
        os.execv(sys.executable, [sys.executable, "-m", "pytest", *arguments])
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a letter that the terminal lacks must not fail a finished import
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _run(sys.argv)
    except (SetupError, ImproperlyConfigured) as error:
        sys.exit(str(error))
    except OperationalError as error:
        cause = " ".join(str(error).split())
        sys.exit(f"PostgreSQL did not answer; check that it runs and that DATABASE_URL is right. {cause}")
    except KeyboardInterrupt:
        sys.exit(130)
