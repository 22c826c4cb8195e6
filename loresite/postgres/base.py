"""Left alone, the pool hides why it cannot connect, and waits between tries of each dead connection."""

from collections.abc import Sequence
from typing import Any

import psycopg
from django.db.backends.postgresql import base

# For each connection. A player's statements name their characters, so each player has some twenty.
_PLANS_KEPT = 400


class DatabaseWrapper(base.DatabaseWrapper):
    _connection_pools: dict[str, Any]
    # The pool that the present connection came from.
    _lender: Any = None

    def get_connection_params(self) -> dict[str, Any]:
        # Django's own cursors never prepare a statement, so this bears only on `rows_by_kept_plan`.
        return {**super().get_connection_params(), "prepare_threshold": 1}

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        pool = self._lender = self.pool
        if pool and not pool.closed:
            connection = super().get_new_connection(conn_params)
            try:
                pool.check_connection(connection)
                return connection
            except psycopg.Error:
                self._abandon(pool)
                connection.close()
        if pool:
            # A pool is opened only on a server that has just answered. This raises the server's own error.
            psycopg.connect(**conn_params).close()
        self._lender = self.pool
        return super().get_new_connection(conn_params)

    def rows_by_kept_plan(self, query: str, params: Sequence[Any]) -> list[Any]:
        """Planning a short query takes PostgreSQL several times as long as running it."""
        self.connection.prepared_max = _PLANS_KEPT
        # A write may fill a table that was empty when the plan was made.
        prepare = False if self.in_atomic_block else None
        return psycopg.Cursor(self.connection).execute(query, params, prepare=prepare).fetchall()

    def _close(self) -> None:
        if self.connection is not None and self.connection.broken and self._lender:
            self._abandon(self._lender)
        super()._close()  # type: ignore[misc]

    def _abandon(self, pool: Any) -> None:
        """One connection is dead, so the server has probably restarted and all are."""
        if self._connection_pools.get(self.alias) is pool:
            self._connection_pools.pop(self.alias, None)
        pool.close(timeout=0)
