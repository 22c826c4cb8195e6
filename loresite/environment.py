"""Settings from the environment, by django-environ. A wrong value stops the start, and names its variable."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured


class _Variables(environ.FileAwareMapping):  # type: ignore[misc]
    """Each variable, or else the text of the file that NAME_FILE names. A blank one is not set."""

    def __getitem__(self, name: str) -> str:
        value: str = self.env.get(name, "").strip() or super().__getitem__(name).lstrip("\ufeff").strip()
        if not value:
            raise EOFError if self.env.get(f"{name}_FILE") else KeyError(name)
        # Else a key that begins with $ would be taken for the name of another variable.
        return value.replace("$", r"\$")


class Environment(environ.Env):  # type: ignore[misc]
    """A cast raises `ValueError` with words that follow the variable's name."""

    def __init__(self) -> None:
        super().__init__()
        self.ENVIRON, self.escape_proxy = _Variables(), True

    def get_value(self, var: str, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().get_value(var, *args, **kwargs)
        except OSError as error:
            problem = f"_FILE: {error.filename} cannot be read ({error.strerror})."
        except (EOFError, UnicodeDecodeError):
            problem = "_FILE names a file that is empty, or is not UTF-8 text."
        except ValueError as error:
            problem = f" {error}"
        raise ImproperlyConfigured(var + problem)


def positive(value: str) -> int:
    if not (value.isascii() and value.isdigit() and int(value) > 0):
        raise ValueError(f"is '{value}'. Set it to a whole number above 0.")
    return int(value)


def words(value: str) -> list[str]:
    return value.replace(",", " ").split()


def origins(value: str) -> list[str]:
    """Web origins, in the form in which a browser sends them."""
    found = [re.sub(r"^(http:.*):80/?$|^(https:.*):443/?$|/$", r"\1\2", one) for one in words(value.lower())]
    for origin in found:
        if not re.fullmatch(r"[a-z][a-z0-9+.-]*://[a-z0-9._:\[\]-]+", origin):
            raise ValueError(
                f"holds '{origin}'. Name each origin in full and with no path, such as "
                "https://wiki.example.org or http://localhost:3000."
            )
    return found


def public_url(value: str) -> str:
    """An origin. Passwords and tokens go there, so only this machine's own may be plain HTTP."""
    with suppress(ValueError):
        [origin] = origins(re.sub(r"/mcp/?$", "", value))
        parts = urlsplit(origin)
        is_own = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
        if parts.hostname and parts.port != 0 and (parts.scheme == "https" or is_own):
            return origin
    raise ValueError(f"is '{value}'. Give one HTTPS address with no path, such as https://lore.example.org.")


class OneOf:
    def __init__(self, *choices: str) -> None:
        self.choices = choices

    def __call__(self, value: str) -> str:
        if value.lower() not in self.choices:
            raise ValueError(f"is '{value}'. Set it to one of: {', '.join(self.choices)}.")
        return value.lower()


def service_url(schemes: Sequence[str], example: str, path: str) -> Callable[[str], str]:
    """An address whose path matches the pattern `path`. A wrong one is not repeated: it holds a password."""

    def checked(value: str) -> str:
        with suppress(ValueError):
            parts = urlsplit(value)
            is_whole = parts.port != 0 and "#" not in value and "@" not in parts.query
            if is_whole and parts.scheme in schemes and re.fullmatch(path, parts.path):
                return value
        raise ValueError(
            f"must look like {schemes[0]}://{example}, with any / ? # @ or % in the password percent-encoded."
        )

    return checked


def home(given: str) -> Path:
    if not given:
        from platformdirs import user_data_dir

        given = user_data_dir("lore-engine", appauthor=False)
    return Path(given).expanduser().absolute()
