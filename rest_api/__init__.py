"""The REST API at /api/v1/. See docs/api.md."""
