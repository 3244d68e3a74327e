# Checks that a file in src/ includes only from its own folder and from lower layers, and that only
# host/ has what a port would replace.
BEGIN {
    layers = split("base, config store host, runtime, session, incident, act words, channel, " \
                   "watch reap wake notify chat hook, lever view, cli web", layer, ", ")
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

function refuse_outside_host(pattern, what) {
    if (folder != "host" && $0 ~ pattern)
        refuse(what " belongs in host/")
}

{
    refuse_outside_host("\"([^\"]* )?/(proc|sys)[/\"]", "a path in /proc or /sys")
    refuse_outside_host("<(linux/|sys/(syscall|prctl|inotify|epoll|sysinfo|signalfd))",
                        "a header of Linux's")
    refuse_outside_host("pidfd|memfd|SO_PEERCRED|O_TMPFILE|CLOCK_BOOTTIME|_np\\(",
                        "a call of Linux's")
    refuse_outside_host("(^|[^a-z_])(kill|killpg|sigqueue)\\(", "a signal to a process")
    refuse_outside_host("systemctl|journalctl|loginctl|systemd-run|INVOCATION_ID",
                        "a command of systemd's")
    refuse_outside_host("\"tmux( -|: )|(STRINGS|_program)\\([^\"]*\"tmux\"", "a command of tmux's")
}

END { exit failed }
