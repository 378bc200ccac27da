"""The SQLite file. Each call is one transaction on its own connection, so any thread or process may call."""

import contextlib
import json
import os
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

import platformdirs

from storyproof.base.errors import FileError
from storyproof.project.files import explained

STORE_FORMAT = 1
STORE_VARIABLE = "STORYPROOF_STORE"
# "SPGS", which tells this file from other programs' databases.
_APPLICATION = 0x53504753
_PATIENCE_SECONDS = 30
_SCHEMA = (
    # Each move names the one before it, so a save shares its past with the game that it was made from.
    "CREATE TABLE moves (id INTEGER PRIMARY KEY, previous INTEGER, action TEXT NOT NULL)",
    """CREATE TABLE games (
        id TEXT PRIMARY KEY, sort TEXT NOT NULL, campaign TEXT NOT NULL, revision INTEGER NOT NULL,
        last_move INTEGER, save TEXT NOT NULL, state TEXT NOT NULL)""",
    """CREATE TABLE achievements (
        campaign TEXT NOT NULL, key TEXT NOT NULL, words TEXT NOT NULL, earned REAL NOT NULL,
        PRIMARY KEY (campaign, key))""",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {STORE_FORMAT}",
)
# Releases that lack this table ignore it. A page is stale once one of them has written a later revision.
_PAGES = (
    "CREATE TABLE IF NOT EXISTS pages (id TEXT PRIMARY KEY, revision INTEGER NOT NULL, page TEXT NOT NULL)"
)

Sort = Literal["game", "save"]


@dataclass(frozen=True)
class StoredGame:
    id: str
    sort: Sort
    campaign: str
    # How often it has been written. 0 for one that is not stored yet.
    revision: int
    last_move: int | None
    save: str
    state: str
    page: str = ""


class Unlocked(NamedTuple):
    campaign: str
    version: str
    id: str
    name: str
    description: str
    earned: float


def default_store() -> Path:
    named = os.environ.get(STORE_VARIABLE)
    return (
        Path(named) if named else platformdirs.user_data_path("storyproof", appauthor=False) / "games.sqlite"
    )


class Store:
    def __init__(self, file: Path) -> None:
        self.file = file.absolute()
        with explained(file, "cannot be used for saved games"):
            self.file.parent.mkdir(parents=True, exist_ok=True)
        with self._transaction() as db:
            is_blank = self._is_blank(db)
        if is_blank:
            with self._transaction("IMMEDIATE") as db:
                for statement in _SCHEMA if self._is_blank(db) else ():
                    db.execute(statement)

    def get(self, sort: Sort, row_id: str) -> StoredGame | None:
        if not re.fullmatch(r"[\w-]{1,64}", row_id, re.ASCII):
            return None
        with self._transaction() as db:
            found = db.execute("SELECT * FROM games WHERE id = ? AND sort = ?", (row_id, sort)).fetchone()
            if found and db.execute("SELECT 1 FROM sqlite_master WHERE name = 'pages'").fetchone():
                query = "SELECT page FROM pages JOIN games USING (id, revision) WHERE id = ?"
                found += db.execute(query, (row_id,)).fetchone() or ()
        return StoredGame(*found) if found else None

    def saves_of(self, sort: Sort, campaign: str) -> list[tuple[str, str]]:
        with self._transaction() as db:
            query = "SELECT id, save FROM games WHERE sort = ? AND campaign = ? ORDER BY rowid DESC"
            return db.execute(query, (sort, campaign)).fetchall()

    def put(
        self,
        row: StoredGame,
        action: str | None = None,
        unlocked: Iterable[Unlocked] = (),
        also: Sequence[StoredGame] = (),
    ) -> StoredGame | None:
        """All of it or nothing. None if somebody else has written the row since it was read."""
        with self._transaction("IMMEDIATE") as db:
            (revision,) = db.execute("SELECT revision FROM games WHERE id = ?", (row.id,)).fetchone() or (0,)
            if revision != row.revision:
                return None
            if action is not None:
                move = db.execute("INSERT INTO moves VALUES (NULL, ?, ?)", (row.last_move, action))
                row = replace(row, last_move=move.lastrowid)
            written = [replace(game, revision=game.revision + 1) for game in (*also, row)]
            db.executemany(
                "INSERT OR REPLACE INTO games VALUES "
                "(:id, :sort, :campaign, :revision, :last_move, :save, :state)",
                map(vars, written),
            )
            db.execute(_PAGES)
            db.executemany("INSERT OR REPLACE INTO pages VALUES (:id, :revision, :page)", map(vars, written))
            db.executemany(
                "INSERT OR IGNORE INTO achievements VALUES (?, ?, ?, ?)",
                (
                    (campaign, json.dumps([version, key]), json.dumps([name, description]), earned)
                    for campaign, version, key, name, description, earned in unlocked
                ),
            )
        return written[-1]

    def actions(self, row: StoredGame) -> list[str]:
        """Gives the actions, oldest first."""
        query = """WITH RECURSIVE past AS (
                SELECT * FROM moves WHERE id = ?
                UNION SELECT moves.* FROM moves JOIN past ON moves.id = past.previous)
            SELECT action FROM past ORDER BY id"""
        with self._transaction() as db:
            return [action for (action,) in db.execute(query, (row.last_move,))]

    def unlocked(self, campaign: str) -> list[Unlocked]:
        query = "SELECT key, words, earned FROM achievements WHERE campaign = ? ORDER BY rowid"
        with self._transaction() as db:
            rows, found = db.execute(query, (campaign,)).fetchall(), []
        for key, words, earned in rows:
            with contextlib.suppress(TypeError, ValueError):
                found.append(Unlocked._make((campaign, *json.loads(key), *json.loads(words), float(earned))))
        return found

    def _is_blank(self, db: sqlite3.Connection) -> bool:
        application, version = (
            db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
        )
        if application != _APPLICATION:
            if application or version or db.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise FileError(
                    f"{self.file} is another program's database; name another file for saved games."
                )
            return True
        if version != STORE_FORMAT:
            raise FileError(
                f"{self.file} has format {version} and this Storyproof reads {STORE_FORMAT}; "
                "update Storyproof to play its saved games."
            )
        return False

    @contextlib.contextmanager
    def _transaction(self, mode: str = "DEFERRED") -> Iterator[sqlite3.Connection]:
        try:
            # Closing without a commit rolls back.
            with contextlib.closing(
                sqlite3.connect(self.file, _PATIENCE_SECONDS, isolation_level=None)
            ) as db:
                db.execute(f"BEGIN {mode}")
                yield db
                db.execute("COMMIT")
        except sqlite3.Error as error:
            # With no code it is Python's own complaint, which quotes what it could not read.
            cause = error if hasattr(error, "sqlite_errorcode") else "it is damaged"
            raise FileError(
                f"{self.file} cannot be used for saved games ({cause}); nothing in it was changed."
            ) from None
