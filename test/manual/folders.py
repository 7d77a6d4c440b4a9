"""Checks that includes follow the architecture's table of folders, and that no two folders include each other."""
import graphlib
import re
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]

if __name__ == "__main__":
    rows = re.findall(r"^\| `([\w-]+)/` \|[^|\n]*\|([^|\n]*)\|$", (PROJECT / "docs/architecture.md").read_text(), re.M)
    assert rows
    order = graphlib.TopologicalSorter()
    for top, listed in rows:
        used = set()
        for source in (PROJECT / top).rglob("*"):
            if source.suffix in (".c", ".h", ".cpp") and "node_modules" not in source.parts:
                folders = set(re.findall(r'^#include "(.*)/', source.read_text(), re.M))
                own = str(source.parent.relative_to(PROJECT))
                order.add(own, *folders - {own})
                used |= {folder.split("/")[0] for folder in folders}
        assert used - {top} == set(re.findall(r"`([\w-]+)/`", listed)), f"{top}/ includes from {sorted(used - {top})}"
    order.prepare()
