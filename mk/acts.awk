# Checks that only act/ does anything to a session. Its keys reach a pane through the speaking
# functions of a runtime, which the files named below implement, and which
# opencode's table passes on to those of the session's version.
FNR == 1 {
    split(FILENAME, parts, "/")
    folder = parts[2]
    speaks = folder == "runtime" && FILENAME ~ /\/(speak|answer|typing|menu|keys)\.[ch]$/
}

function refuse_unless(allowed, pattern, what) {
    if (folder == "act" || allowed || $0 !~ pattern)
        return
    printf "%s:%d: only act/ may %s\n", FILENAME, FNR, what
    failed = 1
}

{
    speaking = "(nudge|submit_line|answer|steer|make_way)"
    refuse_unless(FILENAME ~ /runtime\.h$/ || FILENAME ~ /opencode\/opencode\.c$/,
                  "(->|\\.)" speaking "\\(|runtime(_of\\(.*\\))?->(screen\\.|goals->)?" speaking "([^_a-z]|$)",
                  "use a runtime's speaking functions")
    refuse_unless(folder == "runtime", "#include \"runtime/[a-z]+/", "reach past the runtime table")
    refuse_unless(folder == "host" || speaks,
                  "pane_(press|paste|leave_mode)|typing_(submit|finish|look|await_composer)",
                  "press a key")
    refuse_unless(speaks || FILENAME ~ /runtime\/hook\.[ch]$/, "hook_ring", "ring a hook")
    refuse_unless(folder == "host",
                  "tmux_(open_window|start_server)|pane_(close|keep_on_exit)|window_(open|close)\\(",
                  "open or close a window")
    refuse_unless(folder == "host", "processes_end|kill_(end_processes|interrupt_turn)",
                  "end a process")
    refuse_unless(0, "#include \"act/(deed|window)\\.h\"", "go round the gate")
}

END { exit failed }
