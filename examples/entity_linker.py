"""An external handler that finds the names in a text, and says which entity of a world each one means.

It reads the names from Lore Engine's REST API, with its own token in LORE_TOKEN. See docs/handlers.md.
"""

import argparse
import json
import os
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from urllib.error import HTTPError
from urllib.parse import quote, urlencode
from urllib.request import Request, urlopen

import spacy
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp_types import ToolAnnotations
from pydantic import BaseModel
from spacy.language import Language
from spacy.matcher import PhraseMatcher
from spacy.tokens import Span
from spacy.util import filter_spans

MAX_CHARACTERS = 100_000
SECONDS_TO_KEEP_NAMES = 30
NAME_LABELS = {"PERSON", "PER", "NORP", "FAC", "ORG", "GPE", "LOC", "EVENT", "WORK_OF_ART"}


class Entity(BaseModel, frozen=True):
    id: str
    name: str
    type: str


class Mention(BaseModel):
    text: str
    start: int
    end: int
    # Several if the name is shared, and none if only the trained pipeline took it for a name.
    candidates: list[Entity]


class Links(BaseModel):
    mentions: list[Mention]


class Linker:
    def __init__(self, nlp: Language, names: list[tuple[str, Entity]]) -> None:
        self._nlp = nlp
        self._matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
        self._meanings: defaultdict[tuple[str, ...], list[tuple[str, Entity]]] = defaultdict(list)
        for name, entity in names:
            if words := nlp.make_doc(name):
                self._matcher.add("NAME", [words])
                self._meanings[tuple(word.lower_ for word in words)].append((name, entity))

    def link(self, text: str) -> Links:
        doc = self._nlp(text)
        known = filter_spans(span for span in self._matcher(doc, as_spans=True) if self._candidates(span))
        taken = {word.i for span in known for word in span}
        new = [
            span for span in doc.ents if span.label_ in NAME_LABELS and taken.isdisjoint(w.i for w in span)
        ]
        mentions = [
            Mention(
                text=span.text, start=span.start_char, end=span.end_char, candidates=self._candidates(span)
            )
            for span in sorted([*known, *new], key=lambda span: span.start)
        ]
        return Links(mentions=mentions)

    def _candidates(self, span: Span) -> list[Entity]:
        meanings = self._meanings.get(tuple(word.lower_ for word in span), [])
        # "a mouse" is not the thief called Mouse.
        common_word = len(span) == 1 and span.text.islower()
        return list(dict.fromkeys(entity for name, entity in meanings if name.islower() or not common_word))


def public_names(lore_url: str, world_id: str) -> Iterator[tuple[str, Entity]]:
    """Only what players may see, since a handler is not told who is calling."""
    route = f"{lore_url.rstrip('/')}/api/v1/worlds/{quote(world_id, safe='')}/entities"
    headers = {"Authorization": f"Bearer {token}"} if (token := os.environ.get("LORE_TOKEN")) else {}
    query = {"audience": "player", "limit": "200"}
    while True:
        try:
            with urlopen(Request(f"{route}?{urlencode(query)}", headers=headers), timeout=10) as reply:
                page = json.load(reply)
        except HTTPError as error:
            raise ToolError(
                f"Lore Engine refused the linker: {error.read(500).decode(errors='replace')}"
            ) from None
        except OSError:
            raise ToolError("The linker cannot reach Lore Engine. Check its --lore option.") from None
        for item in page["results"]:
            entity = Entity.model_validate(item)
            yield from ((name, entity) for name in (entity.name, *item["aliases"]))
        if not page["next_cursor"]:
            return
        query["cursor"] = page["next_cursor"]


def build_server(lore_url: str, nlp: Language) -> MCPServer:
    server = MCPServer("entity-linker", log_level="WARNING")

    @lru_cache(maxsize=8)
    def linker_for(world_id: str, period: float) -> Linker:
        return Linker(nlp, list(public_names(lore_url, world_id)))

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def link_entities(text: str, world_id: str = "default") -> Links:
        """Find the names in a text, each with its place and the entities of the world that it may mean."""
        if len(text) > MAX_CHARACTERS:
            raise ToolError(f"text: give up to {MAX_CHARACTERS:,} characters at a time.")
        return linker_for(world_id, time.monotonic() // SECONDS_TO_KEEP_NAMES).link(text)

    return server


def load_pipeline(name: str | None) -> Language:
    """The one named, else an installed English one, else a bare tokenizer."""
    name = name or min((m for m in spacy.util.get_installed_models() if m.startswith("en_")), default=None)
    return spacy.load(name) if name else spacy.blank("en")


def main() -> None:
    parser = argparse.ArgumentParser(description="An entity linker for Lore Engine.")
    parser.add_argument("--lore", default="http://127.0.0.1:8765", help="Lore Engine's URL")
    parser.add_argument("--port", type=int, default=8801)
    parser.add_argument("--pipeline", help="a spaCy pipeline's name or folder")
    parser.add_argument("--stdio", action="store_true", help="speak on standard input and output instead")
    options = parser.parse_args()
    try:
        server = build_server(options.lore, load_pipeline(options.pipeline))
    except OSError as error:
        parser.error(f"--pipeline: {error}")
    if options.stdio:
        server.run("stdio")
    else:
        server.run("streamable-http", host="127.0.0.1", port=options.port)


if __name__ == "__main__":
    main()
