"""Django's settings, from the environment. docs/operating.md lists the variables."""

from loresite import databases
from loresite import environment as env

MEGABYTE = 1024 * 1024

LORE_HOME = env.home()
LORE_HTTP_PORT = env.number("LORE_HTTP_PORT", 8765)
# `lore serve` sets this. Under any other server it is unknown, and so not taken for loopback.
LORE_BOUND_HOST = env.text("LORE_BOUND_HOST")
LORE_ANONYMOUS_ROLE = env.choice("LORE_ANONYMOUS_ROLE", ("owner", "editor", "reader", "player", "none"), "")
LORE_MAX_NOTE_MB = env.number("LORE_MAX_NOTE_MB", 10)
LORE_MAX_FILE_MB = env.number("LORE_MAX_FILE_MB", 200)
LORE_MAX_UNPACKED_MB = env.number("LORE_MAX_UNPACKED_MB", 1024)
LORE_MAX_UNPACKED_FILES = env.number("LORE_MAX_UNPACKED_FILES", 200_000)
LORE_MAX_REQUEST_MB = env.number("LORE_MAX_REQUEST_MB", 4)
DATABASE_URL = env.text("DATABASE_URL")
LORE_DATABASE_CONNECTIONS = env.number("LORE_DATABASE_CONNECTIONS", 16)
LORE_GRAPH_BACKEND = env.choice("LORE_GRAPH_BACKEND", ("sql", "neo4j"), "sql")
LORE_NEO4J_URI = env.text("LORE_NEO4J_URI")

SECRET_KEY = env.secret_key(LORE_HOME)
DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.words("LORE_ALLOWED_HOSTS")]
DATA_UPLOAD_MAX_MEMORY_SIZE = LORE_MAX_REQUEST_MB * MEGABYTE

INSTALLED_APPS = ["loresite", "mcp_api", "seed", "consistency", "entities"]
MIDDLEWARE: list[str] = []
ROOT_URLCONF = "loresite.urls"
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

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "psycopg": {"level": "ERROR"}},
}
