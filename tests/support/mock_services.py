"""Telegram, ntfy, Slack, Discord, a plain webhook and healthchecks on one loopback port.

usage: mock_services.py FOLDER CLOCK_FILE [CERTIFICATE]

Each enforces its service's documented limits. The port is written to FOLDER/port, and every
request to FOLDER/requests.jsonl with the status that it got. FOLDER/SERVICE.script holds one line
for each coming request, of which the last repeats:

    ok            behave as the service does
    hang          take the message, and never answer
    drop          close the connection
    STATUS JSON   answer so; a Retry-After header may be given as STATUS/SECONDS
"""
import contextlib
import json
import re
import ssl
import sys
import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

TOKEN = "12345:made-up-bot-token"
FORUM, OLD_GROUP, NEW_GROUP, BLOCKED = -100123, -77, -1009876543210, 403
THREADS = range(2, 100)

FOLDER, CLOCK = Path(sys.argv[1]), Path(sys.argv[2])
LOCK = threading.Lock()
SENT_AT = defaultdict(list)


def now():
    """Seconds, which pass both really and when the test moves its clock."""
    return time.monotonic() + int(CLOCK.read_text()) / 1000


def refusal(status, description, **parameters):
    return status, {"ok": False, "description": description, "parameters": parameters}


def telegram_wait(chat):
    """One message a second in a chat, and twenty a minute in a group."""
    ages = [now() - then for then in SENT_AT[chat]]
    if ages and 0 <= ages[-1] < 1:
        return 1
    return 60 if chat < 0 and len(ages) >= 20 and ages[-20] < 60 else 0


def mentions(body):
    """The @names that Telegram would notify: those outside any code entity."""
    text, found = body["text"], []
    for match in re.finditer(r"(?<!\w)@\w+", text):
        at = len(text[:match.start()].encode("utf-16-le")) // 2
        if not any(entity["type"] == "code" and 0 <= at - entity["offset"] < entity["length"]
                   for entity in body.get("entities", [])):
            found.append(match.group())
    return found


def telegram_message(body):
    chat, text = body["chat_id"], body["text"]
    units = len(text.encode("utf-16-le")) // 2
    if chat == BLOCKED:
        return refusal(403, "Forbidden: bot was blocked by the user")
    if chat == OLD_GROUP:
        return refusal(400, "Bad Request: group chat was upgraded to a supergroup chat",
                       migrate_to_chat_id=NEW_GROUP)
    if chat == FORUM and body.get("message_thread_id", THREADS[0]) not in THREADS:
        return refusal(400, "Bad Request: message thread not found")
    if not 0 < units <= 4096:
        return refusal(400, "Bad Request: message is too long")
    if any(entity["offset"] + entity["length"] > units for entity in body.get("entities", [])):
        return refusal(400, "Bad Request: entity ends after the end of the text")
    if wait := telegram_wait(chat):
        return refusal(429, f"Too Many Requests: retry after {wait}", retry_after=wait)
    SENT_AT[chat].append(now())
    return 200, {"ok": True, "result": {"mentions": mentions(body)}}


def telegram(request):
    token, method = request["path"].removeprefix("/telegram/bot").split("/")
    if token != TOKEN:
        return refusal(401, "Unauthorized")
    if method == "getUpdates":
        updates = FOLDER / "updates.json"
        result = json.loads(updates.read_text()) if updates.exists() else []
        return 200, {"ok": True, "result": result}
    return telegram_message(request["body"])


def ntfy(request):
    body = request["body"]
    if request["size"] > 8192:
        return 413, {"code": 41303, "error": "JSON body too large"}
    if not re.fullmatch(r"[-\w]{1,64}", body["topic"]) or len(body["message"].encode()) > 4095:
        return 400, {"code": 40014, "error": "invalid request"}
    return 200, {"event": "message"}


def slack(request):
    return (200, "ok") if len(request["body"]["text"]) <= 4000 else (400, "invalid_payload")


def discord(request):
    if "wait=true" not in request["path"]:
        return 204, ""
    fits = 0 < len(request["body"]["content"]) <= 2000
    return (200, {"id": "1"}) if fits else (400, {"message": "Invalid Form Body"})


SERVICES = {"telegram": telegram, "ntfy": ntfy, "slack": slack, "discord": discord,
            "webhook": lambda request: (200, ""), "heartbeat": lambda request: (200, "OK")}


def next_step(service):
    script = FOLDER / f"{service}.script"
    steps = script.read_text().splitlines() if script.exists() else ["ok"]
    if len(steps) > 1:
        script.write_text("\n".join(steps[1:]))
    return steps[0]


def decide(request, step):
    """The status, the answer and Retry-After."""
    if step in ("ok", "hang"):
        return *SERVICES[request["service"]](request), None
    if step == "drop":
        return 0, "", None
    head, _, answer = step.partition(" ")
    status, _, wait = head.partition("/")
    return int(status), answer, wait


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_GET(self):
        raw = self.rfile.read(int(self.headers.get("content-length", 0)))
        request = {"service": self.path.split("/")[1], "path": self.path, "size": len(raw),
                   "headers": dict(self.headers), "body": json.loads(raw.decode() or "null")}
        with LOCK:
            step = next_step(request["service"])
            status, answer, wait = decide(request, step)
            with open(FOLDER / "requests.jsonl", "a") as log:
                log.write(json.dumps({**request, "status": status, "answer": answer}) + "\n")
        with contextlib.suppress(ConnectionError):
            if step == "hang":
                self.rfile.read(1)
            elif status:
                self.reply(status, answer, wait)

    do_POST = do_GET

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
