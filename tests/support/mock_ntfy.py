"""ntfy as its server's source has it, for mock_services.py. tests/live/ has the real one.

A topic whose name starts with "closed" refuses a reader who has no token. A file in FOLDER
changes more, for as long as it is there:

    ntfy.spent       the address has used up its allowance, and only a token has one of its own
    ntfy.buffered    a proxy in front holds back whatever a stream says
"""
import json
import re
import time
from urllib.parse import parse_qs, urlsplit


def lines(events):
    return "".join(json.dumps(event) + "\n" for event in events)


class Ntfy:
    def __init__(self, folder, now, changed):
        self.folder, self.now, self.changed = folder, now, changed
        self.cache = []

    def publish(self, topic, message):
        self.cache.append({"id": f"m{len(self.cache):011}", "time": int(self.now()),
                           "event": "message", "topic": topic, "message": message})
        self.changed.notify_all()
        return 200, self.cache[-1]

    def publish_json(self, request):
        body = request["body"]
        if request["size"] > 8192:
            return 413, {"code": 41303, "error": "JSON body too large"}
        if not re.fullmatch(r"[-\w]{1,64}", body["topic"]) or len(body["message"].encode()) > 4095:
            return 400, {"code": 40014, "error": "invalid request"}
        return self.publish(body["topic"], body["message"])

    def place_after(self, since):
        """An id that it does not know gives all that there is."""
        ids = [event["id"] for event in self.cache]
        return len(ids) if since == "none" else ids.index(since) + 1 if since in ids else 0

    def stream(self, topics, place):
        if (self.folder / "ntfy.buffered").exists():
            yield ""
            time.sleep(60)
        yield lines([{"id": "opened000000", "event": "open"}])
        while True:
            with self.changed:
                self.changed.wait_for(lambda: len(self.cache) > place)
                news, place = self.cache[place:], len(self.cache)
            yield lines(event for event in news if event["topic"] in topics)

    def serve(self, request):
        url = urlsplit(request["path"])
        names, _, form = url.path.removeprefix("/ntfy/").partition("/")
        query, topics = parse_qs(url.query), names.split(",")
        anonymous = "Authorization" not in request["headers"]
        if anonymous and (self.folder / "ntfy.spent").exists():
            return 429, {"code": 42901, "error": "limit reached: too many requests"}
        if not form:
            return self.publish(names, request["body"]) if names else self.publish_json(request)
        if anonymous and any(topic.startswith("closed") for topic in topics):
            return 403, {"code": 40301, "error": "forbidden"}
        place = self.place_after(query["since"][0])
        if "poll" not in query:
            return 200, self.stream(topics, place)
        return 200, lines(event for event in self.cache[place:] if event["topic"] in topics)
