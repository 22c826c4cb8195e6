"""Splits a note into its frontmatter's fields and its body."""

import re
from typing import NamedTuple

from entities.names.keys import field_key
from lore_base.yaml_text import Node, YamlError, load_yaml
from seed.readers.conventions import WRAPPER_KEYS
from seed.readers.drafts import Problem
from seed.readers.notes.fields import Field
from seed.readers.notes.flags import FLAG_KEYS
from seed.readers.notes.keys import BUILT_IN_KEYS

# Obsidian wants the first line, but `secret: true` must not be missed for a blank line or Templater's code.
_OPENING = re.compile(r"\ufeff?\s*+(?><%(?>(?!%>).)*+%>\s*+)*+---[ \t]*\n", re.DOTALL)
_CLOSING = re.compile(r"\n(?:---+|\.\.\.)[ \t]*(?:\n|\Z)")
_KEY_LINE = re.compile(r"""[ \t]*["']?([^\W\d][\w ./()'-]{0,60}?)["']?[ \t]*:(?!//):?(.*)""")
_JSON_PAIR = re.compile(r'"([^"\n]{1,60})"\s*:\s*("[^"\n]*"|\[[^\n{}:]*\]|\w+)')
_WRAPPERS = WRAPPER_KEYS | {"noteproperties", "properties", "frontmatter", "metadata", "meta"}
_CONFLICT = re.compile(r"^(?:<{7}|>{7}) \S", re.MULTILINE)
# Lines of YAML that end with a rule, near the top of a note.
_DISPLACED = re.compile(r"(?:\A|(?<=--)[ \t]*\n)((?>(?:[\w-]++:|[ \t]*+- |[ \t]).*+\n){1,200}+)(?=---)")
# What is left before it by a slip of the hand, a merge, or a key that was typed above the first rule.
_STRAY = re.compile(
    r"\s*+(?:[^\s#]{1,3}?\s*|(?><{7} .*+\n|[a-z][\w-]*+: .*+\n)++\s*+)---[ \t]*\n|\s*+--[ \t]*\n"
)
# A second block that takes the rule which ends the first for its own opening.
_RUN_ON = re.compile(r"[a-z][\w-]*+:.*+\n(?>(?:[\w-]++:|[ \t]|- ).*+\n)*+---")
_ESCAPE = re.compile(r"\\(.)")
_BROKEN = "Broken frontmatter"


class Frontmatter(NamedTuple):
    fields: list[Field]
    body: str
    body_line: int
    problems: list[Problem]
    broken: bool = False


def split_frontmatter(path: str, text: str) -> Frontmatter:
    front = _split(path, text)
    if front.body_line > 1 and "---" in front.body:
        front = _with_second_block(path, front)
    # Either side of a conflict may hold a mark, and the two together read as neither.
    if ("<<<<<<<" in text or ">>>>>>>" in text) and (conflict := _CONFLICT.search(text)):
        line = text.count("\n", 0, conflict.start()) + 1
        message = "a merge left both versions here; keep one. Until then the note is hidden from players"
        return front._replace(
            problems=[Problem(path, line, "warning", "Merge conflict", message)], broken=True
        )
    return front


def _with_second_block(path: str, first: Frontmatter) -> Frontmatter:
    """A template that is put into a note brings frontmatter of its own."""
    above = "\n" * (first.body_line - 2) + ("---\n" if _RUN_ON.match(first.body) else "\n")
    if (opening := _OPENING.match(first.body)) and not _CLOSING.search(first.body, opening.end() - 1):
        return first
    second = _split(path, above + first.body)
    # Labels and prose may stand between two rules too.
    is_yaml = any(field.key[:1].islower() and " " not in field.key for field in second.fields)
    is_known = not second.broken and any(field_key(field.key) in BUILT_IN_KEYS for field in second.fields)
    if not (is_yaml or is_known):
        return first
    return second._replace(
        fields=first.fields + second.fields,
        problems=first.problems + second.problems,
        broken=first.broken or second.broken,
    )


def _split(path: str, text: str) -> Frontmatter:
    opening = _OPENING.match(text)
    if not opening:
        return _displaced(path, text) or Frontmatter([], text, 1, [])
    start = opening.end()
    first_line = text.count("\n", 0, start) + 1
    closing = _CLOSING.search(text, start - 1)
    if not closing:
        return _unclosed(path, text, start, first_line)
    source, body = text[start : closing.start() + 1], text[closing.end() :]
    body_line = first_line + source.count("\n") + 1
    if "\\|" in source and source.lstrip().startswith("{"):
        # Digital Garden escapes the bar of each link, which JSON does not allow.
        source = _ESCAPE.sub(lambda found: "|" if found[1] == "|" else found[0], source)
    try:
        root, duplicates = load_yaml(source, first_line)
        if root.value and not isinstance(root.value, dict):
            if ":" not in source:
                # Prose between two rules.
                return Frontmatter([], text, 1, [])
            raise YamlError(root.line, "write `key: value` lines, with a space after each colon")
    except YamlError as error:
        problem = _broken(path, error.line, error.message)
        return Frontmatter(_salvaged(source, first_line), body, body_line, [problem], broken=True)
    fields, problems = _fields(root), []
    for key, line, earlier, node, depth in duplicates:
        if depth == 1 or field_key(key) in ("secret", "visibility", "audience", "publish"):
            fields.append(Field(key, node))
        message = f"`{key}` is already given on line {earlier}; merge the two into one list"
        problems.append(Problem(path, line, "warning", "Repeated key", message))
    return Frontmatter(fields, body, body_line, problems)


def _fields(root: Node) -> list[Field]:
    fields: list[Field] = []
    if isinstance(root.value, dict):
        outer = None
        for key, node in root.value.items():
            if isinstance(node.value, dict) and field_key(key) in _WRAPPERS:
                # The plugin also copies some of the keys that it nests.
                outer = outer or root.plain()
                fields += [field for field in _fields(node) if outer.get(field.key) != field.node.plain()]
            else:
                fields.append(Field(key, node))
    return fields


def _displaced(path: str, text: str) -> Frontmatter | None:
    """Frontmatter that does not open the note. Labels between two rules are not taken for it."""
    for block in _DISPLACED.finditer(text, 0, 4000):
        start, end = block.span(1)
        line = text.count("\n", 0, start) + 1
        fields = _salvaged(block[1], line)
        keys = {field_key(field.key) for field in fields if field.key[:1].islower()}
        if keys & {*FLAG_KEYS, "tags"} or (keys and _STRAY.fullmatch(text, 0, start)):
            problem = _broken(path, line, "frontmatter must begin with `---`, alone on the note's first line")
            body = text[:start] + "\n" * block[1].count("\n") + text[end:]
            return Frontmatter(fields, body, 1, [problem], broken=True)
    return None


def _unclosed(path: str, text: str, start: int, first_line: int) -> Frontmatter:
    source, _, body = text[start:].partition("\n\n")
    if not _KEY_LINE.match(source) and not source.startswith("{"):
        return Frontmatter([], text, 1, [])
    problem = _broken(path, first_line - 1, "the frontmatter never ends; add a `---` line after it")
    body_line = first_line + source.count("\n") + 2
    return Frontmatter(_salvaged(source, first_line), body, body_line, [problem], broken=True)


def _broken(path: str, line: int, cause: str) -> Problem:
    return Problem(path, line, "warning", _BROKEN, f"{cause}. Until then the note is hidden from players")


def _salvaged(source: str, first_line: int) -> list[Field]:
    """Read each key apart from the others, so that one bad line costs only itself."""
    entries: list[tuple[int, list[str]]] = []
    is_json = source.lstrip().startswith("{")
    for number, line in enumerate(source.split("\n"), first_line):
        if is_json:
            entries += [(number, [f"{key}: {value}"]) for key, value in _JSON_PAIR.findall(line)]
        elif entries and (not line or line[0] in " \t-#]"):
            entries[-1][1].append(line.expandtabs(2))
        else:
            entries.append((number, [line]))
    return [field for number, lines in entries for field in _salvaged_entry(lines, number)]


def _salvaged_entry(lines: list[str], number: int) -> list[Field]:
    if ":" not in lines[0]:
        return []
    try:
        if fields := _fields(load_yaml("\n".join(lines), number).root):
            return fields
    except YamlError:
        pass
    fields, items = [], []
    for at, line in enumerate(lines, number):
        if line.lstrip().startswith("- "):
            items.append(Node(_unquoted(line.lstrip()[2:]), at))
        elif pair := _KEY_LINE.match(line):
            items = [Node(value, at)] if (value := _unquoted(pair[2])) else []
            fields.append(Field(pair[1], Node(items, at, at)))
    return [_single(field) for field in fields]


def _single(field: Field) -> Field:
    items = field.node.as_list()
    return Field(field.key, items[0]) if len(items) == 1 and items[0].line == field.node.line else field


def _unquoted(value: str) -> str:
    value = value.strip()
    if value.startswith("[") and not value.startswith("[["):
        value = value[1:]
    return value.replace('"', "").strip("'") if value.startswith(('"', "'")) else value
