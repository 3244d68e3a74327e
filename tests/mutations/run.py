"""Breaks each guard, gate and proof in turn.   usage: run.py JOBS FILTER TRIES COMPILER-FLAG...

targets.txt names the functions. For each mutation, the tests that reach it are tried, the likeliest
first and up to TRIES of them, until one fails; build/ keeps which that was for the next run.
A mutation that is still missed fails the run, unless excused.txt explains it.
"""
import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from conditions import Mutation, instrumented, mutations_of
from trials import NO_MUTATION, UNITS, Runner, Trial, all_tests, is_unit

HERE, WORK = Path("tests/mutations"), Path("build/mutations").resolve()
TREE = WORK / "tree"
FIRST_RUN_SECONDS = 300
CATCHERS = WORK.parent / "mutations-caught.json"


def lines_of(name: str) -> list[str]:
    return [line for line in (HERE / name).read_text().splitlines() if line and line[0] != "#"]


def read_catchers() -> dict[str, str]:
    return json.loads(CATCHERS.read_text()) if CATCHERS.exists() else {}


def build(jobs: int, flags: list[str]) -> list[Mutation]:
    """Builds a copy of the tree that holds every mutation, and returns them in their order."""
    mutations: list[Mutation] = []
    changed = {Path("src/base/probe.c"): (HERE / "probe.c").read_bytes()}
    for file, *functions in map(str.split, lines_of("targets.txt")):
        path = Path(file)
        found = mutations_of(path, functions, flags)
        changed[path] = instrumented(path.read_bytes(), enumerate(found, len(mutations)))
        mutations += found
    shutil.rmtree(TREE / "src", ignore_errors=True)
    TREE.mkdir(parents=True, exist_ok=True)
    subprocess.run(["cp", "-a", "Makefile", "VERSION", "bin", "cron", "mk", "src", "state-schema",
                    "tests", TREE], check=True)
    for path, source in changed.items():
        (TREE / path).write_bytes(source)
    subprocess.run(["make", "-s", f"-j{jobs}", "-C", TREE, "CFLAGS=-O1 -w", "BUILD=out",
                    "BIN=out/programs", "all", *(f"out/tests/unit/{it.stem}" for it in UNITS)],
                   check=True)
    return mutations


class Search:
    """A mutation is known by its place in `mutations`."""

    def __init__(self, mutations: list[Mutation], runner: Runner, pool: ThreadPoolExecutor) -> None:
        self.mutations, self.runner, self.pool = mutations, runner, pool
        self.plain: dict[str, Trial] = {}

    def run_unmutated(self, tests: Iterable[str]) -> None:
        new = sorted(set(tests) - set(self.plain))
        self.plain.update(zip(new, self.pool.map(
            lambda test: self.runner.run(test, NO_MUTATION, FIRST_RUN_SECONDS), new)))

    def catches(self, test: str, number: int) -> bool:
        plain = self.plain.get(test)
        return (plain is not None and plain.passed and number in plain.reached
                and not self.runner.run(test, number, 30 + 4 * plain.seconds).passed)

    def likeliest(self, number: int) -> list[str]:
        """The tests that reach it: units, then those that do in its file what few others do."""
        path = self.mutations[number].path
        nearby = {at for at, it in enumerate(self.mutations) if it.path == path}
        reach = Counter(at for it in self.plain.values() for at in it.reached & nearby)

        def promise(test: str) -> tuple[bool, float]:
            plain = self.plain[test]
            rarity = sum(1 / reach[at] for at in plain.reached & nearby)
            return is_unit(test), rarity / (1 + plain.seconds)

        return sorted((test for test, it in self.plain.items() if number in it.reached),
                      key=promise, reverse=True)

    def find_catcher(self, number: int, tries: int) -> str | None:
        return next((it for it in self.likeliest(number)[:tries] if self.catches(it, number)), None)


def main(jobs: int, wanted: str, tries: int, flags: list[str]) -> bool:
    mutations, tests, excused = build(jobs, flags), all_tests(), set(lines_of("excused.txt"))
    names = [mutation.name for mutation in mutations]
    catchers = {name: test for name, test in read_catchers().items()
                if name in names and test in tests}
    chosen = [at for at, name in enumerate(names) if re.search(wanted, name)]
    tried = [at for at in chosen if names[at] not in excused]
    with ThreadPoolExecutor(jobs) as pool:
        search = Search(mutations, Runner(TREE / "out", WORK, jobs), pool)
        search.run_unmutated(catchers[names[at]] for at in tried if names[at] in catchers)
        caught = pool.map(lambda at: search.catches(catchers.get(names[at], ""), at), tried)
        missed = [at for at, is_caught in zip(tried, caught) if not is_caught]
        if missed and tries:
            search.run_unmutated(tests)
            found = dict(zip(missed, pool.map(lambda at: search.find_catcher(at, tries), missed)))
            catchers.update((names[at], test) for at, test in found.items() if test)
            missed = [at for at in missed if not found[at]]
    CATCHERS.write_text(json.dumps(catchers, indent=1))
    problems = [
        *(f"fails as it is: {test}" for test, it in search.plain.items() if not it.passed),
        *(f"missed, though {len(search.likeliest(at))} tests reach it: {names[at]}"
          for at in missed),
        *(f"excused, but not in the source: {name}" for name in sorted(excused - set(names)))]
    print(*problems, f"{len(tried) - len(missed)} caught, {len(chosen) - len(tried)} excused, "
          f"{len(missed)} missed", sep="\n")
    return not problems


sys.exit(0 if main(int(sys.argv[1]), sys.argv[2], int(sys.argv[3]), sys.argv[4:]) else 1)
