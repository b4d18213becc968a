"""The page of results. Each part has a section, which only its own run rewrites."""

import inspect
import re
from collections.abc import Callable
from pathlib import Path

from .programs import by_length

# It returns its tables. The first line of its docstring is the section's title, and the rest is the method.
Part = Callable[[], str]

INTRODUCTION = """# Benchmark

`npm run bench` writes this page, and `npm run bench -- PART` rewrites one section.
[Performance](performance.md) is the summary. **Bold figures are where we lose.**

- **Threads.** Each peer has one. Our CPU work has one, and a software GPU's driver adds one for each core.
- **Browser.** Headless Chromium on the same GPU. Barcodes take the default back end, all else WebGL2.
- **Inputs.** `scripts/scenes` draws them from a seed that nothing was tuned to.
  Objects grow with the frame.
- **Times** are medians, after a run to warm up. JavaScript gets a second of those, since browsers
  optimize wasm late.
"""


class Page:
    def __init__(self, path: Path, parts: dict[str, Part]) -> None:
        self.path, self.parts = path, parts

    def rewrite(self, name: str, tables: str, machine: str) -> None:
        old = self.path.read_text() if self.path.exists() else ""
        sections = dict(
            re.findall(r"^<!-- ([\w-]+) -->\n(.*?)\n*(?=^<!-- |\Z)", old, re.MULTILINE | re.DOTALL)
        )
        title, _, method = (inspect.getdoc(self.parts[name]) or "").partition("\n")
        command = f"`npm run bench -- {name}{by_length(' --smoke', '', ' --long')}`, on {machine}."
        paragraphs = [f"## {title.removesuffix('.')}", method.strip(), tables, command]
        sections[name] = "\n\n".join(filter(None, paragraphs))
        known = (f"<!-- {part} -->\n{sections[part]}\n" for part in self.parts if part in sections)
        self.path.write_text("\n".join([INTRODUCTION, *known]))
