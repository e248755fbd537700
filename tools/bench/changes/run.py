"""Measures what a `changes` check costs a case that adds one row to a large source: wall time and the runner's peak memory.

A server's table `bench_orders` is made and dropped. CLIENT is a command that runs the SQL that is given after it.
An SSH computer has to be this machine, since the files are made here.
"""

import argparse
import json
import os
import shlex
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SIZES = [100_000, 1_000_000]
ROUNDS = 3
TABLE = "create table bench_orders (id integer primary key, customer varchar(40), note varchar(80), total integer)"
NOTE = "Please leave the parcel with the neighbour"
ADDED_ROW = 'added.bench_orders = [{ customer = "Ann" }]'
INSERT = "insert into bench_orders select max(id) + 1, 'Ann', '', 0 from bench_orders"


@dataclass
class Source:
    name: str
    place: str
    write: str
    entry: str


def rows(size: int) -> Iterator[tuple[int, str, str, int]]:
    return ((number, f"Customer {number}", NOTE, number % 1000) for number in range(size))


def sqlite_source(folder: Path, size: int) -> Source:
    path = folder / "shop.db"
    with sqlite3.connect(path) as database:
        database.execute(TABLE)
        database.executemany("insert into bench_orders values (?, ?, ?, ?)", rows(size))
    program = "import sqlite3, sys; sqlite3.connect(sys.argv[1], isolation_level=None).execute(sys.argv[2])"
    return Source("SQLite", str(path), shlex.join([sys.executable, "-c", program, str(path), INSERT]), ADDED_ROW)


def csv_source(folder: Path, size: int) -> Source:
    path = folder / "orders.csv"
    with path.open("w") as file:
        file.write("id,customer,note,total\n")
        file.writelines(",".join(map(str, row)) + "\n" for row in rows(size))
    return Source("a CSV file", str(path), f"echo $$,Ann,,0 >> {shlex.quote(str(path))}", 'added."orders.csv" = ["Ann"]')


def server_source(url: str, client: str, size: int) -> Source:
    digits = " union all ".join(f"select {digit} as n" for digit in range(10))
    places = range(len(str(size - 1)))
    number = " + ".join(f"d{place}.n * {10**place}" for place in places)
    tables = ", ".join(f"({digits}) d{place}" for place in places)
    numbers = f"select {number} as n from {tables}"
    fill = f"insert into bench_orders select n, concat('Customer ', n), '{NOTE}', n % 1000 from ({numbers}) numbers"
    for statement in ["drop table if exists bench_orders", TABLE, fill]:
        subprocess.run([*shlex.split(client), statement], check=True, capture_output=True)
    return Source(url.split(":")[0], url, f"{client} {shlex.quote(INSERT)}", ADDED_ROW)


def measure(command: list[str]) -> tuple[float, int]:
    """Seconds, and megabytes at the peak."""
    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
    if status != 0:
        sys.exit(output)
    return time.monotonic() - start, usage.ru_maxrss // 1024


def report(binary: str, folder: Path, source: Source, size: int, computer: str) -> None:
    suite = folder / "bench.suite.toml"
    suite.write_text(
        f'timeout = "10m"\nskill.step = [{{ run = {json.dumps(source.write)} }}]\n'
        f"[[truth]]\nchanges = {json.dumps(source.place)}\n{source.entry}\n"
        '[[case]]\nname = "one row"\n'
    )
    command = [binary, "run", str(suite), "--computer", computer, "--out", str(folder / "out")]
    seconds, megabytes = zip(*(measure(command) for _ in range(ROUNDS)), strict=True)
    where = computer.split(":")[0]
    print(f"{source.name}, {where}, {size:,} rows: {statistics.median(seconds):.1f} s, {max(megabytes)} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--server", nargs=2, action="append", default=[], metavar=("URL", "CLIENT"))
    parser.add_argument("--computer", action="append", default=["local"])
    options = parser.parse_args()
    for size in SIZES:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for source in [sqlite_source(folder, size), csv_source(folder, size)]:
                for computer in options.computer:
                    report(options.binary, folder, source, size, computer)
            for url, client in options.server:
                report(options.binary, folder, server_source(url, client, size), size, "local")
                subprocess.run([*shlex.split(client), "drop table bench_orders"], check=True, capture_output=True)


if __name__ == "__main__":
    main()
