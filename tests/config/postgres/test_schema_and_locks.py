import psycopg
import pytest
from django.db import connection

from config.postgres.schema_and_locks import exclusively


def test_a_lock_is_refused_while_held_and_free_after_an_error(transactional_db):
    with psycopg.connect(**connection.get_connection_params()) as other:
        locks = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'"
        with pytest.raises(KeyError), exclusively("test", wait=False) as held:
            assert held
            [(number,)] = other.execute("SELECT objid::bigint FROM pg_locks WHERE locktype = 'advisory'")
            raise KeyError
        assert other.execute(locks).fetchone() == (0,)
        other.execute("SELECT pg_advisory_lock(%s)", [number])
        with exclusively("test", wait=False) as held:
            assert not held
