"""What is known about a model on disk without loading its weights."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from transformer_core.checkpoints import download
from transformer_core.checkpoints.catalogue import Entry
from transformer_core.checkpoints.reading import Checkpoint
from transformer_core.errors import InputError
from transformer_core.model import Config


class Stored(NamedTuple):
    nbytes: int
    config: Config | None  # None if the files cannot be used
    problem: str = ""


def stored(entry: Entry) -> Stored | None:
    """None if it has not been downloaded."""
    if not (folder := download.on_disk(entry)):
        return None
    used = ["config.json", *download.TOKENIZERS, *download.SETTINGS, *download.weight_files(folder)]
    files = [(folder / name).stat() for name in used if (folder / name).is_file()]
    return _read(folder, sum(file.st_size for file in files), *(file.st_mtime_ns for file in files))


@lru_cache(maxsize=64)
def _read(folder: Path, nbytes: int, *_changed_at: int) -> Stored:
    try:
        return Stored(nbytes, Checkpoint(folder).config)
    except InputError as error:
        return Stored(nbytes, None, str(error))


def config_of(entry: Entry) -> Config | None:
    found = stored(entry)
    return found.config if found else None
