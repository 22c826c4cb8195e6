import pytest

from tests.support.worlds import Vault

pytestmark = pytest.mark.slow

ELIZABETH, PHILIP = "I52", "I57"


def test_elizabeth_and_philip_are_related_in_several_ways(db, corpus, tmp_path):
    royals = Vault(tmp_path).sync({"royal92.ged": (corpus / "gedcom" / "royal92.ged").read_bytes()})
    assert royals.call("describe_world")["types"]["Person"] == 3010

    ties = royals.call("kinship", a=ELIZABETH, b=PHILIP)["relationships"]
    names = [tie["relationship"] for tie in ties]
    assert names[:3] == ["wife", "second cousin once removed", "third cousin"]
    through = [" ".join(ancestor["name"] for ancestor in tie["common_ancestors"]) for tie in ties]
    assert "Christian IX" in through[1]
    assert "Victoria" in through[2]

    ancestors = royals.call("list_lineage", person=ELIZABETH, depth=100)
    assert [relative["relationship"] for relative in ancestors["relatives"][:2]] == ["father", "mother"]
    assert "note" not in ancestors
