"""A player gets exactly what they would if all that their character does not know had been deleted."""

import json
from contextlib import contextmanager

import pytest
from django.db import transaction

from entities.access.tokens import create_token
from tests.access.test_secrets import WORLD, ToolRead, all_reads, difference, distinct, pages
from tests.support.arguments import Arguments
from tests.support.exports import assert_round_trip
from tests.support.revealing import CHARACTERS, PRESENT, TYPES, RevealingVault
from tests.support.worlds import OWNER, Vault

CALLS_OF_EACH = 4
CASES = [(1, "Ila"), *(pytest.param(*case, marks=pytest.mark.slow) for case in ((2, "Cael"), (3, None)))]


@contextmanager
def world_of(folder, files):
    block = transaction.atomic()
    # As the test's own transaction is, so that reads do not take it for a write and shun Neo4j.
    block._from_testcase = True
    with block:
        yield Vault(folder, WORLD).sync(files)
        transaction.set_rollback(True)


def token_of(character):
    return create_token(OWNER, WORLD, "player", characters=[character] if character else []).secret


def questions(model, reads):
    names = [*TYPES, *CHARACTERS]
    source = Arguments(
        model.random,
        names=names,
        id=[name.lower() for name in names],
        texts=[*names, *model.words, "songs recall"],
        dates=["current", "270", str(PRESENT)],
        tags=["none"],
        properties=[("motto", word) for word in model.words],
        where=[f"motto:{word}" for word in model.words],
        **{"GET docs": ["start.js"]},
    )
    gm = create_token(OWNER, WORLD, "owner").secret
    by_name = {read.name: read for read in reads if isinstance(read, ToolRead)}
    calls = [(by_name[tool], {"entity": name}) for tool in ("entity_context", "lore_about") for name in names]
    calls += [(by_name["search_lore"], {"query": word}) for word in ("songs recall", *model.words)]
    for read, arguments in [*calls[: len(names)], *((read, read.arguments(source, True)) for read in reads)]:
        source.learn(body := read.ask(gm, arguments).body)
        if isinstance(body, dict):
            source.pools[read.name] += [item["id"] for item in body.get("results", ()) if "id" in item]
    return calls + [(read, one) for read in reads for one in distinct(read, source, CALLS_OF_EACH)]


@pytest.mark.every_store
@pytest.mark.parametrize(("seed", "character"), CASES)
def test_a_player_is_told_all_that_they_know_and_nothing_else(db, tmp_path, seed, character):
    model = RevealingVault(seed)
    with world_of(tmp_path / "whole/fen", model.files()) as vault:
        model.reveal(vault)
        calls, token = (
            questions(model, [read for read in all_reads() if not read.closed]),
            token_of(character),
        )
        among_secrets = [pages(read, token, arguments) for read, arguments in calls]
    with world_of(tmp_path / "known/fen", model.files_known_to(character)) as vault:
        model.reveal(vault, only_to=character)
        token = token_of(character)
        alone = [pages(read, token, arguments) for read, arguments in calls]

    leaks = [
        f"{read.name} {json.dumps(arguments)}{difference(str(got), str(fair))}"
        for (read, arguments), got, fair in zip(calls, among_secrets, alone, strict=True)
        if got != fair
    ]
    assert not leaks, f"{len(leaks)} leaks:\n" + "\n".join(leaks[:: len(leaks) // 6 + 1])

    # The smaller world has the same paths, so no comparison would show one that is given away.
    told = str(among_secrets)
    cited = {name for name, folder in model.folders.items() if folder in told}
    assert cited == {name for name in TYPES if model.is_open(name, character)}

    def words_in(*tools):
        text = str([got for (read, _), got in zip(calls, among_secrets, strict=True) if read.name in tools])
        return {word for word in model.words if word in text}

    known = model.known_words(character)
    assert set() < known < set(model.words)
    assert words_in("entity_context", "lore_about") == known
    found = {
        arguments["query"]
        for (read, arguments), [first, *_] in zip(calls, among_secrets, strict=True)
        if read.name == "search_lore" and arguments.keys() == {"query"} and first.body["passages"]
    }
    roles = {part.word for part in model.parts if part.is_fact}
    assert found.intersection(model.words) - roles == known - roles


@pytest.mark.parametrize("seed", [4, 5])
def test_an_export_keeps_who_knows_what(vault, tmp_path, seed):
    model = RevealingVault(seed)
    model.reveal(vault.sync(model.files()))
    files = assert_round_trip("w", tmp_path / "out")
    assert "[!secret|[[" in str(files) and "known_to:" in str(files)
    copy = Vault(tmp_path / "out", "again")
    for character in CHARACTERS:
        names = [one["id"] for one in copy.call("list_entities", character=character)["entities"]]
        told = [
            copy.call(tool, entity=name, limit=1000, character=character)
            for name in names
            for tool in ("entity_context", "lore_about")
        ]
        assert {word for word in model.words if word in str(told)} == model.known_words(character)
