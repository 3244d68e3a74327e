-- state.db as it is today. This file is for reading: rouse makes and upgrades the database with the
-- numbered files beside it, and tests/scenarios/state.bats checks that the two agree.
--
-- Times are milliseconds since 1970, and 0 means never. A truth value is 0 or 1, and an enum is its
-- name. Records and lists are JSON. The header under src/ that a comment names explains each column.

-- ==== Sessions

-- Every conversation that a sweep has met, alive or not. session/session.h
CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    runtime TEXT NOT NULL,
    root TEXT NOT NULL, -- its client's folder
    path TEXT,
    cwd TEXT,
    personality TEXT, -- its peer's name; NULL if it is not watched
    job INTEGER NOT NULL,
    state TEXT NOT NULL,
    state_ms INTEGER NOT NULL,
    written_ms INTEGER NOT NULL,
    alive INTEGER NOT NULL,
    death TEXT NOT NULL,
    died_ms INTEGER NOT NULL,
    loss TEXT NOT NULL DEFAULT '{}', -- what was known of the machine when it died
    out_of_sight INTEGER NOT NULL DEFAULT 0,
    stop_mark_ms INTEGER NOT NULL DEFAULT 0,
    evidence INTEGER NOT NULL,
    activity TEXT NOT NULL,
    live TEXT NOT NULL, -- its process, as last seen
    recipe TEXT NOT NULL, -- how to start it again: runtime/recipe.h
    transcript TEXT NOT NULL, -- what has been read of it, and how far: runtime/transcript.h
    title TEXT,
    title_given INTEGER NOT NULL DEFAULT 0,
    judged_ms INTEGER NOT NULL DEFAULT 0,
    link TEXT NOT NULL DEFAULT '{}',
    checkout TEXT NOT NULL DEFAULT '{}',
    asking TEXT NOT NULL DEFAULT '{}', -- its open prompt
    cgroup TEXT,
    site TEXT NOT NULL DEFAULT '{}', -- its tmux session and window
    unattended_prompt TEXT,
    reach TEXT NOT NULL DEFAULT '{}' -- what rouse could not do for it
);
CREATE INDEX sessions_by_loss ON sessions (json_extract(site, '$.lost_ms'));
CREATE INDEX sessions_by_path ON sessions (path);
CREATE INDEX sessions_by_writing ON sessions (written_ms);
CREATE INDEX sessions_alive ON sessions (id) WHERE alive;
CREATE INDEX sessions_dead ON sessions (state_ms) WHERE death != '';

-- The transcripts of a session's subagents, read for their tokens and repeats. watch/subagents.h
CREATE TABLE subagents (
    path TEXT PRIMARY KEY,
    session_id TEXT NOT NULL,
    transcript TEXT NOT NULL
);
CREATE INDEX subagents_by_session ON subagents (session_id);

-- Each session's latest end of work that is worth telling. session/finish.h
CREATE TABLE finishes (
    session_id TEXT PRIMARY KEY,
    work TEXT NOT NULL,
    resumed INTEGER NOT NULL,
    asks INTEGER NOT NULL,
    noted_ms INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    untold INTEGER NOT NULL,
    told_ms INTEGER NOT NULL,
    times INTEGER NOT NULL,
    hushed_ms INTEGER NOT NULL DEFAULT 0,
    undone TEXT NOT NULL DEFAULT '{}', -- what its own list left open
    unfinished INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX finishes_untold ON finishes (noted_ms) WHERE untold;

-- What the reaper last made of each live session. reap/marks.h
CREATE TABLE marks (
    session_id TEXT PRIMARY KEY,
    marked_ms INTEGER NOT NULL, -- when it was first proven idle
    guard TEXT NOT NULL,
    memory_kb INTEGER NOT NULL,
    audited INTEGER NOT NULL
) WITHOUT ROWID;

-- ==== Stops

-- One stretch in which a session does not work. incident/incident.h
CREATE TABLE incidents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL,
    personality TEXT NOT NULL,
    stopped_ms INTEGER NOT NULL,
    times INTEGER NOT NULL DEFAULT 1,
    worked_ms INTEGER NOT NULL DEFAULT 0,
    step INTEGER NOT NULL DEFAULT 1, -- counts the things in it that are worth telling
    step_kind TEXT NOT NULL,
    step_ms INTEGER NOT NULL,
    reply_mark_ms INTEGER NOT NULL DEFAULT 0,
    prompt_mark_ms INTEGER NOT NULL DEFAULT 0,
    error TEXT NOT NULL DEFAULT '{}',
    goal TEXT NOT NULL DEFAULT '{}',
    wait TEXT NOT NULL DEFAULT '{}',
    asking TEXT NOT NULL DEFAULT '{}',
    asking_lost INTEGER NOT NULL DEFAULT 0,
    death TEXT NOT NULL DEFAULT '',
    died_ms INTEGER NOT NULL DEFAULT 0,
    evidence INTEGER NOT NULL DEFAULT 0,
    gone INTEGER NOT NULL DEFAULT 0,
    back_ms INTEGER NOT NULL DEFAULT 0,
    unwatched_ms INTEGER NOT NULL DEFAULT 0,
    past_entry_id INTEGER NOT NULL DEFAULT 0,
    ending TEXT NOT NULL DEFAULT '',
    ended_ms INTEGER NOT NULL DEFAULT 0, -- 0 while it is open
    may_have_news INTEGER NOT NULL DEFAULT 0,
    told TEXT NOT NULL DEFAULT '{}', -- how much of it the owner has been given
    failed TEXT NOT NULL DEFAULT '{}',
    uncounted INTEGER NOT NULL DEFAULT 0,
    looping_ms INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX incidents_one_open ON incidents (session_id) WHERE ended_ms = 0;
CREATE INDEX incidents_by_session ON incidents (session_id);
CREATE INDEX incidents_by_end ON incidents (ended_ms);
CREATE INDEX incidents_with_news ON incidents (id) WHERE may_have_news;

-- The cards of `rouse notices`. incident/notices.h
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
    reminder INTEGER NOT NULL,
    incident_id INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX notices_by_expiry ON notices (expires_ms);

-- The queue: rouse's promises to wake a session. incident/entry.h
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL,
    personality TEXT NOT NULL,
    runtime TEXT NOT NULL,
    root TEXT NOT NULL,
    cwd TEXT NOT NULL,
    model TEXT,
    job INTEGER NOT NULL,
    cause TEXT NOT NULL, -- enum queued_for
    status TEXT NOT NULL,
    why TEXT NOT NULL, -- enum drop_reason
    failure TEXT,
    launch INTEGER NOT NULL,
    evidence INTEGER NOT NULL,
    stopped_ms INTEGER NOT NULL,
    resets_ms INTEGER NOT NULL,
    reply_mark_ms INTEGER NOT NULL,
    attempts INTEGER NOT NULL,
    wake_id INTEGER NOT NULL, -- its latest attempt
    due_ms INTEGER NOT NULL,
    expires_ms INTEGER NOT NULL,
    held_by TEXT NOT NULL, -- the guard that it waits behind
    held_ms INTEGER NOT NULL,
    hold_reported INTEGER NOT NULL,
    audited INTEGER NOT NULL,
    forced INTEGER NOT NULL,
    stop_requested INTEGER NOT NULL,
    created_ms INTEGER NOT NULL,
    finished_ms INTEGER NOT NULL,
    incident_id INTEGER NOT NULL DEFAULT 0,
    unstick TEXT NOT NULL DEFAULT '{}'
);
CREATE UNIQUE INDEX entries_one_open ON entries (session_id) WHERE finished_ms = 0;
CREATE INDEX entries_by_session ON entries (session_id);
CREATE INDEX entries_by_finish ON entries (finished_ms);

-- The owner's answers, says and new sessions. incident/instruction.h
CREATE TABLE instructions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    session_id TEXT NOT NULL,
    asker TEXT NOT NULL,
    prompt_id TEXT,
    asking TEXT NOT NULL,
    answer TEXT NOT NULL,
    text TEXT,
    token TEXT,
    fate TEXT NOT NULL,
    failure TEXT NOT NULL,
    withdrawn INTEGER NOT NULL,
    told INTEGER NOT NULL,
    created_ms INTEGER NOT NULL,
    finished_ms INTEGER NOT NULL,
    newcomer TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX instructions_by_end ON instructions (finished_ms);
CREATE UNIQUE INDEX instructions_one_answer ON instructions (session_id, prompt_id)
    WHERE fate NOT IN ('gone', 'not-applied', 'cancelled');

-- Each try at an act, committed before it is made. incident/attempt.h
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    act TEXT NOT NULL,
    ordered INTEGER NOT NULL DEFAULT 0, -- by the owner
    session_id TEXT NOT NULL,
    root TEXT NOT NULL,
    incident_id INTEGER NOT NULL DEFAULT 0,
    entry_id INTEGER NOT NULL DEFAULT 0,
    instruction_id INTEGER NOT NULL DEFAULT 0,
    token TEXT, -- the mark at the end of its line
    line TEXT,
    verb TEXT NOT NULL DEFAULT 'resume',
    baseline TEXT NOT NULL DEFAULT '{}', -- how the session stood before
    start TEXT NOT NULL DEFAULT '{}',
    kill TEXT NOT NULL DEFAULT '{}',
    started_ms INTEGER NOT NULL,
    sent INTEGER NOT NULL,
    delivered_ms INTEGER NOT NULL DEFAULT 0,
    silence_reported INTEGER NOT NULL DEFAULT 0,
    window_kept INTEGER NOT NULL DEFAULT 0,
    outcome TEXT NOT NULL,
    ended_ms INTEGER NOT NULL DEFAULT 0,
    failure TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX attempts_by_session ON attempts (session_id, started_ms);
CREATE INDEX attempts_by_time ON attempts (started_ms);
CREATE INDEX attempts_by_token ON attempts (token);
CREATE INDEX attempts_pending ON attempts (session_id) WHERE outcome = 'pending';
CREATE INDEX attempts_with_window ON attempts (id) WHERE window_kept;

-- One row: the pause, the mute and the breaker. incident/control.h
CREATE TABLE control (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    paused_ms INTEGER NOT NULL DEFAULT 0,
    ticked_ms INTEGER NOT NULL DEFAULT 0,
    breaker_until_ms INTEGER NOT NULL DEFAULT 0,
    breaker_wake_id INTEGER NOT NULL DEFAULT 0,
    replaced_ms INTEGER NOT NULL DEFAULT 0,
    muted_until_ms INTEGER NOT NULL DEFAULT 0
);

-- ==== Accounts

-- Limits that stand. `model` is '' for one on the whole account.
CREATE TABLE account_limits (
    root TEXT NOT NULL,
    model TEXT NOT NULL,
    event_ms INTEGER NOT NULL,
    until_ms INTEGER NOT NULL,
    PRIMARY KEY (root, model)
) WITHOUT ROWID;

-- The latest figure for each window of a plan. session/usage.h
CREATE TABLE usage_windows (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    root TEXT NOT NULL,
    name TEXT NOT NULL,
    model TEXT,
    permille INTEGER NOT NULL, -- tenths of a percent used
    resets_ms INTEGER NOT NULL,
    stated_ms INTEGER NOT NULL,
    earlier_permille INTEGER NOT NULL,
    earlier_ms INTEGER NOT NULL,
    warned_ms INTEGER NOT NULL,
    reserved_ms INTEGER NOT NULL,
    UNIQUE (root, name)
);

-- A window's course so far.
CREATE TABLE usage_points (
    window_id INTEGER NOT NULL,
    at_ms INTEGER NOT NULL,
    permille INTEGER NOT NULL,
    PRIMARY KEY (window_id, at_ms)
) WITHOUT ROWID;

-- For each root, how asking for its figures has gone. session/plan.h
CREATE TABLE plans (
    root TEXT PRIMARY KEY,
    file_ms INTEGER NOT NULL,
    logged_in INTEGER NOT NULL,
    stated_ms INTEGER NOT NULL,
    asked_ms INTEGER NOT NULL,
    unanswered INTEGER NOT NULL,
    blind_ms INTEGER NOT NULL
) WITHOUT ROWID;

-- ==== Messages

-- The outbox. channel/outbox.h
CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    topic TEXT NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL, -- without the conversation's words; once sent, what went
    loud INTEGER NOT NULL,
    covers TEXT NOT NULL, -- the seq of each event that it tells of
    status TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    created_ms INTEGER NOT NULL,
    sent_ms INTEGER NOT NULL,
    incidents TEXT NOT NULL DEFAULT '[]',
    quoting TEXT, -- with them, until it is sent
    placing TEXT
);
CREATE INDEX messages_by_sending ON messages (sent_ms);

-- For each topic, when sending is next tried. channel/retry.h
CREATE TABLE retries (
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
    new_chat_id TEXT,
    absent_ms INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

-- When each cause, such as an outage, was last told in a topic. notify/news.h
CREATE TABLE threads (
    id INTEGER PRIMARY KEY,
    topic TEXT NOT NULL,
    cause TEXT NOT NULL,
    told_ms INTEGER NOT NULL,
    times INTEGER NOT NULL,
    told_aloud INTEGER NOT NULL DEFAULT 0,
    hushed_ms INTEGER NOT NULL DEFAULT 0,
    UNIQUE (topic, cause)
);

-- One row: the last digest and heartbeat. channel/outbox.h
CREATE TABLE notifier (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    attention_ms INTEGER NOT NULL,
    pinged_ms INTEGER NOT NULL,
    digest_ms INTEGER NOT NULL
);

-- What a message lets its reader do. channel/offer.h
CREATE TABLE offers (
    id INTEGER PRIMARY KEY, -- its message's; below 0 for a reply or a test
    made_ms INTEGER NOT NULL,
    session_id TEXT,
    names_others INTEGER NOT NULL,
    incident_id INTEGER NOT NULL,
    step INTEGER NOT NULL,
    prompt TEXT,
    asking TEXT,
    whole INTEGER NOT NULL,
    topic TEXT,
    quoted INTEGER NOT NULL,
    sends INTEGER NOT NULL,
    sent_ms INTEGER NOT NULL,
    chat INTEGER NOT NULL,
    post_id INTEGER NOT NULL,
    state TEXT NOT NULL,
    closed_ms INTEGER NOT NULL,
    note TEXT,
    amend_due_ms INTEGER NOT NULL,
    place TEXT,
    has_only_shortcuts INTEGER NOT NULL DEFAULT 0,
    in_parts INTEGER NOT NULL DEFAULT 0,
    earlier_posts TEXT NOT NULL DEFAULT '[]',
    unquoted_note TEXT,
    finished_ms INTEGER NOT NULL DEFAULT 0,
    advised TEXT NOT NULL DEFAULT 'help'
);
CREATE INDEX offers_by_incident ON offers (incident_id);
CREATE INDEX offers_unclosed ON offers (id) WHERE state != 'closed';
CREATE INDEX offers_to_amend ON offers (id) WHERE amend_due_ms;

-- An offer's buttons. channel/offer.h
CREATE TABLE buttons (
    id INTEGER PRIMARY KEY,
    offer_id INTEGER NOT NULL,
    token TEXT NOT NULL UNIQUE, -- random, and all that a tap sends back
    verb TEXT NOT NULL,
    label TEXT NOT NULL,
    words TEXT,
    target TEXT
);
CREATE INDEX buttons_by_offer ON buttons (offer_id);

-- What has been ordered from a chat, and its result. channel/chat_order.h
CREATE TABLE chat_orders (
    id INTEGER PRIMARY KEY,
    origin TEXT NOT NULL UNIQUE,
    topic TEXT NOT NULL,
    user INTEGER NOT NULL,
    user_name TEXT,
    thread INTEGER NOT NULL,
    post_id INTEGER NOT NULL,
    offer_id INTEGER NOT NULL,
    verb TEXT NOT NULL,
    target TEXT,
    text TEXT,
    given_ms INTEGER NOT NULL,
    state TEXT NOT NULL,
    result TEXT,
    instruction_mark INTEGER NOT NULL,
    instruction_id INTEGER NOT NULL,
    following INTEGER NOT NULL,
    reply_due_ms INTEGER NOT NULL,
    quoted INTEGER NOT NULL DEFAULT 0,
    reply TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX chat_orders_by_offer ON chat_orders (offer_id);
CREATE INDEX chat_orders_waiting ON chat_orders (id) WHERE result IS NULL;
CREATE INDEX chat_orders_following ON chat_orders (id) WHERE following;
CREATE INDEX chat_orders_to_reply ON chat_orders (id) WHERE reply_due_ms;

-- How far each bot or reply topic has been read. chat/listener.h
CREATE TABLE listeners (
    source TEXT PRIMARY KEY,
    topic TEXT,
    cursor TEXT,
    polled_ms INTEGER NOT NULL,
    steady_ms INTEGER NOT NULL,
    probed_ms INTEGER NOT NULL,
    rival_ms INTEGER NOT NULL,
    due_ms INTEGER NOT NULL,
    trouble TEXT,
    ignored INTEGER NOT NULL,
    ignored_ms INTEGER NOT NULL,
    failing_ms INTEGER NOT NULL DEFAULT 0,
    lapsed_ms INTEGER NOT NULL DEFAULT 0,
    menu TEXT
) WITHOUT ROWID;

-- ==== The machine, and rouse itself

-- One row: what the last sweep found. session/machine.h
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
    calm_counted_ms INTEGER NOT NULL DEFAULT 0,
    tick_gap_ms INTEGER NOT NULL DEFAULT 0,
    tick_spacing_ms INTEGER NOT NULL DEFAULT 0,
    secrets_to_remove INTEGER NOT NULL DEFAULT 0,
    restarts_to_recover INTEGER NOT NULL DEFAULT 0,
    uptime_ms INTEGER NOT NULL DEFAULT 0,
    keyboard_ms INTEGER NOT NULL DEFAULT 0,
    booted_ms INTEGER NOT NULL DEFAULT 0,
    dialog_due_ms INTEGER NOT NULL DEFAULT 0
);

-- Memory every 5 minutes, and at each change of pressure.
CREATE TABLE memory_samples (
    ts_ms INTEGER PRIMARY KEY,
    pressure TEXT NOT NULL,
    available_kb INTEGER NOT NULL,
    total_kb INTEGER NOT NULL
);

-- When the machine was asleep. base/naps.h
CREATE TABLE naps (
    from_ms INTEGER PRIMARY KEY,
    until_ms INTEGER NOT NULL
);

-- Troubles of rouse's own that still stand. store/fault.h
CREATE TABLE faults (
    kind TEXT NOT NULL,
    about TEXT NOT NULL,
    subject TEXT NOT NULL,
    message TEXT NOT NULL,
    folder TEXT,
    since_ms INTEGER NOT NULL,
    PRIMARY KEY (kind, about)
) WITHOUT ROWID;

-- Every change, written with it and then copied to logs/. store/events.h
CREATE TABLE events (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    ts_ms INTEGER NOT NULL,
    ev TEXT NOT NULL,
    log TEXT NOT NULL,
    data TEXT NOT NULL
);
CREATE INDEX events_by_time ON events (ts_ms);
CREATE INDEX events_by_log ON events (log);

PRAGMA user_version = 5;
