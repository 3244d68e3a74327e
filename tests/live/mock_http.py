"""What the mocks of the model APIs share: a loopback server, JSON replies and event streams."""
import contextlib
import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


def append_line(path, row):
    with open(path, "a") as log:
        log.write(json.dumps(row) + "\n")


class MockHandler(BaseHTTPRequestHandler):
    """A subclass defines answer(), which finds the request in self.body."""

    def log_message(self, *args):
        pass

    def do_GET(self):
        self.send_json(404, {})

    def do_HEAD(self):
        self.send_head(404, "application/json", {})

    def do_POST(self):
        size = int(self.headers.get("content-length", 0))
        self.body = json.loads(self.rfile.read(size) or "{}")
        with contextlib.suppress(ConnectionError):
            self.answer()

    def send_head(self, status, content_type, headers):
        self.send_response(status)
        for name, value in {"content-type": content_type, **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def send_json(self, status, value, headers=None):
        data = json.dumps(value).encode()
        self.send_head(status, "application/json", {"content-length": len(data), **(headers or {})})
        self.wfile.write(data)

    def send_event(self, kind, **fields):
        data = json.dumps({"type": kind, **fields})
        self.wfile.write(f"event: {kind}\ndata: {data}\n\n".encode())


def serve(handler):
    """Serves for ever; the command line is PORT FOLDER."""
    handler.folder = Path(sys.argv[2])
    handler.folder.mkdir(parents=True, exist_ok=True)
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), handler).serve_forever()
