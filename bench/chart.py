"""Draws a page's ratios: `python -m bench.chart docs/performance.md > docs/performance.svg`."""

import re
import sys
from html import escape
from pathlib import Path

_ROW = re.compile(r"\| (.+?) \| .+? \| .+? \| ([\d.e+-]+) \| ([\d.]+), (?:met|missed) \|")
_LEFT, _TARGET_WIDTH, _LINE, _WIDTH = 470, 200, 16, 840
_LONGEST = 1.6


def chart(page: str) -> str:
    """A bar for each row that has a target, as a share of that target."""
    parts, y = [], 2 * _LINE
    store = heading = ""
    for line in page.splitlines():
        if line.startswith("## "):
            store = heading = line.removeprefix("## ")
        elif line.startswith("### "):
            heading = f"{store}: {line.removeprefix('### ')}"
        elif row := _ROW.fullmatch(line):
            if heading:
                y += 2 * _LINE
                parts.append(f'<text x="8" y="{y}" font-weight="bold">{escape(heading)}</text>')
                heading = ""
            y += _LINE
            parts.append(_bar(row[1].replace("`", ""), float(row[2]) / float(row[3]), y))
    height, target = y + _LINE, _LEFT + _TARGET_WIDTH
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" '
            'font-family="sans-serif" font-size="11">',
            '<rect width="100%" height="100%" fill="white"/>',
            f'<text x="{target}" y="20" text-anchor="middle">The target; shorter is better</text>',
            f'<path d="M{target} 28V{height}" stroke="#999" stroke-dasharray="3"/>',
            *parts,
            "</svg>",
        ]
    )


def _bar(label: str, share: float, y: int) -> str:
    width, colour = round(min(share, _LONGEST) * _TARGET_WIDTH), "#3b7dd8" if share <= 1 else "#d9622b"
    return (
        f'<text x="{_LEFT - 6}" y="{y}" text-anchor="end">{escape(label)}</text>'
        f'<rect x="{_LEFT}" y="{y - 10}" width="{width}" height="12" fill="{colour}"/>'
        f'<text x="{_LEFT + width + 4}" y="{y}">{share:.0%}</text>'
    )


if __name__ == "__main__":
    print(chart(Path(sys.argv[1]).read_text(encoding="utf-8")))
