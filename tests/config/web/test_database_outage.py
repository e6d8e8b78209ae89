from django.db import connection


def test_a_full_pool_is_not_called_an_outage(client, transactional_db, monkeypatch, caplog):
    connection.close()
    pool = connection.pool
    taken = [pool.getconn() for _ in range(pool.max_size)]
    monkeypatch.setattr(pool, "timeout", 0.05)
    try:
        response = client.get("/healthz")
    finally:
        for each in taken:
            pool.putconn(each)
    assert (response.status_code, response.text) == (503, "Every database connection is in use.\n")
    assert "DATABASE_POOL_SIZE" in caplog.text and "is down" not in caplog.text
