/* The steps of `rouse setup` that edit the config. Each asks first, and then saves at once. */
#pragma once

#include "cli/dialogue.h"

bool setup_folders(struct dialogue dialogue, struct error *err);

/* Chooses the lifeline. */
bool setup_channel(struct dialogue dialogue, struct error *err);
