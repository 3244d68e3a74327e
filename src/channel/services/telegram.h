/* What pairing needs of a bot. The topic's token has been read. */
#pragma once

#include "channel/channel.h"

/* Without its @. */
const char *telegram_bot_name(struct arena *arena, const struct topic *topic, struct error *err);
