from typing import Any

import psycopg
from django.db.backends.postgresql import base
from psycopg_pool import PoolTimeout

from config.postgres.hang_detection import server


class DatabaseWrapper(base.DatabaseWrapper):
    def _from_pool(self, parameters: dict[str, Any]) -> Any:
        connection = super().get_new_connection(parameters)
        # The pool's own check sleeps after each dead connection, which makes the first request after a restart slow.
        try:
            connection.execute("")
        except BaseException:
            connection.close()
            self.pool.putconn(connection)
            self.pool.drain()
            raise
        return connection

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        if not self.pool:
            return super().get_new_connection(conn_params)
        server.confirm(conn_params)
        try:
            return self._from_pool(conn_params)
        except psycopg.OperationalError as error:
            server.in_doubt = True
            server.confirm(conn_params)
            if isinstance(error, PoolTimeout):
                raise  # the server is there, and this process is too busy
            return self._from_pool(conn_params)
