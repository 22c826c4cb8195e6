"""Django's PostgreSQL backend, with a pool that fails at once while the server is away."""
