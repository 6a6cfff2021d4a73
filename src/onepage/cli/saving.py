"""Writing a file that the user named: whole or not at all, and over another only when they say so."""

import os
import shutil
from pathlib import Path

import click

from onepage.cli.session import Session
from onepage.errors import Refusal


def save(session: Session, path: Path, data: bytes, force: bool) -> None:
    """Write `data` to `path`. A file that is there is replaced only with `force`, or if the user agrees."""
    try:
        path = path.expanduser()
        if path.is_char_device() or path.is_fifo():
            path.write_bytes(data)
            return
        claim(session, path, force)
        _replace(path.resolve(), data)
    except (OSError, RuntimeError) as error:
        raise Refusal(f"{path} cannot be written: {getattr(error, 'strerror', None) or error}.") from error


def claim(session: Session, path: Path, force: bool) -> None:
    """Refuse unless `path` is free, or is a file that the user lets us replace."""
    data = session.home.path
    if path.resolve() == data.resolve() or (path.exists() and data.exists() and path.samefile(data)):
        raise Refusal(f"{path} is the data file itself. Name another file.")
    if path.is_dir():
        raise Refusal(f"{path} is a folder. Name a file in it.")
    if not path.exists() or force:
        return
    if not session.interactive:
        raise Refusal(f"{path} is already there. Name another file, or add --force to replace it.")
    if not click.confirm(session.style(f"{path} is already there. Replace it?")):
        raise Refusal(f"{path} has been left as it is.")


def _replace(path: Path, data: bytes) -> None:
    if not path.parent.is_dir():
        raise Refusal(f"There is no folder {path.parent}. Make it first, or name another place.")
    partial = path.with_name(f".onepage-{os.urandom(6).hex()}.partial")
    try:
        with partial.open("xb") as file:
            if path.exists():
                shutil.copymode(path, partial)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
