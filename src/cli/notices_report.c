#include "cli/commands.h"
#include "view/reports.h"

static bool run(struct context *ctx, const struct arguments *args, struct error *err)
{
    (void)args;
    return reports_write(ctx, err);
}

const struct command command_notices_report = {
    .name = "notices-report",
    .summary = "write the JSON reports and the metrics",
    .help = "Brings the files in the state folder's reports/ up to date. Each is replaced whole,\n"
            "and only if it has changed. The dashboard and the HTTP API serve these files.\n"
            "\n"
            "Examples:\n"
            "  rouse notices-report -v    name the reports that changed\n",
    .needs = WRITES_STATE,
    .scheduled = true,
    .run = run,
};
