"""usage: make_secrets.py FOLDER

Makes each service's password on the first run, and writes it in the forms in which it is read.
"""

import secrets
import sys
from pathlib import Path


def write(file: Path, text: str) -> None:
    draft = file.with_suffix(".draft")
    draft.write_text(text, encoding="ascii")
    # Each image runs as a user of its own. What keeps these private is that only they mount the volume.
    draft.chmod(0o644)
    draft.replace(file)


def password(file: Path) -> str:
    if not file.exists():
        write(file, secrets.token_hex(24))
    return file.read_text(encoding="ascii")


def main(folder: Path) -> None:
    postgres, redis, neo4j = (
        password(folder / f"{name}-password") for name in ("postgres", "redis", "neo4j")
    )
    write(folder / "database-url", f"postgresql://lore:{postgres}@postgres:5432/lore")
    write(folder / "redis-url", f"redis://:{redis}@redis:6379/0")
    write(folder / "redis.conf", f"requirepass {redis}\n")
    write(folder / "neo4j-uri", f"bolt://neo4j:{neo4j}@neo4j:7687")
    write(folder / "neo4j-auth", f"neo4j/{neo4j}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
