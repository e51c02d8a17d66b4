"""Folders of files that are made for lit."""
import hashlib
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory


def stage(work_folder: Path, files: Mapping[str, str | Path]) -> Path:
    """A folder with these texts, and links to these paths.

    It is named by its contents and appears whole, so runs with other parameters can go on at the same time.
    It stays, so that a command which lit printed can be repeated.
    """
    folder = work_folder / "staged" / hashlib.sha256(ascii(sorted(files.items())).encode()).hexdigest()[:12]
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "draft")
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                (draft / name).symlink_to(content)
            else:
                (draft / name).write_text(content)
        try:
            draft.rename(folder)
        except OSError:
            if not folder.exists():  # or else another run was first
                raise
    return folder
