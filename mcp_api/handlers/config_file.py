"""`handlers.yaml` in LORE_HOME: the only place that can name a command to run."""

from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings

from entities.access import Role
from entities.errors import Invalid, did_you_mean, quoted
from mcp_api.handlers.handler import DEFAULT_ROLE, Handler

_KINDS: dict[str, tuple[tuple[type, ...], str]] = {
    "command": ((list,), "a list, such as [python, linker.py]"),
    "env": ((dict,), "names with their values"),
    "role": ((str,), "the name of a role"),
    "world": ((str,), "a world's id"),
    "timeout": ((int, float), "a number of seconds"),
    "max_reply_kb": ((int,), "a whole number"),
}


class Configured(NamedTuple):
    handlers: list[Handler]
    # An entry that has a problem is left out, and the others serve.
    problems: list[str]


def config_path() -> Path:
    return Path(settings.LORE_HOME, "handlers.yaml")


def config_stamp() -> object:
    try:
        status = config_path().stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


def read_config() -> Configured:
    path, found = config_path(), Configured([], [])
    if config_stamp() is None:
        return found
    try:
        entries = _entries(path)
    except Invalid as error:
        return Configured([], [str(error)])
    for name, line, entry in entries:
        try:
            if any(name == handler.name for handler in found.handlers):
                raise Invalid("this name is used twice. Rename one.")
            found.handlers.append(_handler(name, entry))
        except Invalid as error:
            found.problems.append(f"{path}:{line}: {name[:40]}: {error}")
    return found


def _entries(path: Path) -> list[tuple[str, int, Any]]:
    import yaml

    try:
        loader = yaml.SafeLoader(path.read_bytes())
        root = loader.get_single_node()
        if root is None:
            return []
        if not isinstance(root, yaml.MappingNode):
            raise Invalid(f"{path}:1: write each handler's name, with its `command:` below it.")
        return [
            (str(key.value), key.start_mark.line + 1, loader.construct_object(value, deep=True))
            for key, value in root.value
        ]
    except yaml.MarkedYAMLError as error:
        # Not the error's own text, which quotes the line, and that may hold a key.
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Invalid(f"{path}:{line}: this is not YAML ({error.problem}).") from None
    except (yaml.YAMLError, ValueError, RecursionError):
        raise Invalid(f"{path}: this is not YAML in UTF-8.") from None
    except OSError as error:
        raise Invalid(f"{path}: {error.strerror}.") from None


def _handler(name: str, entry: Any) -> Handler:
    if not isinstance(entry, dict) or not entry.get("command"):
        raise Invalid("it needs a `command`. A handler with a URL is added by `lore handler add`.")
    for key, value in entry.items():
        if key not in _KINDS:
            advice = did_you_mean(str(key), _KINDS)
            raise Invalid(f"there is no setting {quoted(str(key))}.{advice} Settings: {', '.join(_KINDS)}.")
        if type(value) not in _KINDS[key][0]:
            raise Invalid(f"{key}: give {_KINDS[key][1]}.")
    checked: dict[str, Any] = {
        "command": tuple(_word("command", word) for word in entry["command"]),
        "env": {_word("env", key): _word("env", value) for key, value in entry.get("env", {}).items()},
        "role": Role.named(entry.get("role", DEFAULT_ROLE)),
    }
    return Handler(name, **entry | checked)


def _word(key: str, value: Any) -> str:
    # YAML reads 010 as 8 and `no` as false, which is not what the program should be given.
    if not isinstance(value, str):
        raise Invalid(f"{key}: each value must be text. Put numbers, true and false in quotes.")
    return value
