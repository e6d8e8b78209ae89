import pytest
from django.db import connection

from config.postgres.migrating import migrate


@pytest.mark.parametrize(
    ("stored", "owner", "updated"), [("0.8.0", True, True), ("0.8.0", False, False), ("99.0", True, False)]
)
def test_pgvector_follows_its_files_where_the_user_may(db, stored, owner, updated):
    with connection.cursor() as cursor:
        cursor.execute("UPDATE pg_extension SET extversion = %s WHERE extname = 'vector'", [stored])
        if not owner:
            cursor.execute("SET LOCAL ROLE pg_read_all_data")
        migrate()
        cursor.execute("SELECT installed_version, default_version FROM pg_available_extensions WHERE name = 'vector'")
        installed, newest = cursor.fetchone()
    assert installed == (newest if updated else stored)
