/* Recording what a sweep found of the machine itself. */
#pragma once

#include "watch/visit.h"

/* Saves round->next with its events and sample, and repairs stored times if the clock went back. */
void readings_record(struct round *round, bool disturbed);
