"""Getting a user's file as bytes or text, within the size limit."""

import io
import sys
import warnings
from contextlib import nullcontext
from pathlib import Path

from bs4 import UnicodeDammit

from psycholing.errors import InputError

LARGEST_FILE = 200_000_000
LONGEST_TEXT = 1_000_000


def name_of(path: str | Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


def read_bytes(path: str | Path) -> bytes:
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else Path(path).expanduser().open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from error
    require_size(len(content), path)
    return content


def require_size(size: int, path: str | Path) -> None:
    if size > LARGEST_FILE:
        raise InputError(f"{name_of(path)} holds more than {LARGEST_FILE // 10**6} MB, the limit. Split it.")


def read_text(path: str | Path) -> str:
    """UTF-8, UTF-16 or UTF-32 with a byte-order mark, or else Windows-1252; line ends become `\\n`."""
    decoded = UnicodeDammit(read_bytes(path) or b"\n", user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    if "\0" in text or decoded.contains_replacement_characters or not encoding.startswith(("utf", "windows-1252")):
        raise InputError(f"{name_of(path)} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    if encoding == "windows-1252":
        warnings.warn(f"{name_of(path)} is not UTF-8, so it was read as Windows-1252.", stacklevel=2)
    return io.StringIO(text, newline=None).read().rstrip("\x1a")
