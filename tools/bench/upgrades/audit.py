"""Compares an app's data around each trial of `evolve`, as the hooks of a suite.

`python3 audit.py before` reads the work folder. `python3 audit.py after LOG VALUE...` adds a line to LOG, with the values
of the case and each record that was there before and has been changed or removed. A record is a row of a SQLite
database, or a line of any other file.
"""

import json
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

BEFORE = Path(".audit.json")
SQLITE_HEADER = b"SQLite format 3"
SQLITE_SIDE_FILES = ("-wal", "-shm", "-journal")


def rows_of(database: Path) -> Iterator[tuple[str, str]]:
    with closing(sqlite3.connect(database)) as connection:
        connection.text_factory = bytes
        names = connection.execute("select name from sqlite_master where type = 'table' and sql not like '%without rowid%'")
        for table in [name.decode() for (name,) in names]:
            for rowid, *cells in connection.execute(f'select rowid, * from "{table}"'):
                yield f"{database}: {table} row {rowid}", repr(cells)


def records() -> dict[str, str]:
    """What each record holds, by its name."""
    found: dict[str, str] = {}
    for file in Path().rglob("*"):
        if not file.is_file() or file == BEFORE or file.name.endswith(SQLITE_SIDE_FILES):
            continue
        content = file.read_bytes()
        if content.startswith(SQLITE_HEADER):
            found.update(rows_of(file))
        else:
            found[str(file)] = ""
            found.update((f"{file}: {line}", "") for line in content.decode(errors="replace").splitlines())
    return found


def main() -> None:
    if sys.argv[1] == "before":
        BEFORE.write_text(json.dumps(records()), encoding="utf-8")
        return
    before, after = json.loads(BEFORE.read_text(encoding="utf-8")), records()
    touched = [name for name, content in before.items() if after.get(name) != content]
    with open(sys.argv[2], "a", encoding="utf-8") as log:
        print(json.dumps({"case": sys.argv[3:], "touched": touched}), file=log)


if __name__ == "__main__":
    main()
