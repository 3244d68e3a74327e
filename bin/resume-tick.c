#include "cli/commands.h"

int main(int argc, char **argv)
{
    return command_main(&command_resume_tick, argc, argv);
}
