#include "cli/checkup.h"

#include "base/path.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>

enum { FINDING_MAX = 2048 };

__attribute__((format(printf, 3, 0))) static void record(struct checkup *checkup, enum grade grade,
                                                         const char *format, va_list args)
{
    static const char *const labels[GRADE_COUNT] = {"ok", "warning", "problem"};
    char text[FINDING_MAX];
    vsnprintf(text, sizeof text, format, args);
    checkup->findings[grade]++;
    say("%-8s %-9s %s", labels[grade], checkup->subject, text);
}

void found_ok(struct checkup *checkup, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    record(checkup, GRADE_OK, format, args);
    va_end(args);
}

void found(struct checkup *checkup, enum grade grade, const char *mend, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    record(checkup, grade, format, args);
    va_end(args);
    say("%18s fix: %s", "", mend);
}

bool found_exposed(struct checkup *checkup, const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0 || !(info.st_mode & (S_IRWXG | S_IRWXO)))
        return false;
    found(checkup, GRADE_WARNING,
          text_format(checkup->arena, "chmod go= %s", text_shell_word(checkup->arena, path)),
          "%s is open to other users", path_abbreviate(checkup->arena, path));
    return true;
}
