"""The wheel holds all that the product needs at run time. tests/test_bundle.py installs it."""

import subprocess
import sys
import zipfile

import pytest

from tests.support.manual import CHECKOUT

NOT_SHIPPED = {"bench", "docker", "examples", "fuzz", "scripts", "tests", "training"}


@pytest.mark.slow
def test_the_wheel_holds_every_file_of_every_app(tmp_path):
    build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path, CHECKOUT]
    subprocess.run(build, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    # Any folder of code, with or without an `__init__.py`, and the files in it that git ignores too.
    apps = {module.parent for module in CHECKOUT.glob("[!.]*/*.py") if module.parent.name not in NOT_SHIPPED}
    files = [
        file for app in apps for file in app.rglob("*") if file.is_file() and "__pycache__" not in file.parts
    ]
    assert packed == {file.relative_to(CHECKOUT).as_posix() for file in files}
    assert "seed/demo/default/lore.yaml" in packed
