"""Django's settings, from the environment. docs/operating.md lists the variables."""

from django.http.request import split_domain_port

from loresite import admin_settings, databases, logs, oauth_settings
from loresite.environment import Environment, OneOf, home, origins, positive, public_url, service_url, words

MEGABYTE = 1024 * 1024

env = Environment()

LORE_HOME = home(env.str("LORE_HOME", ""))
LORE_HTTP_PORT = env("LORE_HTTP_PORT", positive, 8765)
# `lore serve` sets this. Under any other server it is unknown, and so not taken for loopback.
LORE_BOUND_HOST = env.str("LORE_BOUND_HOST", "")
LORE_BOUND_URL = env.str("LORE_BOUND_URL", "")
# Where a proxy or a tunnel offers this server, with no closing slash.
LORE_PUBLIC_URL = env("LORE_PUBLIC_URL", public_url, "")
LORE_ANONYMOUS_ROLE = env(
    "LORE_ANONYMOUS_ROLE", OneOf("owner", "editor", "reader", "player", "demo", "none"), ""
)
LORE_ADMIN_HTTPS = env("LORE_ADMIN_HTTPS", OneOf("required", "optional"), "required")
# `--save` sets this.
LORE_SAVE = env("LORE_SAVE", OneOf("on", "off"), "off") == "on"
LORE_TEMPLATES_DIR = env.str("LORE_TEMPLATES_DIR", "templates")
LORE_MAX_NOTE_MB = env("LORE_MAX_NOTE_MB", positive, 10)
LORE_MAX_FILE_MB = env("LORE_MAX_FILE_MB", positive, 200)
LORE_MAX_IMAGE_MB = env("LORE_MAX_IMAGE_MB", positive, 50)
LORE_MAX_UNPACKED_MB = env("LORE_MAX_UNPACKED_MB", positive, 1024)
LORE_MAX_UNPACKED_FILES = env("LORE_MAX_UNPACKED_FILES", positive, 200_000)
LORE_MAX_REQUEST_MB = env("LORE_MAX_REQUEST_MB", positive, 4)
LORE_MAX_REQUESTS_PER_SECOND = env("LORE_MAX_REQUESTS_PER_SECOND", positive, 100)
LORE_CORS_ORIGINS = env("LORE_CORS_ORIGINS", origins, [])
_POSTGRES = service_url(("postgresql", "postgres"), "user:password@host:5432/database", r"/[^/@]+")
DATABASE_URL = env("DATABASE_URL", _POSTGRES, "")
LORE_DATABASE_CONNECTIONS = env("LORE_DATABASE_CONNECTIONS", positive, 16)
LORE_GRAPH_BACKEND = env("LORE_GRAPH_BACKEND", OneOf("sql", "neo4j"), "sql")
_BOLT = [scheme + tls for scheme in ("bolt", "neo4j") for tls in ("", "+s", "+ssc")]
_NEO4J = service_url(_BOLT, "user:password@host:7687", r"/?[^/@]*")
LORE_NEO4J_URI = env("LORE_NEO4J_URI", _NEO4J, "", parse_default=LORE_GRAPH_BACKEND == "neo4j")
REDIS_URL = env("REDIS_URL", service_url(("redis", "rediss"), ":password@host:6379/0", r"/?[0-9]*"), "")
LORE_WEB_WORKERS = env("LORE_WEB_WORKERS", positive, 1)
LORE_WORKER_JOBS = env("LORE_WORKER_JOBS", positive, 2)
LORE_NIGHTLY_HOUR = int(env("LORE_NIGHTLY_HOUR", OneOf(*map(str, range(24))), "3"))
LORE_EMBEDDING_MODEL = env.str("LORE_EMBEDDING_MODEL", "Xenova/all-MiniLM-L6-v2")
LORE_LLM_URL = env.str("LORE_LLM_URL", "")
LORE_LLM_KEY = env.str("LORE_LLM_KEY", "")
LORE_LLM_MODEL = env.str("LORE_LLM_MODEL", "")
LORE_LLM_TIMEOUT = env("LORE_LLM_TIMEOUT", positive, 300)
# A stack has an operator who reads its log. One process has an author, to whom routine lines are noise.
_LOG_LEVELS = OneOf("debug", "info", "warning", "error")
LORE_LOG_LEVEL = env("LORE_LOG_LEVEL", _LOG_LEVELS, "info" if REDIS_URL else "warning")

# `loresite.apps` sets SECRET_KEY to this, or else to a key that it keeps in LORE_HOME.
LORE_SECRET_KEY = env.str("LORE_SECRET_KEY", "")
DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env("LORE_ALLOWED_HOSTS", words, [])]
if LORE_PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(LORE_PUBLIC_URL.partition("://")[2])[0])
    CSRF_TRUSTED_ORIGINS = [LORE_PUBLIC_URL]
DATA_UPLOAD_MAX_MEMORY_SIZE = LORE_MAX_REQUEST_MB * MEGABYTE

INSTALLED_APPS = [
    # First, as its templates replace some of the theme's, and those replace Django's.
    "admin_ui",
    "admin_ui.apps.ThemeConfig",
    # Before the apps whose commands it replaces.
    "loresite",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "js_lib_leaflet",
    "entities.access.oauth.apps.ToolkitConfig",
    "mcp_api",
    "lore_tools",
    "lore_pictures",
    "seed",
    "consistency",
    "templates_engine",
    "lore_search",
    "entities",
]
MIDDLEWARE = (
    ["corsheaders.middleware.CorsMiddleware"] if LORE_CORS_ORIGINS else []
) + admin_settings.MIDDLEWARE
TEMPLATES = admin_settings.TEMPLATES
UNFOLD = admin_settings.THEME
STATIC_URL = "/static/"
LOGIN_URL = LOGOUT_REDIRECT_URL = "admin:login"
AUTH_PASSWORD_VALIDATORS = admin_settings.PASSWORD_VALIDATORS
# Cookies are shared by all ports of a host, so Django's own name would clash with other local sites.
SESSION_COOKIE_NAME = "lore_session"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
CSRF_FAILURE_VIEW = "admin_ui.site.out_of_date"
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
SECURE_HSTS_SECONDS = 30 * 24 * 3600
SILENCED_SYSTEM_CHECKS = admin_settings.SILENCED_CHECKS
CORS_ALLOWED_ORIGINS = LORE_CORS_ORIGINS
CORS_URLS_REGEX = r"^/(mcp/?$|api/|ingest/|oauth/(register|token|revoke)$)"
CORS_ALLOW_HEADERS = (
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
CORS_EXPOSE_HEADERS = (
    "etag",
    "location",
    "mcp-protocol-version",
    "mcp-session-id",
    "retry-after",
    "www-authenticate",
)
OAUTH2_PROVIDER = oauth_settings.provider(LORE_PUBLIC_URL)
MIGRATION_MODULES = {"oauth2_provider": "entities.access.oauth.migrations"}
ROOT_URLCONF = "loresite.urls"
WRITE_HOOKS = "loresite.write_hooks.WriteHooks"
TASK_SENDER = "loresite.celery.send_task"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
USE_I18N = False
USE_TZ = True
TIME_ZONE = "UTC"

DATABASES = {
    "default": (
        databases.shared(DATABASE_URL, LORE_DATABASE_CONNECTIONS)
        if DATABASE_URL
        else databases.embedded(LORE_HOME)
    )
}

LOGGING = logs.configuration(LORE_LOG_LEVEL.upper())
