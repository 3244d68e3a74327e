"""A mock of the Anthropic Messages API.  usage: mock_anthropic.py PORT FOLDER

A client's base URL is http://127.0.0.1:PORT/TAG, and its requests go to FOLDER/TAG.jsonl.
A request that offers tools is answered by the last @@MODE[:ARG] in its newest user text. Without
one, the next word of FOLDER/TAG.mode is used up, if there is any. The default is ok.
One without tools, such as the check of a goal, gets the MODE in FOLDER/TAG.side, if that exists.

  ok                       "Mock reply."
  say:TEXT                 that reply, with _ for each space
  title:TEXT               as ok, and the request for the session's title gets that one
  slow:SECS                the same, with one more word each second
  hang                     silence for 15 minutes
  tool:SECS  bg:SECS       a Bash call that sleeps; the same in the background
  perm  ask                a Bash call that needs permission; a question for the user
  call:FILE                the calls in FOLDER/FILE.json, a list of {"name", "input"}
  loop:FILE                the same after each result, until there is another prompt
  agent:MODE               a subagent that is answered with MODE
  mcp                      a call to the tool of hung_mcp.py, as the server "db"
  5h:SECS 7d:SECS opus:SECS  a usage wall for the whole tag, raised once for each text;
                           it is down while the file FOLDER/TAG.lifted exists
  429  529  500  401       those errors; 429 states no reset
  billing  toolong         400, for the credit balance and for the prompt's length
  empty  think             a reply with nothing in it; one with only a thinking block
  cron:WHEN  once:WHEN     a CronCreate call, with _ for each space; the same for a single run
  uncron:ID  wakeup:SECS   a CronDelete call; a ScheduleWakeup call, which 0 cancels
                           while the file FOLDER/TAG.full exists, every request is too long
  midstream                some text, then an overload error in the stream
"""
import json
import re
import time
import uuid

from mock_http import MockHandler, append_line, serve

CLAIMS = {"5h": "five_hour", "7d": "seven_day", "opus": "seven_day_opus"}
ERRORS = {
    "429": (429, "rate_limit_error", "This request would exceed your rate limit."),
    "529": (529, "overloaded_error", "Overloaded"),
    "500": (500, "api_error", "Internal server error"),
    "401": (401, "authentication_error", "invalid x-api-key"),
    "billing": (400, "invalid_request_error",
                "Your credit balance is too low to access the Anthropic API."),
    "toolong": (400, "invalid_request_error",
                "prompt is too long: 1250000 tokens > 1000000 maximum"),
}
QUESTION = {"question": "Which?", "header": "Pick", "multiSelect": False, "options": [
    {"label": "A", "description": "first"}, {"label": "B", "description": "second"}]}


def newest_text(messages):
    """The last thing that the user wrote since the model spoke."""
    for message in reversed(messages):
        if message["role"] == "assistant":
            break
        content = message["content"] if message["role"] == "user" else []
        blocks = [{"text": content}] if isinstance(content, str) else content
        for text in reversed([block["text"] for block in blocks if "text" in block]):
            if not text.lstrip().startswith("<system-reminder>"):
                return text
    return ""


def standing_loop(messages):
    texts = (newest_text(messages[:end]) for end in range(len(messages), 0, -1))
    return re.findall(r"@@(loop:\S+)", next(filter(None, texts), ""))


def wall_headers(kind, reset):
    window = "5h" if kind == "5h" else "7d"
    unified = {"status": "rejected", "reset": reset, "representative-claim": CLAIMS[kind],
               f"{window}-status": "rejected", f"{window}-reset": reset,
               f"{window}-utilization": "1.0", "overage-status": "rejected",
               "overage-disabled-reason": "org_level_disabled"}
    headers = {f"anthropic-ratelimit-unified-{name}": value for name, value in unified.items()}
    return {**headers, "retry-after": int(reset - time.time()) + 1}


def tool_use(name, given):
    return {"type": "tool_use", "id": "toolu_" + uuid.uuid4().hex[:22], "name": name,
            "input": given}


def tool_calls(folder, mode, arg):
    if mode in ("call", "loop"):
        calls = json.loads((folder / f"{arg}.json").read_text())
        return [tool_use(call["name"], call["input"]) for call in calls]
    if mode in ("tool", "bg"):
        name, given = "Bash", {"command": f'python3 -c "import time; time.sleep({arg})"',
                               "description": "wait", "run_in_background": mode == "bg"}
    elif mode == "perm":
        name, given = "Bash", {"command": "touch made-by-probe", "description": "touch"}
    elif mode == "ask":
        name, given = "AskUserQuestion", {"questions": [QUESTION]}
    elif mode in ("cron", "once"):
        name, given = "CronCreate", {"cron": arg.replace("_", " "), "prompt": "the scheduled job",
                                     "recurring": mode == "cron"}
    elif mode == "wakeup":
        wakeup = {"delaySeconds": int(arg), "reason": "poll", "prompt": "look again", "noop": False}
        name, given = "ScheduleWakeup", wakeup if int(arg) else {"stop": True}
    elif mode == "uncron":
        name, given = "CronDelete", {"id": arg}
    elif mode == "mcp":
        name, given = "mcp__db__query", {}
    elif mode == "agent":
        name, given = "Agent", {"description": "probe", "prompt": f"sub work @@{arg}",
                                "subagent_type": "general-purpose"}
    else:
        return []
    return [tool_use(name, given)]


class Messages(MockHandler):
    walls = {}
    raised = set()

    def answer(self):
        tag = re.sub(r"\W", "_", self.path.split("/")[1])
        messages = self.body.get("messages", [])
        append_line(self.folder / f"{tag}.jsonl", {
            "t": time.time(), "path": self.path, "model": self.body.get("model"),
            "tools": [tool.get("name") for tool in self.body.get("tools", [])],
            "session": self.headers.get("x-claude-code-session-id"), "messages": messages})
        if "count_tokens" in self.path:
            return self.send_json(200, {"input_tokens": 100})

        text = newest_text(messages)
        mode, _, arg = self.choose_mode(tag, text).partition(":")
        if mode in CLAIMS and (tag, text) not in self.raised:
            self.raised.add((tag, text))
            self.walls[tag] = (mode, int(time.time()) + int(arg))
        kind, reset = self.walls.get(tag, ("", 0))
        if time.time() < reset and not (self.folder / f"{tag}.lifted").exists():
            return self.refuse("429", wall_headers(kind, reset))
        if (self.folder / f"{tag}.full").exists():
            return self.refuse("toolong")
        if mode in ERRORS:
            return self.refuse(mode)
        if mode == "hang":
            time.sleep(900)
        self.reply(mode, arg)

    def choose_mode(self, tag, text):
        side = self.folder / f"{tag}.side"
        if not self.body.get("tools") and side.exists():
            return side.read_text().strip()
        if not self.body.get("tools"):
            titles = re.findall(r"@@title:(\w+)", text)
            return "say:" + json.dumps({"title": titles[0], "name": "made-up"}) if titles else "ok"
        asked = re.findall(r"@@(\S+)", text) or standing_loop(self.body["messages"])
        script = self.folder / f"{tag}.mode"
        if asked or not script.exists():
            return asked[-1] if asked else "ok"
        mode, *rest = script.read_text().split() or ["ok"]
        script.write_text(" ".join(rest))
        return mode

    def refuse(self, mode, headers=None):
        status, kind, text = ERRORS[mode]
        self.send_json(status, {"type": "error", "error": {"type": kind, "message": text}}, headers)

    def reply(self, mode, arg):
        calls = tool_calls(self.folder, mode, arg)
        words = arg.replace("_", " ") if mode == "say" else "Mock reply."
        text = {"type": "text", "text": "Running it." if calls else words}
        stop = "tool_use" if calls else "end_turn"
        message = {"id": "msg_mock" + uuid.uuid4().hex[:16], "type": "message", "role": "assistant",
                   "model": self.body.get("model"), "content": [], "stop_reason": None,
                   "stop_sequence": None, "usage": {"input_tokens": 100, "output_tokens": 1}}
        if not self.body.get("stream"):
            if mode == "midstream":
                return self.refuse("529")
            content = [text, *calls]
            return self.send_json(200, {**message, "content": content, "stop_reason": stop})

        self.send_head(200, "text/event-stream", {})
        self.send_event("message_start", message=message)
        if mode in ("empty", "think"):
            return self.say_nothing(mode)
        self.send_event("content_block_start", index=0, content_block={**text, "text": ""})
        self.send_words(text["text"])
        for _ in range(int(arg) if mode == "slow" else 0):
            time.sleep(1)
            self.send_words(" more")
        if mode == "midstream":
            error = {"type": "overloaded_error", "message": "Overloaded"}
            return self.send_event("error", error=error)
        self.send_event("content_block_stop", index=0)
        for index, call in enumerate(calls, 1):
            self.send_call(index, call)
        self.send_event("message_delta", delta={"stop_reason": stop, "stop_sequence": None},
                        usage={"output_tokens": 12})
        self.send_event("message_stop")

    def say_nothing(self, mode):
        if mode == "think":
            block = {"type": "thinking", "thinking": "Hm.", "signature": "mock"}
            self.send_event("content_block_start", index=0, content_block=block)
            self.send_event("content_block_stop", index=0)
        self.send_event("message_delta", delta={"stop_reason": "end_turn", "stop_sequence": None},
                        usage={"output_tokens": 2})
        self.send_event("message_stop")

    def send_words(self, text):
        self.send_event("content_block_delta", index=0, delta={"type": "text_delta", "text": text})

    def send_call(self, index, call):
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call["input"])}
        self.send_event("content_block_start", index=index, content_block={**call, "input": {}})
        self.send_event("content_block_delta", index=index, delta=delta)
        self.send_event("content_block_stop", index=index)


serve(Messages)
