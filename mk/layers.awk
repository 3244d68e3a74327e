# Checks that a file in src/ includes only from its own folder and from lower layers.
BEGIN {
    layers = split("base, config store host, runtime, session, queue, watch reap wake notify, " \
                   "view, cli web", layer, ", ")
    for (level = 1; level <= layers; level++)
        for (count = split(layer[level], names, " "); count > 0; count--)
            rank[names[count]] = level
}

function refuse(why) {
    printf "%s:%d: %s\n", FILENAME, FNR, why
    failed = 1
}

FNR == 1 {
    split(FILENAME, parts, "/")
    folder = parts[2]
    if (!(folder in rank))
        refuse("src/" folder " is in no layer; see mk/layers.awk")
}

/^[ \t]*#[ \t]*include/ && folder in rank {
    split($0, quoted, /["<>]/)
    split(quoted[2], parts, "/")
    if (quoted[2] ~ /\.\.\//)
        refuse("include by the path from src/, without ..")
    else if (parts[1] in rank && parts[1] != folder && rank[parts[1]] >= rank[folder])
        refuse(folder "/ may not include " parts[1] "/")
}

END { exit failed }
