/* /fleet/v1/events: the logs' rows as server-sent events. */
#pragma once

#include "base/error.h"
#include "web/request.h"

/*
 * Sends no row past the `seq` of the snapshot at that path, so that a client which fetches a view
 * on an event finds the event in it. Returns when the time is up or the client has gone.
 */
bool stream_events(const struct request *request, const char *state_dir, const char *snapshot_path,
                   struct error *err);
