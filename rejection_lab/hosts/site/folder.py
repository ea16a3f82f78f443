"""Writes a site into a folder, and touches no file there that an earlier build did not write."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from rejection_lab.hosts.site.suppliers import BuildError

# It lists each file that was written, with its digest.
RECORD = "_lab/written.json"
_MOST_NAMED = 5


def write(folder: Path, files: Mapping[str, bytes]) -> None:
    """The files are written in their order, so put last those that name the others."""
    wanted = {(name, sha256(data).hexdigest()) for name, data in files.items()}
    recorded = _recorded(folder)
    present = {
        (name, sha256((folder / name).read_bytes()).hexdigest())
        for name in {name for name, _ in wanted | recorded}
        if (folder / name).is_file()
    }
    if foreign := sorted(name for name, _ in present - recorded - wanted if name in files):
        raise BuildError(
            f"Nothing was written, because {folder} holds files that the site would replace and "
            f"that it did not write, or that have been changed since: "
            f"{', '.join(foreign[:_MOST_NAMED])}. Move them away, or choose another folder."
        )
    # A build that is cut short must leave no file unrecorded.
    _record(folder, recorded | wanted)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    for name in {name for name, _ in present & recorded} - files.keys():
        (folder / name).unlink()
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()
    _record(folder, wanted)


def _recorded(folder: Path) -> set[tuple[str, str]]:
    path = folder / RECORD
    try:
        entries = json.loads(path.read_bytes()) if path.exists() else []
        inside = folder.resolve()
        return {
            (name, sum_) for name, sum_ in entries if inside in (folder / name).resolve().parents
        }
    except (ValueError, TypeError) as error:
        raise BuildError(f"{path} is damaged. Write the site into an empty folder.") from error


def _record(folder: Path, entries: Iterable[tuple[str, str]]) -> None:
    (folder / RECORD).parent.mkdir(parents=True, exist_ok=True)
    (folder / RECORD).write_text(json.dumps(sorted(entries), indent=0), encoding="utf-8")
