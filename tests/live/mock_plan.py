"""A mock of the service that states how much of a plan is used.  usage: mock_plan.py PORT FOLDER

Claude Code takes no other address for it, so this is an HTTPS proxy in which every tunnel ends
here, under FOLDER/plan.pem. It answers with FOLDER/plan.json, or 429 if there is none. Each such
request adds a line to FOLDER/plan.jsonl.
"""
import contextlib
import json
import ssl
import time

from mock_http import MockHandler, append_line, serve


class Plan(MockHandler):
    def do_CONNECT(self):
        self.send_response(200)
        self.end_headers()
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self.folder / "plan.pem", self.folder / "plan.key")
        with contextlib.suppress(OSError), tls.wrap_socket(self.connection, True) as tunnel:
            Plan(tunnel, self.client_address, self.server)

    def do_GET(self):
        if not self.path.startswith("/api/oauth/usage"):
            return self.send_json(404, {})
        append_line(self.folder / "plan.jsonl", {"t": time.time()})
        figures = self.folder / "plan.json"
        if figures.exists():
            return self.send_json(200, json.loads(figures.read_text()))
        self.send_json(429, {"error": {"type": "rate_limit_error", "message": "Slow down"}})

    def answer(self):
        self.send_json(404, {})


serve(Plan)
