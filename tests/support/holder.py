"""Keeps $FILES open, and each *.lock locked, until SIGUSR1. See `hold` in codex.bash."""
import fcntl
import os
import signal

mode = "r" if os.environ["HOW"] == "read" else "a"
files = [open(path, mode) for path in os.environ["FILES"].splitlines()]
for file in files:
    if file.name.endswith(".lock"):
        fcntl.flock(file, fcntl.LOCK_EX)
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
open(os.environ["READY"], "w").close()
signal.sigwait([signal.SIGUSR1])
for file in files:
    file.close()
os.remove(os.environ["READY"])
signal.pause()
