"""Telegram's Bot API as its server's source has it, for mock_services.py.

People act through lines appended to FOLDER/phone.jsonl, each with `at`, the clock in milliseconds:

    {"message": {...}}            a message; the mock gives it its number and date
    {"callback_query": {...}}     a tap; {"edited_message": {...}} and other kinds likewise
    {"raw": TEXT}                 an update's JSON as it is, with %d for its id
    {"next_id": N}                the ids start again, as after a week without updates
    {"taken": true}               another program polls, and confirms all that is queued
    {"webhook": URL}, {"rival": true}     a webhook is set; another program holds a long poll
    {"allowed_updates": [...]}    another program has left its filter
    {"privacy": true}             the bot is no admin, and gets only what is meant for it in a group
    {"marked_after": TEXT}        another machine writes the mark just after the next one does
    {"busy": METHOD}              that method fails with a 502, until this is null
    {"delete": N}                 the owner deletes that message of the bot's
    {"upgraded": CHAT}            that group becomes the supergroup NEW_GROUP
    {"holds": true}               a poll that asks for over 3 s is held so long, not just a moment;
                                  each that does adds a line to FOLDER/held

FOLDER/chat.json holds the bot's messages as they now stand.
"""
import json
import re
import time
from collections import defaultdict

TOKEN = "12345:made-up-bot-token"
BOT = {"id": 12345, "is_bot": True, "first_name": "rouse", "username": "rouse_test_bot"}
FORUM, OLD_GROUP, NEW_GROUP, BLOCKED = -100123, -77, -1009876543210, 403
THREADS = range(2, 100)
TAP_LIFE, MESSAGE_LIFE, ANSWER_WINDOW = 150, 24 * 3600, 15


def refusal(status, description, **parameters):
    return status, {"ok": False, "description": description, "parameters": parameters}


def success(result, **more):
    return 200, {"ok": True, "result": result, **more}


def units(text):
    return len(text.encode("utf-16-le")) // 2


MENTION = r"(?<!\w)@\w+"
COMMAND = r"(?<![\w/<>])/[A-Za-z0-9_]{1,64}(?![\w/<>])"
MARKUP = {"```": "pre", "`": "code", "__": "italic", "**": "bold", "~~": "strikethrough",
          "||": "spoiler"}


def as_an_app_sends(text, before=0):
    """The text without its pairs of marks, and the entities that stand for them."""
    pair = re.search(r"(```|`|__|\*\*|~~|\|\|)(.+?)\1", text, re.S)
    if not pair:
        return text, []
    head, kind = text[:pair.start()], MARKUP[pair[1]]
    start = before + units(head)
    inner, nested = (pair[2], []) if "`" in pair[1] else as_an_app_sends(pair[2], start)
    tail, later = as_an_app_sends(text[pair.end():], start + units(inner))
    entity = {"type": kind, "offset": start, "length": units(inner)}
    return head + inner + tail, [entity, *nested, *later]


def links(pattern, body):
    """The @names that Telegram would notify, or /commands that a tap would send: not in code."""
    text, found = body["text"], []
    for match in re.finditer(pattern, text):
        at = units(text[:match.start()])
        if not any(entity["type"] in ("code", "pre")
                   and 0 <= at - entity["offset"] < entity["length"]
                   for entity in body.get("entities", [])):
            found.append(match.group())
    return found


def chat_of(number):
    if number > 0:
        return {"id": number, "type": "private", "first_name": "Owner"}
    return {"id": number, "type": "supergroup", "title": "Agents"}


def buttons_of(body):
    return [button for row in body.get("reply_markup", {}).get("inline_keyboard", [])
            for button in row]


def menu_of(body):
    return json.dumps(body.get("scope")), body.get("language_code", "")


class Telegram:
    def __init__(self, folder, clock, let_others_in):
        self.folder, self.clock, self.let_others_in = folder, clock, let_others_in
        self.holds, self.holder, self.upgraded = False, None, {OLD_GROUP}
        self.read_to = 0
        self.queue, self.next_id, self.last_poll = [], 700, None
        self.allowed, self.webhook, self.rival, self.privacy = None, "", False, False
        self.messages, self.next_message, self.taps = {}, 100, {}
        self.sent_at, self.menus = defaultdict(list), {}
        self.marked_after = self.busy = None

    def now(self):
        clock = self.clock.read_text().strip()
        return int(clock) / 1000 + (time.time() if clock.startswith("+") else 0)

    def pace(self):
        """Seconds, which pass both really and when the test moves its clock."""
        return time.monotonic() + int(self.clock.read_text()) / 1000

    # What people do

    def catch_up(self):
        acts = self.folder / "phone.jsonl"
        lines = acts.read_text().split("\n")[:-1] if acts.exists() else []
        for line in lines[self.read_to:]:
            act = json.loads(line)
            at = act.pop("at") / 1000
            (kind, value), = act.items()
            if kind in ("next_id", "webhook", "rival", "privacy", "marked_after", "busy", "holds"):
                setattr(self, kind, value)
            elif kind == "allowed_updates":
                self.allowed = value
            elif kind == "taken":
                self.queue = []
            elif kind == "upgraded":
                self.upgrade(value, at)
            elif kind == "delete":
                del self.messages[value]
            else:
                self.enqueue(kind, value, at)
        self.read_to = len(lines)

    def upgrade(self, chat, at):
        self.upgraded.add(chat)
        admin = {"from": {"id": 1087968824, "is_bot": True, "first_name": "Group"}}
        self.enqueue("message", {**admin, "chat": chat, "migrate_to_chat_id": NEW_GROUP}, at)
        self.enqueue("message", {**admin, "chat": NEW_GROUP, "migrate_from_chat_id": chat,
                                 "sender_chat": chat_of(NEW_GROUP)}, at)

    def typed(self, message, at):
        self.next_message += 1
        thread, original = message.get("message_thread_id"), message.pop("reply_to", None)
        message = {"message_id": self.next_message, "date": int(at),
                   **message, "chat": chat_of(message["chat"])}
        text, entities = as_an_app_sends(message.get("text", ""))
        if entities:
            message.update(text=text, entities=entities)
        if thread:
            message["is_topic_message"] = True
        if original in self.messages:
            message["reply_to_message"] = self.messages[original]
        elif thread:
            message["reply_to_message"] = {"message_id": thread, "date": 1, "from": BOT,
                                           "chat": message["chat"]}
        return message

    def tapped(self, query, at):
        query.setdefault("id", str(9000 + self.next_id))
        self.taps[query["id"]] = at
        number, chat = query.pop("message_id"), query.pop("chat")
        message = self.messages.get(number, {"message_id": number, "date": 0})
        return {**query, "chat_instance": "1", "message": {**message, "chat": chat_of(chat)}}

    def is_withheld(self, message):
        return (self.privacy and message["chat"] < 0 and "reply_to" not in message
                and not re.match(r"/\w+@" + BOT["username"], message["text"]))

    def enqueue(self, kind, value, at):
        if kind == "message" and self.is_withheld(value):
            return
        if self.allowed and kind not in self.allowed + ["raw"]:
            return
        if kind == "raw":
            text = value.replace("%d", str(self.next_id))
        else:
            value = self.tapped(value, at) if kind == "callback_query" else self.typed(value, at)
            text = json.dumps({"update_id": self.next_id, kind: value})
        life = TAP_LIFE if kind == "callback_query" else MESSAGE_LIFE
        self.queue.append((self.next_id, at + life, text))
        self.next_id += 1

    # The methods

    def hold(self, seconds):
        """False if a later poll has come to wait in its place."""
        self.holder = mine = object()
        until = time.monotonic() + seconds
        with open(self.folder / "held", "a") as held:
            print(seconds, file=held)
        while self.holder is mine and not self.queue and time.monotonic() < until:
            self.let_others_in(0.01)
            self.catch_up()
        return self.holder is mine

    def getUpdates(self, body):
        offset, limit = body.get("offset", 0), body.get("limit", 100)
        timeout = body.get("timeout", 0)
        if self.webhook:
            return refusal(409, "Conflict: can't use getUpdates method while webhook is active; "
                                "use deleteWebhook to delete the webhook first")
        self.allowed = body.get("allowed_updates", self.allowed)
        if self.last_poll and self.last_poll[0] == offset:
            since = self.pace() - self.last_poll[1]
            limit = 1 if 0 <= since < 0.5 else limit
            timeout = max(timeout, 3) if 0 <= since < 3 else timeout
        self.last_poll = offset, self.pace()
        self.queue = [update for update in self.queue if update[1] > self.now()]
        if self.rival:
            self.queue = []
        if offset < 0:
            self.queue = self.queue[offset:]
        elif offset <= self.next_id:
            self.queue = [update for update in self.queue if update[0] >= offset]
        # Only a request that is about to wait meets another that is waiting.
        waits = timeout and not self.queue
        holds = waits and self.holds and timeout > 3
        if (waits and self.rival) or (holds and not self.hold(min(timeout, 50))):
            return refusal(409, "Conflict: terminated by other getUpdates request; "
                                "make sure that only one bot instance is running")
        if waits and not holds:
            time.sleep(0.1)
        return 200, '{"ok":true,"result":[%s]}' % ",\n".join(u[2] for u in self.queue[:limit])

    def getMe(self, body):
        return success(BOT)

    def setMyCommands(self, body):
        valid = all(re.fullmatch("[a-z0-9_]{1,32}", command["command"])
                    and 0 < len(command["description"]) <= 256 for command in body["commands"])
        if not valid:
            return refusal(400, "Bad Request: BOT_COMMAND_INVALID")
        self.menus[menu_of(body)] = body["commands"]
        if self.marked_after:
            self.menus[menu_of(body)] = [{**body["commands"][0], "description": self.marked_after}]
            self.marked_after = None
        return success(True)

    def getMyCommands(self, body):
        return success(self.menus.get(menu_of(body), []))

    def answerCallbackQuery(self, body):
        if self.now() - self.taps.pop(body["callback_query_id"], 0) > ANSWER_WINDOW:
            return refusal(400, "Bad Request: query is too old and response timeout expired "
                                "or query ID is invalid")
        if units(body.get("text", "")) > 200:
            return refusal(400, "Bad Request: MESSAGE_TOO_LONG")
        return success(True)

    def wait(self, chat):
        """One message a second in a chat, and twenty a minute in a group."""
        ages = [self.pace() - then for then in self.sent_at[chat]]
        if ages and 0 <= ages[-1] < 1:
            return 1
        return 60 if chat < 0 and len(ages) >= 20 and ages[-20] < 60 else 0

    def fault_in(self, body):
        chat, length = body["chat_id"], units(body["text"])
        if chat == BLOCKED:
            return refusal(403, "Forbidden: bot was blocked by the user")
        if chat in self.upgraded:
            return refusal(400, "Bad Request: group chat was upgraded to a supergroup chat",
                           migrate_to_chat_id=NEW_GROUP)
        if chat == FORUM and body.get("message_thread_id", THREADS[0]) not in THREADS:
            return refusal(400, "Bad Request: message thread not found")
        if not 0 < length <= 4096:
            return refusal(400, "Bad Request: message is too long")
        if any(entity["offset"] + entity["length"] > length for entity in body.get("entities", [])):
            return refusal(400, "Bad Request: entity ends after the end of the text")
        if not all(0 < len(button["callback_data"].encode()) <= 64 for button in buttons_of(body)):
            return refusal(400, "Bad Request: BUTTON_DATA_INVALID")
        if wait := self.wait(chat):
            return refusal(429, f"Too Many Requests: retry after {wait}", retry_after=wait)
        return None

    def show(self, message, body):
        message["text"] = body["text"]
        message.pop("reply_markup", None)
        if buttons_of(body):
            message["reply_markup"] = body["reply_markup"]
        self.messages[message["message_id"]] = message
        self.sent_at[body["chat_id"]].append(self.pace())
        (self.folder / "chat.new").write_text(json.dumps(list(self.messages.values())))
        (self.folder / "chat.new").replace(self.folder / "chat.json")
        return success(message, mentions=links(MENTION, body), commands=links(COMMAND, body))

    def sendMessage(self, body):
        if fault := self.fault_in(body):
            return fault
        self.next_message += 1
        message = {"message_id": self.next_message, "date": int(self.now()), "from": BOT,
                   "chat": chat_of(body["chat_id"])}
        if "message_thread_id" in body:
            message.update(message_thread_id=body["message_thread_id"], is_topic_message=True)
        return self.show(message, body)

    def sendDocument(self, body):
        if units(body["caption"]) > 1024:
            return refusal(400, "Bad Request: message caption is too long")
        return self.sendMessage({**body, "text": body["caption"],
                                 "entities": body.get("caption_entities", [])})

    def editMessageText(self, body):
        message = self.messages.get(body["message_id"])
        if not message or message["chat"]["id"] != body["chat_id"]:
            return refusal(400, "Bad Request: message to edit not found")
        if (message["text"], buttons_of(message)) == (body["text"], buttons_of(body)):
            return refusal(400, "Bad Request: message is not modified: specified new message "
                                "content and reply markup are exactly the same")
        return self.fault_in(body) or self.show(message, body)

    METHODS = ("getUpdates", "getMe", "setMyCommands", "getMyCommands", "answerCallbackQuery",
               "sendMessage", "sendDocument", "editMessageText")

    def serve(self, request):
        token, method = request["path"].removeprefix("/telegram/bot").split("/")
        if token != TOKEN:
            return refusal(401, "Unauthorized")
        if method not in self.METHODS:
            return refusal(404, "Not Found")
        self.catch_up()
        if method == self.busy:
            return refusal(502, "Bad Gateway")
        return getattr(self, method)(request["body"])
