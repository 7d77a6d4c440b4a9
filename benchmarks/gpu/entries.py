"""The layout of a pack: a folder PART/NAME for each program, which holds its builds and an `entry.json`."""
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path


@dataclass(frozen=True)
class Entry:
    folder: Path
    target: str
    heddle_fingerprint: str
    arguments: str = ""
    compared_lines: str = ""

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def part(self) -> str:
        return self.folder.parent.name

    @property
    def label(self) -> str:
        return f"{self.part}/{self.name}"

    @property
    def counter(self) -> str:
        """The kind of launch that shows that the target was used."""
        return "threads" if self.target == "threads" else "device"

    def save(self) -> None:
        fields = {key: value for key, value in asdict(self).items() if key != "folder"}
        (self.folder / "entry.json").write_text(json.dumps(fields))


def load_entries(pack: Path, part: str, only: str = "") -> list[Entry]:
    return [Entry(path.parent, **json.loads(path.read_text()))
            for path in sorted(pack.glob(f"{part}/*/entry.json")) if re.search(only, path.parent.name)]
