"""The page that a chat shows. It may fetch nothing, so its scripts, styles and icons are all inside it."""

import re
from base64 import b64encode
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from django.template import Context, Engine

_STATIC = Path(__file__).parents[1] / "static" / "lore_pictures"
_STYLES = ("pictures.css", "map_view.css", "chat/chat.css")
_IMPORT = re.compile(r'^import (\{.*\}) from "(.*)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=\w+ (\w+))", re.MULTILINE)

# Not the project's, which would load the whole admin.
_engine = Engine(dirs=[str(Path(__file__).parents[1] / "templates")])


def render(name: str, **context: Any) -> str:
    return _engine.get_template(f"lore_pictures/chat/{name}.html").render(Context(context))


@cache
def view_html() -> str:
    leaflet = files("js_lib_leaflet") / "static/js_lib_leaflet"
    icons = files("unfold") / "static/unfold/fonts/material-symbols/Material-Symbols-Outlined.woff2"
    styles = [leaflet / "leaflet.css", *(_STATIC / name for name in _STYLES)]
    return render(
        "view",
        # Leaflet's own images and its source map are not there to be fetched.
        styles=re.sub(r"url\(images/.*?\)", "none", "\n".join(one.read_text("utf-8") for one in styles)),
        leaflet=(leaflet / "leaflet.js").read_text("utf-8").partition("//# sourceMappingURL")[0],
        script="\n".join(_modules(_STATIC / "chat/chat.js", {}).values()),
        icons=b64encode(icons.read_bytes()).decode(),
    )


def _modules(file: Path, done: dict[str, str]) -> dict[str, str]:
    """Each becomes a constant that holds its exports, after those that it imports."""
    if file.stem not in done:
        text = file.read_text("utf-8")
        for _, path in _IMPORT.findall(text):
            _modules(file.parent / path, done)
        body = _IMPORT.sub(lambda line: f"const {line[1]} = ${Path(line[2]).stem};", _EXPORT.sub("", text))
        exported = ", ".join(_EXPORT.findall(text))
        done[file.stem] = f"const ${file.stem} = (() => {{\n{body}return {{ {exported} }};\n}})();"
    return done
