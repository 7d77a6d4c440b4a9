"""Checks that the manual's links lead to files and headings, and that the README lists every page."""
import re
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", prose(page), re.M)}


def links(page):
    """The file and the anchor of each link within the project."""
    found = re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in found]


if __name__ == "__main__":
    readme, pages = PROJECT / "README.md", sorted((PROJECT / "docs").glob("*.md"))
    broken = [f"{page.name}: {file.name}#{anchor}" for page in [readme, *pages] for file, anchor in links(page)
              if not file.exists() or anchor and anchor not in anchors(file)]
    assert not broken, "\n".join(broken)
    unlisted = set(pages) - {file for file, _ in links(readme)}
    assert not unlisted, f"the README does not lead to {unlisted}"
