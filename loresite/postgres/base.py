"""Left alone, the pool hides why it cannot connect, and waits between tries of each dead connection."""

from typing import Any

import psycopg
from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    _connection_pools: dict[str, Any]

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        pool = self.pool
        if pool and not pool.closed:
            connection = super().get_new_connection(conn_params)
            try:
                pool.check_connection(connection)
                return connection
            except psycopg.Error:
                self._abandon(connection._pool)
                connection.close()
        if pool:
            # A pool is opened only on a server that has just answered. This raises the server's own error.
            psycopg.connect(**conn_params).close()
        return super().get_new_connection(conn_params)

    def _close(self) -> None:
        if self.connection is not None and self.connection.broken and self.pool:
            self._abandon(self.connection._pool)
        super()._close()  # type: ignore[misc]

    def _abandon(self, pool: Any) -> None:
        """One connection is dead, so the server has probably restarted and all are."""
        if self._connection_pools.get(self.alias) is pool:
            self._connection_pools.pop(self.alias, None)
        pool.close(timeout=0)
