#include "cli/commands.h"

int main(int argc, char **argv)
{
    return rouse_main(argc, argv);
}
