-- Times are epoch milliseconds, and 0 means absent. Enums are kept by name. Nested records and
-- lists are JSON. Each table's columns are explained at the struct named above it.

-- store/events.h
CREATE TABLE events (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    ts_ms INTEGER NOT NULL,
    ev TEXT NOT NULL,
    log TEXT NOT NULL,
    data TEXT NOT NULL
);
CREATE INDEX events_by_time ON events (ts_ms);
CREATE INDEX events_by_log ON events (log);

-- store/faults.h
CREATE TABLE faults (
    subject TEXT PRIMARY KEY,
    message TEXT NOT NULL,
    since_ms INTEGER NOT NULL
) WITHOUT ROWID;

-- session/machine.h
CREATE TABLE machine (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    swept_ms INTEGER NOT NULL DEFAULT 0,
    swept_real_ms INTEGER NOT NULL DEFAULT 0,
    scanned_real_ms INTEGER NOT NULL DEFAULT 0,
    walked_ms INTEGER NOT NULL DEFAULT 0,
    walked_real_ms INTEGER NOT NULL DEFAULT 0,
    watch_key TEXT,
    pruned_ms INTEGER NOT NULL DEFAULT 0,
    boot_id TEXT,
    slept_ms INTEGER NOT NULL DEFAULT 0,
    unsettled_until_ms INTEGER NOT NULL DEFAULT 0,
    pressure TEXT NOT NULL DEFAULT 'unknown',
    available_kb INTEGER NOT NULL DEFAULT 0,
    total_kb INTEGER NOT NULL DEFAULT 0,
    critical_since_ms INTEGER NOT NULL DEFAULT 0,
    oom_kills INTEGER NOT NULL DEFAULT 0,
    oom_rose_ms INTEGER NOT NULL DEFAULT 0,
    calm_ticks INTEGER NOT NULL DEFAULT 0,
    calm_counted_ms INTEGER NOT NULL DEFAULT 0
);
INSERT INTO machine (id) VALUES (1);

-- The gauge every 5 minutes and at each change of level.
CREATE TABLE memory_samples (
    ts_ms INTEGER PRIMARY KEY,
    pressure TEXT NOT NULL,
    available_kb INTEGER NOT NULL,
    total_kb INTEGER NOT NULL
);

-- session/session.h
CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    runtime TEXT NOT NULL,
    root TEXT NOT NULL,
    path TEXT,
    cwd TEXT,
    personality TEXT,
    job INTEGER NOT NULL,
    state TEXT NOT NULL,
    state_ms INTEGER NOT NULL,
    written_ms INTEGER NOT NULL,
    alive INTEGER NOT NULL,
    alive_ms INTEGER NOT NULL,
    alive_real_ms INTEGER NOT NULL,
    death TEXT NOT NULL,
    died_ms INTEGER NOT NULL,
    evidence INTEGER NOT NULL,
    activity TEXT NOT NULL,
    live TEXT NOT NULL,
    recipe TEXT NOT NULL,
    transcript TEXT NOT NULL
);
CREATE INDEX sessions_by_path ON sessions (path);
CREATE INDEX sessions_by_writing ON sessions (written_ms);
CREATE INDEX sessions_alive ON sessions (id) WHERE alive;
CREATE INDEX sessions_dead ON sessions (state_ms) WHERE death != '';
CREATE INDEX sessions_ended ON sessions (alive_ms) WHERE death = 'ended';

-- session/board.h
CREATE TABLE notices (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    personality TEXT NOT NULL,
    runtime TEXT NOT NULL,
    kind TEXT NOT NULL,
    error_type TEXT NOT NULL,
    model TEXT,
    resets_ms INTEGER NOT NULL,
    remedy TEXT NOT NULL,
    summary TEXT NOT NULL,
    content TEXT NOT NULL,
    session_id TEXT NOT NULL,
    root TEXT NOT NULL,
    created_ms INTEGER NOT NULL,
    last_ms INTEGER NOT NULL,
    expires_ms INTEGER NOT NULL,
    count INTEGER NOT NULL,
    recovered_ms INTEGER NOT NULL,
    reminder INTEGER NOT NULL
);
CREATE INDEX notices_by_expiry ON notices (expires_ms);

-- session/board.h
CREATE TABLE stops (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    error_type TEXT NOT NULL,
    event_ms INTEGER NOT NULL,
    resets_ms INTEGER NOT NULL,
    notice_id INTEGER NOT NULL,
    seen_ms INTEGER NOT NULL,
    admitted INTEGER NOT NULL,
    over_ms INTEGER NOT NULL,
    UNIQUE (session_id, kind, key)
);
CREATE INDEX stops_by_notice ON stops (notice_id);
CREATE INDEX stops_by_change ON stops (max(event_ms, over_ms));

-- queue/control.h
CREATE TABLE control (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    paused_ms INTEGER NOT NULL DEFAULT 0,
    ticked_ms INTEGER NOT NULL DEFAULT 0,
    breaker_until_ms INTEGER NOT NULL DEFAULT 0,
    breaker_wake_id INTEGER NOT NULL DEFAULT 0
);
INSERT INTO control (id) VALUES (1);

-- queue/entry.h
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL,
    personality TEXT NOT NULL,
    runtime TEXT NOT NULL,
    root TEXT NOT NULL,
    cwd TEXT NOT NULL,
    model TEXT,
    job INTEGER NOT NULL,
    cause TEXT NOT NULL,
    status TEXT NOT NULL,
    why TEXT NOT NULL,
    detail TEXT,
    launch INTEGER NOT NULL,
    evidence INTEGER NOT NULL,
    stopped_ms INTEGER NOT NULL,
    resets_ms INTEGER NOT NULL,
    reply_mark_ms INTEGER NOT NULL,
    attempts INTEGER NOT NULL,
    wake_id INTEGER NOT NULL,
    due_ms INTEGER NOT NULL,
    expires_ms INTEGER NOT NULL,
    held_by TEXT NOT NULL,
    held_ms INTEGER NOT NULL,
    hold_reported INTEGER NOT NULL,
    audited INTEGER NOT NULL,
    forced INTEGER NOT NULL,
    stop_requested INTEGER NOT NULL,
    created_ms INTEGER NOT NULL,
    finished_ms INTEGER NOT NULL
);
CREATE UNIQUE INDEX entries_one_open ON entries (session_id) WHERE finished_ms = 0;
CREATE INDEX entries_by_session ON entries (session_id);
CREATE INDEX entries_by_finish ON entries (finished_ms);

-- queue/ledger.h
CREATE TABLE wakes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    entry_id INTEGER NOT NULL,
    session_id TEXT NOT NULL,
    root TEXT NOT NULL,
    method TEXT NOT NULL,
    revival INTEGER NOT NULL,
    token TEXT NOT NULL UNIQUE,
    outcome TEXT NOT NULL,
    started_ms INTEGER NOT NULL,
    delivered_ms INTEGER NOT NULL,
    silence_reported INTEGER NOT NULL,
    goal_mark_ms INTEGER NOT NULL,
    process TEXT NOT NULL,
    pane TEXT NOT NULL,
    window_kept INTEGER NOT NULL
);
CREATE INDEX wakes_with_window ON wakes (id) WHERE window_kept;
CREATE INDEX wakes_by_session ON wakes (session_id, started_ms);
CREATE INDEX wakes_by_time ON wakes (started_ms);

-- queue/walls.h. `model` is '' for a wall across the whole account.
CREATE TABLE walls (
    root TEXT NOT NULL,
    model TEXT NOT NULL,
    event_ms INTEGER NOT NULL,
    until_ms INTEGER NOT NULL,
    PRIMARY KEY (root, model)
) WITHOUT ROWID;

-- reap/kill.h
CREATE TABLE kills (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL,
    reason TEXT NOT NULL,
    evidence INTEGER NOT NULL,
    memory_kb INTEGER NOT NULL,
    boot_id TEXT,
    client TEXT NOT NULL,
    processes TEXT NOT NULL,
    started_ms INTEGER NOT NULL,
    settled INTEGER NOT NULL
);
CREATE INDEX kills_by_time ON kills (started_ms);
CREATE INDEX kills_open ON kills (session_id) WHERE NOT settled;

-- reap/marks.h
CREATE TABLE marks (
    session_id TEXT PRIMARY KEY,
    marked_ms INTEGER NOT NULL,
    guard TEXT NOT NULL,
    memory_kb INTEGER NOT NULL,
    audited INTEGER NOT NULL
) WITHOUT ROWID;
