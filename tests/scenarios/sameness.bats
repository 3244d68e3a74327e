#!/usr/bin/env bats
# A restart has the flags, settings and confinement that the session had, or it is not made.

load ../support/agent

setup() {
    agent_setup
    arm
}

launched() { agent_log api "map(select(.ev == \"start\")) | last | $1"; }

reboots() {
    tick
    reboot "$@"
    tick 20s
    calm
}

@test "a key in the shell profile is enough after a reboot; it is not stored, nor asked for idly" {
    AGENT_ENV=(SHELL=/bin/bash ANTHROPIC_API_KEY=made-up-secret)
    cat >"$HOME/.bashrc" <<'SH'
case $- in *i*) ;; *) return ;; esac
echo 'Welcome' | tee -a ~/asked
[ -n "$TMUX" ] || exec tmux
export ANTHROPIC_API_KEY=made-up-secret ANTHROPIC_AUTH_TOKEN=another-account
SH
    start_agent api 'work @@tool'
    tick
    : >"$HOME/asked"
    tick 20s 6m
    is '' cat "$HOME/asked"
    refute says 'rouse cannot' rouse status
    reboots
    resumes api
    says '^ANTHROPIC_API_KEY=made-up-secret$' launched '.env[]'
    refute says another-account launched .env
    refute grep -r made-up-secret "$STATE"
    refute says made-up-secret tmux show-environment -g
}

@test "a value comes from the peer's envFile, the top-level one, tmux or the profile, in that order" {
    AGENT_ENV=(SHELL=/bin/sh {A,B,C,D}_TOKEN=old)
    start_agent api 'work @@tool'
    printf 'export %s_TOKEN=profile\n' A B C D >"$HOME/.profile"
    for name in A B C; do tmux set-environment -g "${name}_TOKEN" tmux; done
    printf '%s=top\n' A_TOKEN B_TOKEN ANTHROPIC_API_KEY | install -m 600 /dev/stdin "$HOME/top.env"
    install -m 600 /dev/stdin "$HOME/api.env" <<<A_TOKEN=peer
    configure '.envFile = "~/top.env" | .peers[0].envFile = "~/api.env"'
    oom "$PID"
    calm
    resumes api
    is 'A_TOKEN=peer B_TOKEN=top C_TOKEN=tmux D_TOKEN=profile' \
        launched '.env | map(select(test("_TOKEN=|_KEY="))) | sort | join(" ")'
}

@test "a profile that hangs or leaves the shell is named, beforehand and once" {
    AGENT_ENV=(SHELL=/bin/sh ANTHROPIC_API_KEY=made-up-secret)
    start_agent web hello
    WEB=$PID
    start_agent api 'work @@tool'
    tick
    says 'restart +api, web: after a reboot it needs ANTHROPIC_API_KEY, which your login shell does not export' rouse status
    echo 'exec tmux' >"$HOME/.profile"
    is 1 eval 'rouse status | grep -c "starts another program such as tmux"'
    echo 'sleep 600' >"$HOME/.profile"
    reboots "$PID" "$WEB"
    is 1 starts api
    is 1 told 'ANTHROPIC_API_KEY, but your shell profile did not finish in 5'
}

@test "a profile that runs rouse status is not read without end" {
    AGENT_ENV=(SHELL=/bin/sh ANTHROPIC_API_KEY=made-up-secret)
    start_agent api hello
    tick
    echo "echo x >>~/asked; ROUSE_STATE_DIR=$STATE ROUSE_CONFIG=$CONFIG $ROUSE_BIN/rouse status
        export ANTHROPIC_API_KEY=made-up-secret" >"$HOME/.profile"
    rouse status
    is x cat "$HOME/asked"
}

@test "settings of AWS, telemetry and features come back, and one that cannot is named" {
    AGENT_ENV=(SHELL=/bin/sh AWS_ACCESS_KEY_ID=made-up-id AWS_SECRET_ACCESS_KEY=made-up-secret
        OTEL_METRICS_EXPORTER=otlp OTEL_EXPORTER_OTLP_HEADERS=made-up-header DO_NOT_TRACK=1
        ENABLE_LSP_TOOL=1)
    start_agent api 'work @@tool'
    echo 'export AWS_ACCESS_KEY_ID=made-up-id AWS_SECRET_ACCESS_KEY=made-up-secret' >"$HOME/.profile"
    reboots
    resumes api
    is 5 launched '.env | map(select(test("^(AWS_|OTEL_|DO_NOT_TRACK=1|ENABLE_)"))) | length'
    tick 31m
    says 'runs without OTEL_EXPORTER_OTLP_HEADERS' inbox .
    refute grep -r made-up "$STATE"
}

@test "a flag that rouse does not know is repeated once the config names it" {
    start_agent api 'work @@tool' --some-new-flag
    tick
    says 'unknown flag --some-new-flag' rouse status
    says 'runtimes.claude.flags' rouse status
    configure '.runtimes.claude.flags = ["some-new-flag"]'
    run rouse tick
    [[ $output == *'runtimes.claude.flags must be an array of flags'* ]]
    configure '.runtimes.claude.flags = ["--some-new-flag", "--other VALUE"]'
    oom "$PID"
    calm
    resumes api
    says some-new-flag launched .argv
}

@test "a session that ran in a sandbox is started again only by its peer's command" {
    AGENT_ENV=(setpriv --no-new-privs)
    start_agent api 'work @@tool' --dangerously-skip-permissions
    tick
    says 'ran in a sandbox \(no new privileges\)' rouse status
    reboots
    is 1 told 'sandbox.*command'
    says "claude --resume $SID\$" rouse why api
    run -1 rouse restore
    is 1 starts api

    watch_peer api "{\"command\": {\"claude\": [\"setpriv\", \"--no-new-privs\", \"$AGENT\"]}}"
    rouse restore
    resumes api
    says 'NoNewPrivs:\s+1' cat "/proc/$(agent_pid)/status"
}

@test "a headless job that is not resumed is told with the key that changes it" {
    start_agent api 'work @@tool' --print
    oom "$PID"
    calm
    is 1 told 'headless job.*resumeOnReap'
    is 1 starts api
}

@test "a job that bypassed permissions and ended between ticks is run again only by its peer's command" {
    watch_peer api '{"resumeOnReap": true}'
    start_agent api 'work @@529' --print --dangerously-skip-permissions
    wait_until gone "$PID"
    tick 0s 121s
    calm
    is gave-up:cannot-launch entry .status
    is 1 told 'perhaps in a sandbox'
    is 1 starts api

    watch_peer api "{\"resumeOnReap\": true, \"command\": {\"claude\": [\"$AGENT\"]}}"
    rouse wake api
    calm
    wait_until is 2 starts api
}

@test "one that bypassed permissions where rouse could not see it is not started, even by hand" {
    start_agent web 'work @@tool'
    crash "$PID"
    start_agent api 'work @@tool' --dangerously-skip-permissions
    crash "$PID"
    tick
    rouse wake api
    rouse wake web
    calm
    is gave-up:cannot-launch of api .status
    is 1 told 'perhaps in a sandbox'
    is 1 logged wake-started
    is web logged wake-started last.personality
}

@test "one that bypassed permissions under a release that looked for no sandbox is not started" {
    start_agent api 'work @@tool' --dangerously-skip-permissions
    oom "$PID"
    sqlite3 "$STATE/state.db" "UPDATE sessions SET recipe = json_remove(recipe, '\$.started_ms')"
    calm
    is 1 told 'perhaps in a sandbox'
    is 1 starts api
}
