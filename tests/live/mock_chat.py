"""A mock of the Chat Completions API, for opencode.   usage: mock_chat.py PORT FOLDER

A request for /s/NAME/v1/... uses up the first MODE[:SECONDS] of FOLDER/NAME/mode; the last repeats.
FOLDER/NAME/requests.jsonl gets each request. One with no tools asks for a title or a summary: it
uses no mode, and is answered with "Title of " and the word after "password is".

  ok         "mock reply"                held       a 503, once FOLDER/NAME/go exists
  tool:N     runs `sleep N`              ask        runs `touch marker`, which the config asks about
  question   asks which database         questions  and which of two tools, one or both
  task       starts a subagent           elsewhere  as ask, in the folder sub
  subagent   as task, for version 2      edit       changes a line of the file notes, likewise
  limit:N    a usage limit that ends in N s, stated in the body alone
  wait:N     429 with retry-after: N     503, 401   those errors

An error that opencode would retry for over a minute asks it to try again at once.
"""
import json
import re
import threading
import time
import uuid

from mock_http import MockHandler, append_line, serve

LOCK = threading.Lock()
AT_ONCE = {"retry-after-ms": 1}
QUESTION = {"question": "Which database?", "header": "Database", "options": [
    {"label": "Postgres", "description": "Shared"}, {"label": "SQLite", "description": "One file"}]}
TOOLS = {"question": "Which tools?", "header": "Tools", "multiple": True, "options": [
    {"label": "Lint", "description": "Style"}, {"label": "Tests", "description": "Behaviour"}]}


def error_of(mode, seconds):
    limit = {"type": "usage_limit_reached", "message": "The usage limit has been reached",
             "resets_at": int(time.time()) + seconds}
    return {
        "limit": (429, limit, AT_ONCE),
        "wait": (429, {"type": "rate_limit_error", "message": "Too many requests"},
                 {"retry-after": seconds}),
        "503": (503, {"type": "server_error", "message": "Overloaded"}, AT_ONCE),
        "401": (401, {"code": "invalid_api_key", "message": "Incorrect API key provided"}, {}),
    }.get(mode)


def call_of(mode, seconds):
    return {
        "tool": ("bash", {"command": f"sleep {seconds}", "timeout": 2000 * seconds}),
        "ask": ("bash", {"command": "touch marker", "description": "Write a marker"}),
        "elsewhere": ("bash", {"command": "touch marker", "workdir": "sub"}),
        "question": ("question", {"questions": [QUESTION]}),
        "questions": ("question", {"questions": [QUESTION, TOOLS]}),
        "task": ("task", {"description": "Look", "prompt": "look", "subagent_type": "general"}),
        "subagent": ("subagent", {"description": "Look", "prompt": "look", "agent": "general"}),
        "edit": ("edit", {"path": "notes", "oldString": "old", "newString": "new"}),
    }.get(mode)


class Handler(MockHandler):
    def scripts(self):
        return self.folder / self.path.split("/")[2]

    def next_mode(self):
        folder = self.scripts()
        with LOCK:
            modes = (folder / "mode").read_text().split() if self.body.get("tools") else ["side"]
            if len(modes) > 1:
                (folder / "mode").write_text(" ".join(modes[1:]))
            append_line(folder / "requests.jsonl", {
                "mode": modes[0], "key": self.headers["authorization"], "body": self.body})
        return modes[0]

    def send_delta(self, delta, finish=None, **more):
        choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
        self.wfile.write(f"data: {json.dumps(dict(id='c', choices=choices, **more))}\n\n".encode())

    def answer(self):
        mode, _, seconds = self.next_mode().partition(":")
        seconds = int(seconds or 0)
        while mode == "held" and not (self.scripts() / "go").exists():
            time.sleep(0.1)
        mode = "503" if mode == "held" else mode
        error, call = error_of(mode, seconds), call_of(mode, seconds)
        if error:
            return self.send_json(error[0], {"error": error[1]}, error[2])
        self.send_head(200, "text/event-stream", {})
        if call:
            self.send_delta({"role": "assistant", "tool_calls": [{
                "index": 0, "id": "call_" + uuid.uuid4().hex[:8], "type": "function",
                "function": {"name": call[0], "arguments": json.dumps(call[1])}}]})
        else:
            word = re.search(r"password is (\w+)", json.dumps(self.body["messages"]))
            text = f"Title of {word and word[1]}" if mode == "side" else "mock reply"
            self.send_delta({"role": "assistant", "content": text})
        self.send_delta({}, "tool_calls" if call else "stop",
                        usage={"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110})
        self.wfile.write(b"data: [DONE]\n\n")


serve(Handler)
