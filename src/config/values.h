/* Reading the config's JSON into its structs, by the tables of settings.h. */
#pragma once

#include "base/json.h"
#include "config/settings.h"

/* Checks each key, type and range. An error names the key by its path, and never quotes a value. */
bool values_read(struct arena *arena, struct json root, struct config *config, struct error *err);
