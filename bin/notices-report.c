#include "cli/commands.h"

int main(int argc, char **argv)
{
    return command_main(&command_notices_report, argc, argv);
}
