"""The tests that mutations are tried on, and running one of them with a mutation in force."""
import os
import queue
import re
import shutil
import signal
import struct
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

PROBE_BYTES, NO_MUTATION = 4096, -1
UNITS = sorted(Path("tests/unit").glob("*_test.c"))


@dataclass(frozen=True)
class Trial:
    passed: bool
    seconds: float
    reached: set[int]  # the mutations that would have changed a condition


def all_tests() -> list[str]:
    """Each unit program, and each scenario as "FILE: NAME"."""
    return [path.stem for path in UNITS] + [
        f"{path}: {name}" for path in sorted(Path("tests/scenarios").glob("*.bats"))
        for name in re.findall(r'^@test "(.*)" {$', path.read_text(), re.MULTILINE)]


def is_unit(test: str) -> bool:
    return ": " not in test


def succeeds(command: list[str], programs: Path, limit_seconds: float) -> bool:
    """A test that a mutation makes hang has caught it."""
    child = subprocess.Popen(command, env=dict(os.environ, ROUSE_BIN=str(programs), PATIENCE="8"),
                             stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                             stderr=subprocess.DEVNULL, start_new_session=True)
    try:
        return child.wait(limit_seconds) == 0
    except subprocess.TimeoutExpired:
        os.killpg(child.pid, signal.SIGKILL)
        child.wait()
        return False


class Runner:
    """Runs tests at once, each on a copy of the programs that has a probe to itself."""

    def __init__(self, built: Path, work: Path, jobs: int) -> None:
        self.folders: queue.Queue[Path] = queue.Queue()
        for job in range(jobs):
            folder = work / f"job{job}"
            shutil.copytree(built / "programs", folder, dirs_exist_ok=True)
            for unit in UNITS:
                shutil.copy(built / "tests/unit" / unit.stem, folder)
            self.folders.put(folder)

    def run(self, test: str, mutation: int, limit_seconds: float) -> Trial:
        folder = self.folders.get()
        (folder / "probe").write_bytes(struct.pack("i", mutation).ljust(PROBE_BYTES, b"\0"))
        file, _, name = test.partition(": ")
        command = [str(folder / test)] if is_unit(test) else [
            "bats", "--filter", "^" + re.sub(r"[^\w ,-]", ".", name) + "$", file]
        began = time.monotonic()
        passed = succeeds(command, folder, limit_seconds)
        reached = {at for at, byte in enumerate((folder / "probe").read_bytes()[4:]) if byte}
        self.folders.put(folder)
        return Trial(passed, time.monotonic() - began, reached)
