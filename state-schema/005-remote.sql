-- What rouse could not do for a session: see src/session/reach.h.
ALTER TABLE sessions ADD reach TEXT NOT NULL DEFAULT '{}';

-- `rouse mute`, and what was told without its sound: see src/notify/hush.h.
ALTER TABLE control ADD muted_until_ms INTEGER NOT NULL DEFAULT 0;
ALTER TABLE finishes ADD hushed_ms INTEGER NOT NULL DEFAULT 0;
ALTER TABLE threads ADD hushed_ms INTEGER NOT NULL DEFAULT 0;

-- When the machine was not awake: see src/base/naps.h.
CREATE TABLE naps (
    from_ms INTEGER PRIMARY KEY,
    until_ms INTEGER NOT NULL
);
ALTER TABLE machine ADD booted_ms INTEGER NOT NULL DEFAULT 0;

ALTER TABLE incidents ADD uncounted INTEGER NOT NULL DEFAULT 0;
ALTER TABLE incidents ADD looping_ms INTEGER NOT NULL DEFAULT 0;

-- Polls that fail, or come too seldom: see src/chat/listener.h.
ALTER TABLE listeners ADD failing_ms INTEGER NOT NULL DEFAULT 0;
ALTER TABLE listeners ADD lapsed_ms INTEGER NOT NULL DEFAULT 0;

-- `rouse new`: see src/session/newcomer.h.
ALTER TABLE instructions ADD newcomer TEXT NOT NULL DEFAULT '{}';

-- See src/watch/sessionless.h.
ALTER TABLE machine ADD dialog_due_ms INTEGER NOT NULL DEFAULT 0;

-- Messages in parts, and replies with buttons: see src/channel/offer.h and chat_order.h.
ALTER TABLE offers ADD place TEXT;
ALTER TABLE offers ADD has_only_shortcuts INTEGER NOT NULL DEFAULT 0;
ALTER TABLE offers ADD in_parts INTEGER NOT NULL DEFAULT 0;
ALTER TABLE offers ADD earlier_posts TEXT NOT NULL DEFAULT '[]';
ALTER TABLE offers ADD unquoted_note TEXT;
UPDATE offers SET unquoted_note = note WHERE NOT quoted;
ALTER TABLE buttons ADD target TEXT;
ALTER TABLE chat_orders ADD reply TEXT NOT NULL DEFAULT '{}';

-- See src/chat/listener.h.
ALTER TABLE listeners ADD menu TEXT;

-- How much of each plan is used: see src/session/usage.h and plan.h.
CREATE TABLE usage_windows (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    root TEXT NOT NULL,
    name TEXT NOT NULL,
    model TEXT,
    permille INTEGER NOT NULL,
    resets_ms INTEGER NOT NULL,
    stated_ms INTEGER NOT NULL,
    earlier_permille INTEGER NOT NULL,
    earlier_ms INTEGER NOT NULL,
    warned_ms INTEGER NOT NULL,
    reserved_ms INTEGER NOT NULL,
    UNIQUE (root, name)
);
CREATE TABLE usage_points (
    window_id INTEGER NOT NULL,
    at_ms INTEGER NOT NULL,
    permille INTEGER NOT NULL,
    PRIMARY KEY (window_id, at_ms)
) WITHOUT ROWID;
CREATE TABLE plans (
    root TEXT PRIMARY KEY,
    file_ms INTEGER NOT NULL,
    logged_in INTEGER NOT NULL,
    stated_ms INTEGER NOT NULL,
    asked_ms INTEGER NOT NULL,
    unanswered INTEGER NOT NULL,
    blind_ms INTEGER NOT NULL
) WITHOUT ROWID;

-- See src/watch/subagents.h.
CREATE TABLE subagents (
    path TEXT PRIMARY KEY,
    session_id TEXT NOT NULL,
    transcript TEXT NOT NULL
);
CREATE INDEX subagents_by_session ON subagents (session_id);

-- So that each transcript's tokens are counted from its start.
UPDATE sessions SET transcript = json_remove(transcript, '$.memo.recalled');

-- Work that was left open: see src/session/finish.h and src/runtime/todos.h.
ALTER TABLE finishes ADD undone TEXT NOT NULL DEFAULT '{}';
ALTER TABLE finishes ADD unfinished INTEGER NOT NULL DEFAULT 0;
ALTER TABLE offers ADD finished_ms INTEGER NOT NULL DEFAULT 0;
UPDATE sessions SET transcript = json_set(json_remove(transcript, '$.open_todos'), '$.todos',
    json_object('open', json_extract(transcript, '$.open_todos')))
    WHERE json_extract(transcript, '$.open_todos');
ALTER TABLE offers ADD advised TEXT NOT NULL DEFAULT 'help';
