"""Small inputs that stand for huge ones."""

import copy
import zipfile
from io import BytesIO

MB = 1024 * 1024


def nested(depth):
    """YAML whose top mapping and lists are this deep together."""
    return "deep: " + "[ " * (depth - 1) + "x" + " ]" * (depth - 1) + "\n"


def alias_bomb(levels):
    """YAML that stands for ten to the power of `levels` values."""
    lines = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 10)}]\n" for n in range(1, levels + 1)]
    return "k0: &k0 x\n" + "".join(lines)


def zip_bomb(files, size):
    """A zip of notes of this size, which all share one packed body."""
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("0.md", b"a" * size)
        for number in range(1, files):
            member = copy.copy(archive.filelist[0])
            member.filename = f"{number}.md"
            archive.filelist.append(member)
    return packed.getvalue()
