"""A terminal as sshd or an editor opens one.  usage: owner_terminal.py FOLDER COMMAND...

COMMAND runs in it. FOLDER/tty links to its device, and what is written to the FIFO FOLDER/keys is
typed there.
"""
import fcntl
import os
import pty
import select
import struct
import sys
import termios

folder, command = sys.argv[1], sys.argv[2:]
os.makedirs(folder)
os.mkfifo(f"{folder}/keys")
keys = os.open(f"{folder}/keys", os.O_RDWR)
pid, terminal = pty.fork()
if not pid:
    fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("HHHH", 41, 130, 0, 0))
    os.symlink(os.ttyname(0), f"{folder}/tty")
    os.execvpe(command[0], command, {**os.environ, "TERM": "xterm-256color"})
try:
    while True:
        for ready in select.select([keys, terminal], [], [])[0]:
            data = os.read(ready, 65536)
            if ready == keys:
                os.write(terminal, data)
except OSError:
    pass  # The command has ended.
