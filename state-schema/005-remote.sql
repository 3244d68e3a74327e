-- What rouse could not do for a session: see src/session/reach.h.
ALTER TABLE sessions ADD reach TEXT NOT NULL DEFAULT '{}';
