"""Telegram, ntfy, Slack, Discord, a plain webhook and healthchecks on one loopback port.

usage: mock_services.py FOLDER CLOCK_FILE [CERTIFICATE]

Each enforces its service's documented limits. The port is written to FOLDER/port, and every
request to FOLDER/requests.jsonl with the status that it got. FOLDER/SERVICE.script holds one line
for each coming request, of which the last repeats:

    ok            behave as the service does
    hang          take the message, and never answer
    slow          behave so after 6 s, as with a name server that is down
    drop          close the connection
    limited N     Discord: ask for a wait of N seconds, in the unit of the URL's version
    STATUS JSON   answer so; a Retry-After header may be given as STATUS/SECONDS

The port is also a proxy for itself, and logs a request that came that way as `proxied`.
"""
import contextlib
import email.policy
import json
import re
import ssl
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import GeneratorType

from mock_ntfy import Ntfy
from mock_telegram import Telegram

FOLDER, CLOCK = Path(sys.argv[1]), Path(sys.argv[2])
LOCK = threading.Condition()


def slack(request):
    return (200, "ok") if len(request["body"]["text"]) <= 4000 else (400, "invalid_payload")


def discord(request):
    if "wait=true" not in request["path"]:
        return 204, ""
    fits = 0 < len(request["body"]["content"]) <= 2000
    return (200, {"id": "1"}) if fits else (400, {"message": "Invalid Form Body"})


def discord_limit(request, seconds):
    """A URL with no version gets v6, and waits were in milliseconds until v8."""
    version = re.search(r"/api/v(\d+)/", request["path"])
    wait = seconds if version and int(version[1]) >= 8 else seconds * 1000
    return 429, {"message": "You are being rate limited.", "retry_after": wait}, str(wait)


TELEGRAM = Telegram(FOLDER, CLOCK, LOCK.wait)
SERVICES = {"telegram": TELEGRAM.serve, "ntfy": Ntfy(FOLDER, TELEGRAM.now, LOCK).serve,
            "slack": slack, "discord": discord, "webhook": lambda request: (200, ""),
            "heartbeat": lambda request: (200, "OK")}


def next_step(service):
    script = FOLDER / f"{service}.script"
    steps = script.read_text().splitlines() if script.exists() else ["ok"]
    if len(steps) > 1:
        script.write_text("\n".join(steps[1:]))
    return steps[0]


def decide(request, step):
    """The status, the answer and Retry-After."""
    if step == "slow":
        until = time.monotonic() + 6
        LOCK.wait_for(lambda: time.monotonic() >= until, 6)
    if step in ("ok", "hang", "slow"):
        return *SERVICES[request["service"]](request), None
    if step == "drop":
        return 0, "", None
    head, _, answer = step.partition(" ")
    if head == "limited":
        return discord_limit(request, int(answer))
    status, _, wait = head.partition("/")
    return int(status), answer, wait


def read_form(kind, raw):
    """Its fields, as JSON where they are that."""
    form = email.message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + raw,
                                    policy=email.policy.HTTP)
    fields = {}
    for part in form.iter_parts():
        name = part.get_param("name", header="content-disposition")
        fields[name] = part.get_payload(decode=True).decode()
        with contextlib.suppress(ValueError):
            fields[name] = json.loads(fields[name])
    return fields


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_GET(self):
        raw = self.rfile.read(int(self.headers.get("content-length", 0)))
        path = re.sub("^http://[^/]*", "", self.path)
        is_json = "json" in self.headers.get("content-type", "")
        body = json.loads(raw.decode()) if is_json else raw.decode() or None
        if "multipart" in self.headers.get("content-type", ""):
            body = read_form(self.headers["content-type"], raw)
        request = {"service": path.split("/")[1], "path": path, "proxied": path != self.path,
                   "size": len(raw), "headers": dict(self.headers), "body": body}
        with LOCK:
            step = next_step(request["service"])
            status, answer, wait = decide(request, step)
            with open(FOLDER / "requests.jsonl", "a") as log:
                row = {**request, "status": status, "answer": answer}
                log.write(json.dumps(row, default=lambda stream: "a stream") + "\n")
        with contextlib.suppress(ConnectionError):
            if step == "hang":
                self.rfile.read(1)
            elif isinstance(answer, GeneratorType):
                self.stream(answer)
            elif status:
                self.reply(status, answer, wait)

    do_POST = do_GET

    def stream(self, pieces):
        self.send_response(200)
        self.end_headers()
        for piece in pieces:
            self.wfile.write(piece.encode())

    def reply(self, status, answer, wait):
        data = (answer if isinstance(answer, str) else json.dumps(answer)).encode()
        self.send_response(status)
        self.send_header("Content-Length", len(data))
        if wait:
            self.send_header("Retry-After", wait)
        self.end_headers()
        self.wfile.write(data)


class Server(ThreadingHTTPServer):
    request_queue_size = 128


server = Server(("127.0.0.1", 0), Handler)
if len(sys.argv) > 3:
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(sys.argv[3])
    server.socket = tls.wrap_socket(server.socket, server_side=True)
(FOLDER / "port").write_text(str(server.server_port))
server.serve_forever()
