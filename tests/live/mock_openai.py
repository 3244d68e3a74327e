"""A mock of the OpenAI Responses API.  usage: mock_openai.py PORT FOLDER

A client's base URL is http://127.0.0.1:PORT/s/NAME/v1, and its requests go to
FOLDER/NAME/requests.jsonl. Each uses up one MODE[:SECS] of FOLDER/NAME/mode; the last repeats.
SECS, an hour by default, is the time to the stated reset, or how long slow and tool take.

  ok  near  full       "mock reply", with the primary window at 12, 95 or 100%
  empty  think         a response with no output; one with only reasoning
  slow  slownear       silence, then ok or near
  tool                 a command that sleeps
  background           the same, left running when the turn goes on
  mcp                  a call to the tool of hung_mcp.py, as the server "db"
  spawn                a subagent
  ask                  a command that needs approval
  item                 the output item in FOLDER/NAME/item.json, with a call_id of its own
  limit                the usage limit, with the primary window at 100% and its reset
  limitnull limitbare  the same with null windows, and with no headers at all
  limitmodel           a limit of the model "Mock-Model" alone
  429 500 503 400 401  those errors
  broken               a stream that ends early
  context  quota       a failed response: the context window, insufficient_quota

A request for a thread's title uses up no mode, and is logged with the mode "side". A subagent's
requests have the name NAME-subagent. Auto-review is told to deny.
"""
import json
import threading
import time
import uuid

from mock_http import MockHandler, append_line, serve

ERRORS = {
    "429": {"type": "rate_limit_error", "message": "Too many requests"},
    "500": {"type": "server_error", "message": "Internal error"},
    "503": {"code": "server_is_overloaded", "message": "Overloaded"},
    "400": {"type": "invalid_request_error", "message": "Bad request"},
    "401": {"code": "invalid_api_key", "message": "Incorrect API key provided"},
}
FAILURES = {"context": "context_length_exceeded", "quota": "insufficient_quota"}
NULL_WINDOWS = {"x-codex-active-limit": "premium", "x-codex-credits-has-credits": "false",
                "x-codex-credits-unlimited": "false", "x-codex-credits-balance": "0"}
MODEL_LIMIT = {"x-codex-active-limit": "codex_mock", "x-codex-mock-limit-name": "Mock-Model"}
DENIAL = {"risk_level": "critical", "user_authorization": "low", "outcome": "deny",
          "rationale": "Nobody asked for it."}
USAGE = {"input_tokens": 100, "input_tokens_details": {"cached_tokens": 0}, "output_tokens": 10,
         "output_tokens_details": {"reasoning_tokens": 0}, "total_tokens": 110}


def windows(used, reset):
    return {"x-codex-primary-used-percent": used, "x-codex-primary-window-minutes": 300,
            "x-codex-primary-reset-at": reset, "x-codex-secondary-used-percent": 40,
            "x-codex-secondary-window-minutes": 10080, "x-codex-secondary-reset-at": reset + 400000}


def command(name="exec_command", **arguments):
    return {"type": "function_call", "id": "fc_" + uuid.uuid4().hex, "name": name,
            "call_id": "call_" + uuid.uuid4().hex[:12], "arguments": json.dumps(arguments)}


def output_item(folder, mode, seconds):
    if mode == "item":
        item = json.loads((folder / "item.json").read_text())
        return {**item, "call_id": "call_" + uuid.uuid4().hex[:12]}
    if mode == "tool":
        return command(cmd=f"sleep {seconds}", yield_time_ms=30000)
    if mode == "background":
        return command(cmd=f"sleep {seconds}", yield_time_ms=250)
    if mode == "think":
        return {"type": "reasoning", "id": "rs_" + uuid.uuid4().hex,
                "summary": [{"type": "summary_text", "text": "Hm."}]}
    if mode == "mcp":
        return {**command("query"), "namespace": "mcp__db"}
    if mode == "spawn":
        return {**command("spawn_agent", message="help out"), "namespace": "multi_agent_v1"}
    if mode == "ask":
        return command(cmd="true", sandbox_permissions="require_escalated", justification="probe")
    text = {"side": '{"title":"Probe"}', "review": json.dumps(DENIAL)}.get(mode, "mock reply")
    return {"type": "message", "role": "assistant", "id": "msg_" + uuid.uuid4().hex,
            "content": [{"type": "output_text", "text": text}]}


def next_mode(script):
    mode, *rest = script.read_text().split() or ["ok"]
    if rest:
        script.write_text(" ".join(rest))
    return mode


class Responses(MockHandler):
    lock = threading.Lock()

    def answer(self):
        parts = self.path.split("/")
        if len(parts) < 5 or parts[1] != "s" or parts[-1] != "responses":
            return self.do_GET()
        folder = self.folder / (parts[2] + "-subagent" * ("x-openai-subagent" in self.headers))
        wants_title = (self.body.get("text") or {}).get("format")
        if "risk_level" in json.dumps(wants_title):
            return self.stream(folder, "review", 0, 0)
        with self.lock:
            word = "side" if wants_title else next_mode(folder / "mode")
            row = {"at": time.time(), "mode": word, "body": self.body}
            append_line(folder / "requests.jsonl", row)

        mode, _, arg = word.partition(":")
        seconds = int(arg or 3600)
        reset = int(time.time()) + seconds
        if mode in ERRORS:
            self.send_json(int(mode), {"error": ERRORS[mode]})
        elif mode.startswith("limit"):
            self.refuse_at_limit(mode, seconds, reset)
        else:
            self.stream(folder, mode, seconds, reset)

    def refuse_at_limit(self, mode, seconds, reset):
        error = {"type": "usage_limit_reached", "message": "The usage limit has been reached",
                 "plan_type": "plus", "resets_at": reset, "resets_in_seconds": seconds}
        headers = {"limit": windows(100, reset), "limitnull": NULL_WINDOWS,
                   "limitmodel": MODEL_LIMIT}.get(mode)
        self.send_json(429, {"error": error}, headers)

    def stream(self, folder, mode, seconds, reset):
        response = {"id": "resp_" + uuid.uuid4().hex}
        used = {"full": 100, "near": 95, "slownear": 95}.get(mode, 12)
        self.send_head(200, "text/event-stream", windows(used, reset))
        self.send_event("response.created", response=response)
        if mode == "broken":
            return
        if mode in FAILURES:
            error = {"code": FAILURES[mode], "message": FAILURES[mode]}
            return self.send_event("response.failed", response={**response, "error": error})
        if mode.startswith("slow"):
            time.sleep(seconds)
        if mode != "empty":
            self.send_event("response.output_item.done", item=output_item(folder, mode, seconds))
        self.send_event("response.completed", response={**response, "usage": USAGE})


serve(Responses)
