"""A Claude Code that runs its plugin's hook, and has no screen.  usage: hooked.py FOLDER ID

It works in the current folder, and takes a JSON object a line from the pipe FOLDER/orders.

  {"ask": TOOL, "input": …}   make that call and run the hook. With "agent": ID a background
                              subagent makes it, and with "recorded": … the transcript has that
                              With "queued": true its dialog is behind another
  {"status": WORD}            as when the terminal has allowed a slow call
  {"run": [WORD…]}            run a command, as a tool would

FOLDER/log gets a line when a hook has started, and when it or a command has ended.
"""
import json
import os
import pathlib
import socket
import subprocess
import sys
import threading
import time
import uuid

FOLDER, SESSION = pathlib.Path(sys.argv[1]), sys.argv[2]
ROOT = pathlib.Path.home() / ".claude"
TRANSCRIPT = ROOT / "projects" / "hooked" / f"{SESSION}.jsonl"
OWN = {"CLAUDE_PID": str(os.getpid()), "CLAUDE_CODE_SESSION_ID": SESSION}


def now_ms():
    return int(time.time() * 1000)


def append(path, **line):
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "a") as out:
        out.write(json.dumps(line, separators=(",", ":")) + "\n")


def record(path, kind, content, **more):
    stamp = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime()) + f".{now_ms() % 1000:03}Z"
    append(path, type=kind, sessionId=SESSION, cwd=os.getcwd(), uuid=str(uuid.uuid4()),
           timestamp=stamp, isSidechain=path != TRANSCRIPT, **more,
           message={"id": "msg_1", "role": kind, "model": "mock", "content": content})


def set_status(status):
    path = ROOT / "sessions" / f"{os.getpid()}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".new").write_text(json.dumps({
        "sessionId": SESSION, "cwd": os.getcwd(), "status": status, "statusUpdatedAt": now_ms(),
        "promptedAt": 1, "entrypoint": os.environ.get("CLAUDE_CODE_ENTRYPOINT", "cli"),
        "procStart": pathlib.Path("/proc/self/stat").read_text().rpartition(")")[2].split()[19]}))
    path.with_suffix(".new").rename(path)


def await_hook(hook, output, began, path, call):
    said = output.makefile().read()
    hook.wait()
    took_ms = (time.monotonic() - began) * 1000
    decision = json.loads(said)["hookSpecificOutput"]["decision"] if said else None
    if decision:
        denial = {"toolDenialKind": "permission-rule"} if decision["behavior"] == "deny" else {}
        record(path, "user", [{"type": "tool_result", "tool_use_id": call}], **denial,
               toolUseResult=decision.get("updatedInput", {}))
        set_status("busy")
    elif path != TRANSCRIPT:
        set_status("waiting")
    append(FOLDER / "log", ev="ended", decision=decision, status=hook.returncode, tookMs=took_ms)


def ask(order):
    agent, call = order.get("agent"), "toolu_" + uuid.uuid4().hex
    path = TRANSCRIPT.with_suffix("") / f"subagents/agent-{agent}.jsonl" if agent else TRANSCRIPT
    plugin = json.loads((ROOT / "skills/rouse/hooks/hooks.json").read_text())
    given = plugin["hooks"]["PermissionRequest"][0]["hooks"][0]
    output, its_output = socket.socketpair()
    began = time.monotonic()
    hook = subprocess.Popen([given["command"], *given["args"]], stdin=subprocess.PIPE,
                            stdout=its_output, env={**os.environ, **OWN}, start_new_session=True)
    its_output.close()
    with hook.stdin:
        hook.stdin.write(json.dumps({
            "hook_event_name": "PermissionRequest", "session_id": SESSION, "cwd": os.getcwd(),
            "transcript_path": str(TRANSCRIPT), "tool_name": order["ask"],
            "tool_input": order["input"], **({"agent_id": agent} if agent else {})}).encode())
    record(path, "assistant", [{"type": "tool_use", "id": call, "name": order["ask"],
                                "input": order.get("recorded", order["input"])}])
    if not agent and not order.get("queued"):
        set_status("waiting")
    append(FOLDER / "log", ev="started", pid=hook.pid, atMs=now_ms())
    threading.Thread(target=await_hook, args=(hook, output, began, path, call)).start()


record(TRANSCRIPT, "user", "work")
set_status("busy")
append(FOLDER / "log", ev="ready", pid=os.getpid())
for line in open(os.open(FOLDER / "orders", os.O_RDWR)):
    order = json.loads(line)
    if "ask" in order:
        ask(order)
    elif "status" in order:
        set_status(order["status"])
    else:
        ran = subprocess.run(order["run"], env={**os.environ, **OWN}, text=True,
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        append(FOLDER / "log", ev="ran", status=ran.returncode, said=ran.stdout)
