"""An earlier release, unpacked from git's history to run beside this checkout."""

import subprocess
import zipfile
from io import BytesIO

from bench.generator import GeneratedWorld
from bench.harness import CHECKOUT, Store
from bench.workshop import Workshop

NAME, _COMMIT = "Release 0.2.0", "0292450edf9f"


class NoHistory(Exception):
    pass


def store_of_release(shop: Workshop, world: GeneratedWorld) -> Store:
    """An embedded store that the release made from this world, and that the release serves."""
    try:
        command = ["git", "archive", "--format=zip", _COMMIT]
        archive = subprocess.run(command, cwd=CHECKOUT, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        raise NoHistory(f"{NAME} is not measured: it needs git, and a clone with commit {_COMMIT}.") from None
    store = Store(shop.new_folder())
    store.checkout = shop.new_folder()
    zipfile.ZipFile(BytesIO(archive)).extractall(store.checkout)
    store.lore("migrate")
    store.lore("ingest", world.folder)
    return store
