"""What is kept of each release, in a folder of its own."""

import gzip
import json
from pathlib import Path

FOLDER = Path(__file__).parent / "releases"
SURFACE, ANSWERS, DUMP, BACKUP = "surface.json.gz", "answers.json.gz", "store.sql.gz", "backup.zip"
RELEASES = sorted(file.parent for file in FOLDER.glob(f"*/{SURFACE}"))
# Where every recorded store believes its vault to be.
VAULT_PLACE = "/notes/fenland"


def write_text(file, text):
    file.write_bytes(gzip.compress(text.encode(), mtime=0))


def read_text(file):
    return gzip.decompress(file.read_bytes()).decode()


def read_json(file):
    return json.loads(read_text(file))
