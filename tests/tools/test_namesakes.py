from tests.support.worlds import note


def test_lookup_puts_the_namesake_with_most_visible_ties_first(vault):
    children = "[Bo, Cy, Di, Ed, Flo]"
    hidden = ", ".join(f"Kid {letter}" for letter in "ABCDEFGHIJKL")
    world = vault.sync(
        {
            "People/Ada Bee.md": note(born=200),
            "People/Ada Holt.md": note(children=children),
            "People/Ada Moor.md": f"%%\nchildren:: {hidden}\n%%",
        }
    )

    def ranked(**arguments):
        return [match["name"] for match in world.call("lookup", query="Ada", **arguments)["matches"]]

    assert ranked() == ["Ada Moor", "Ada Holt", "Ada Bee"]
    assert ranked(audience="player")[::2] == ["Ada Holt", "Ada Moor"]
