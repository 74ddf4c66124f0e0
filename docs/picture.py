#!/usr/bin/env python3
"""Makes docs/picture.svg from the real program's screen: the demo's overview.

Needs tmux. Usage: docs/picture.py [path of the keybridge program]
"""

import html
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

DOCS = Path(__file__).resolve().parent
COLUMNS, ROWS = 152, 36
CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 19, 12
INK, PAPER = "#d0d0d0", "#1c1c1c"
PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Style:
    ink: str = INK
    paper: str = PAPER
    bold: bool = False


def colour(index: int) -> str:
    """One of the 240 colours that are the same in every terminal; the dark theme uses no other."""
    if index >= 232:
        return "#" + f"{8 + (index - 232) * 10:02x}" * 3
    levels = ((index - 16) // 36, (index - 16) // 6 % 6, (index - 16) % 6)
    return "#" + "".join(f"{level and 55 + level * 40:02x}" for level in levels)


def restyled(style: Style, parameters: str) -> Style:
    codes = iter(int(code or 0) for code in parameters.split(";"))
    for code in codes:
        if code == 0:
            style = Style()
        elif code in (1, 22):
            style = replace(style, bold=code == 1)
        elif code in (38, 48):
            next(codes)
            value = colour(next(codes))
            style = replace(style, ink=value) if code == 38 else replace(style, paper=value)
    return style


def shapes(screen: str) -> Iterator[str]:
    style = Style()
    for row, line in enumerate(screen.splitlines()):
        column, top = 0, MARGIN + row * CELL_HEIGHT
        for parameters, text in re.findall(r"\x1b\[([\d;]*)m|([^\x1b]+)", line):
            if not text:
                style = restyled(style, parameters)
                continue
            lefts = [MARGIN + (column + index) * CELL_WIDTH for index in range(len(text))]
            column += len(text)
            if style.paper != PAPER:
                size = f'width="{len(text) * CELL_WIDTH}" height="{CELL_HEIGHT - 1}"'
                yield f'<rect x="{lefts[0]}" y="{top}" {size} fill="{style.paper}"/>'
            # Each character is placed by itself, so that columns line up in any font.
            inked = [(left, letter) for left, letter in zip(lefts, text, strict=True) if letter != " "]
            if inked:
                places = " ".join(str(left) for left, _ in inked)
                weight = ' font-weight="bold"' if style.bold else ""
                letters = html.escape("".join(letter for _, letter in inked))
                yield f'<text x="{places}" y="{top + 14}" fill="{style.ink}"{weight}>{letters}</text>'


def svg(screen: str) -> str:
    width, height = COLUMNS * CELL_WIDTH + 2 * MARGIN, ROWS * CELL_HEIGHT + 2 * MARGIN
    font = 'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="15"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" {font}>'
    title = "<title>keybridge's overview: what needs a steward, the feeds, the mapped history and the held money</title>"
    paper = f'<rect width="{width}" height="{height}" rx="8" fill="{PAPER}"/>'
    return "\n".join([head, title, paper, *shapes(screen), "</svg>\n"])


def capture(program: Path, scratch: Path) -> str:
    environment = {name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "KEYBRIDGE_DATABASE")}
    environment |= {"XDG_STATE_HOME": str(scratch)}

    def tmux(*arguments: str) -> str:
        command = ["tmux", "-u", "-f", os.devnull, "-S", str(scratch / "tmux"), *arguments]
        return subprocess.run(command, check=True, capture_output=True, encoding="utf-8", env=environment).stdout

    def wait_for(text: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while text not in tmux("capture-pane", "-p"):
            if time.monotonic() > deadline:
                sys.exit(f"the screen never showed {text!r}")
            time.sleep(0.1)

    demo = shlex.join([str(program), "demo", str(scratch / "demo"), "--theme", "dark"])
    tmux("new-session", "-d", "-x", str(COLUMNS), "-y", str(ROWS), demo)
    try:
        wait_for("need you")
        wait_for("pairs to decide")
        wait_for("accounted for")
        return tmux("capture-pane", "-p", "-e", "-N")
    finally:
        tmux("kill-server")


def main() -> None:
    program = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else DOCS.parent / "target/debug/keybridge"
    with tempfile.TemporaryDirectory() as scratch:
        (DOCS / "picture.svg").write_text(svg(capture(program, Path(scratch))), encoding="utf-8")


if __name__ == "__main__":
    main()
