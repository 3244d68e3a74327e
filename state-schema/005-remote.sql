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
