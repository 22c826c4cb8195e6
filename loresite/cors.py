"""What pages from the origins in LORE_CORS_ORIGINS may send and read: django-cors-headers' settings."""

MIDDLEWARE = "corsheaders.middleware.CorsMiddleware"
URLS = r"^/(mcp/?$|api/|ingest/)"
REQUEST_HEADERS = (
    "accept",
    "authorization",
    "content-disposition",
    "content-type",
    "idempotency-key",
    "if-match",
    "if-none-match",
    "last-event-id",
    "mcp-method",
    "mcp-name",
    "mcp-protocol-version",
    "mcp-session-id",
)
RESPONSE_HEADERS = (
    "etag",
    "location",
    "mcp-protocol-version",
    "mcp-session-id",
    "retry-after",
    "www-authenticate",
)
