/* Preloaded into rouse: stat finds a name in any case, as on a file system that ignores it. */
#define _FILE_OFFSET_BITS 64 /* as rouse is built, so that `stat` is the same symbol */

#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* What is really there is in lower case, from the home folder on. */
int stat(const char *path, struct stat *info)
{
    char folded[PATH_MAX];
    snprintf(folded, sizeof folded, "%s", path);
    for (char *c = strstr(folded, "/home/"); c && *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return fstatat(AT_FDCWD, path, info, 0) == 0 ? 0 : fstatat(AT_FDCWD, folded, info, 0);
}
