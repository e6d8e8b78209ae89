from django.db import connection

from config.postgres import hang_detection


def test_a_slow_query_is_not_taken_for_a_hung_server(db, monkeypatch):
    monkeypatch.setattr(hang_detection, "QUIET_SECONDS", 0.05)
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1, pg_sleep(0.4)")
        assert cursor.fetchone()[0] == 1
