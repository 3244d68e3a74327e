"""Keeps $FILES open, and locks each *.lock among them. See `hold` in codex.bash."""
import fcntl
import os
import signal

mode = "r" if os.environ["HOW"] == "read" else "a"
files = [open(path, mode) for path in os.environ["FILES"].splitlines()]
for file in files:
    if file.name.endswith(".lock"):
        fcntl.flock(file, fcntl.LOCK_EX)
open(os.environ["READY"], "w").close()
signal.pause()
