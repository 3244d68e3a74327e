#include "web/token.h"

#include "base/file.h"

#include <string.h>

enum { TOKEN_FILE_BYTES_MAX = 4096 };

const char *token_read(struct arena *arena, const char *path, struct error *err)
{
    char *token = file_read(arena, path, TOKEN_FILE_BYTES_MAX, NULL, err);
    if (!token)
        return NULL;
    token += strspn(token, " \t");
    size_t length = strcspn(token, "\r\n");
    while (length > 0 && strchr(" \t", token[length - 1]))
        length--;
    if (length == 0)
        error_set(err, EX_CONFIG, "%s: holds no token", path);
    return length > 0 ? text_slice(arena, token, length) : NULL;
}
