"""The output folder of `run`. Its files change together, and only once all are complete."""

import os
import shutil
import signal
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

_DRAFTS, _LOCK = ".drafts-", ".wordcat-lock"


@contextmanager
def replacing_files(folder: Path) -> Iterator[Path]:
    """Yield an empty folder. On success, its files take the place of those in `folder`."""
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Give --out a folder.")
    new = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _LOCK, timeout=0):
            for left_by_a_kill in folder.glob(f"{_DRAFTS}*"):
                shutil.rmtree(left_by_a_kill, ignore_errors=True)
            with tempfile.TemporaryDirectory(prefix=_DRAFTS, dir=folder) as drafts:
                os.chmod(drafts, folder.stat().st_mode)  # Dask workers may be other users
                yield Path(drafts)
                _move(sorted(path for path in Path(drafts).iterdir() if path.is_file()), folder)
    except Timeout:
        raise ValueError(f"Another run is writing {folder}. Wait, or give another --out.") from None
    finally:
        with suppress(OSError):  # a failed first run leaves no empty folders
            if new and not set(os.listdir(folder)) - {_LOCK}:
                (folder / _LOCK).unlink(missing_ok=True)
                for path in new:
                    path.rmdir()


def _move(files: list[Path], folder: Path) -> None:
    for target in (folder / file.name for file in files):
        if target.is_dir():
            raise ValueError(f"{target} is a folder. Move it, or give another --out.")
        if target.exists():  # on Windows this fails while a spreadsheet has the file open
            target.open("ab").close()
    earlier = {
        stop: signal.signal(stop, signal.SIG_IGN) for stop in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        for file in files:
            file.replace(folder / file.name)
    finally:
        for stop, handler in earlier.items():
            signal.signal(stop, handler)
