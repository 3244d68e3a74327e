-- Messages to the owner. The conventions are those of 001-core.sql.

-- notify/outbox.h
CREATE TABLE notifier (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    read_seq INTEGER NOT NULL DEFAULT 0,
    attention_ms INTEGER NOT NULL DEFAULT 0,
    pinged_ms INTEGER NOT NULL DEFAULT 0,
    digest_ms INTEGER NOT NULL DEFAULT 0
);
INSERT INTO notifier (id) VALUES (1);

-- notify/news.h
CREATE TABLE news (
    seq INTEGER PRIMARY KEY,
    ts_ms INTEGER NOT NULL,
    topic TEXT NOT NULL,
    kind TEXT NOT NULL,
    urgent INTEGER NOT NULL,
    indexed INTEGER NOT NULL,
    session_id TEXT,
    data TEXT NOT NULL
);

-- notify/told.h
CREATE TABLE told (
    topic TEXT NOT NULL,
    subject TEXT NOT NULL,
    told_ms INTEGER NOT NULL,
    times INTEGER NOT NULL,
    PRIMARY KEY (topic, subject)
) WITHOUT ROWID;

-- notify/outbox.h. `covers` is a JSON array of the events' seq.
CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    topic TEXT NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    loud INTEGER NOT NULL,
    covers TEXT NOT NULL,
    status TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    created_ms INTEGER NOT NULL,
    sent_ms INTEGER NOT NULL
);
CREATE INDEX messages_by_sending ON messages (sent_ms);

-- notify/lane.h
CREATE TABLE lanes (
    topic TEXT PRIMARY KEY,
    state TEXT NOT NULL,
    failures INTEGER NOT NULL,
    failing_ms INTEGER NOT NULL,
    problem TEXT,
    tried_ms INTEGER NOT NULL,
    due_ms INTEGER NOT NULL,
    barred_until_ms INTEGER NOT NULL,
    settings_stamp INTEGER NOT NULL,
    old_chat_id TEXT,
    new_chat_id TEXT
) WITHOUT ROWID;
