"""Scores on disk, so that a run that was cut off resumes. SQLite lets processes share the file."""

import hashlib
import os
import sqlite3
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from psycholing.cache import cache_folder
from psycholing.scoring.windows import LogProbs, Window

# Raise this when a change to the code changes what is stored for a window.
_VERSION = 1


class ScoreCache:
    """Log-probabilities by window, for one `identity`: the weights and every setting that affects them.

    BOS and the text are in a window's token ids; the boundary correction and the unit are applied later.
    """

    def __init__(self, identity: str) -> None:
        name = hashlib.sha256(f"{_VERSION}|{identity}".encode()).hexdigest()[:24]
        self.path = cache_folder() / "scores" / f"{name}.sqlite"
        # How `psycholing run --no-cache` reaches the scorer inside a notebook.
        self.usable = not os.environ.get("PSYCHOLING_NO_SCORE_CACHE")

    def get(self, windows: Sequence[Window]) -> dict[int, LogProbs]:
        """The stored rows, by the index of their window."""
        found = {}
        with self._connection() as database:
            for index, window in enumerate(windows):
                if row := database.execute("SELECT value FROM scores WHERE key = ?", [_key(window)]).fetchone():
                    found[index] = np.frombuffer(row[0], dtype="<f4").reshape(window.stop - window.start, -1)
        return found

    def put(self, scored: Sequence[tuple[Window, LogProbs]]) -> None:
        rows = [(_key(window), values.astype("<f4").tobytes()) for window, values in scored]
        with self._connection() as database:
            database.executemany("INSERT OR IGNORE INTO scores VALUES (?, ?)", rows)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        """A full disk or a damaged file costs the cache, never the scores."""
        try:
            database = self._open(self.path if self.usable else None)
        except (OSError, sqlite3.Error) as error:
            self._give_up(error)
            database = self._open(None)
        try:
            with closing(database), database:
                yield database
        except sqlite3.Error as error:
            self._give_up(error)

    @staticmethod
    def _open(path: Path | None) -> sqlite3.Connection:
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(path or ":memory:", timeout=120)
        database.execute("CREATE TABLE IF NOT EXISTS scores (key BLOB PRIMARY KEY, value BLOB)")
        return database

    def _give_up(self, error: Exception) -> None:
        self.usable = False
        warnings.warn(f"Scoring without the cache, as {self.path} can't be used ({error}).", stacklevel=2)


def _key(window: Window) -> bytes:
    words = b"" if window.words is None else window.words.tobytes()
    place = f"{window.start},{window.stop},{len(window.ids)},".encode()
    return hashlib.blake2b(place + window.ids.tobytes() + words, digest_size=16).digest()
