#!/usr/bin/env bats
# A restart has the session's own variables and its program, or its owner hears what is missing.

load ../support/agent
load ../support/spy

setup() {
    agent_setup
    arm
}

launched() { agent_log api "map(select(.ev == \"start\")) | last.env[] | select(test(\"^($1)=\"))"; }

cannot() { view status '[.sessions[].cannot[]? | "\(.act): \(.why)"] | join("; ")'; }

reported() { jq -c '[.sessions[].cannot[]?.why]' "$STATE/reports/snapshot.json"; }

reboots() {
    tick
    reboot
    tick 20s
    calm
}

@test "what the profile exports comes back after a reboot, unstored and without a word" {
    cat >"$HOME/.profile" <<'SH'
export DATABASE_URL=postgres://made-up/shop DEBUG=1 PYTHONPATH=/made-up:$PYTHONPATH
export SHELL_ID=$$ SSH_AUTH_SOCK=/agent KUBECONFIG=/not-its-own
SH
    AGENT_ENV=(DATABASE_URL=postgres://made-up/shop DEBUG=1 PYTHONPATH=/made-up:/made-up SHELL_ID=1
        SSH_AUTH_SOCK=/gone SSH_TTY=/dev/pts/9 DISPLAY=:0 KITTY_PID=7 XDG_SESSION_ID=2 DIRENV_DIFF=made-up)
    start_agent api 'work @@tool'
    tick
    is '' cannot
    reboots
    resumes api
    is $'DATABASE_URL=postgres://made-up/shop\nDEBUG=1\nSSH_AUTH_SOCK=/agent' \
        launched 'DATABASE_URL|DEBUG|SSH_AUTH_SOCK|KUBECONFIG'
    tick 31m
    is 0 told without
    refute grep -rE 'made-up|DEBUG=' "$STATE"
}

@test "a restart gets no variable that it lacked, nor another value than it had, and that is told" {
    echo 'export DATABASE_URL=production QUEUE=same' >"$HOME/.profile"
    AGENT_ENV=(DATABASE_URL=staging BY_HAND=typed QUEUE=same REGION=north FROM_FILE=old)
    start_agent api 'work @@tool'
    for name in DATABASE_URL QUEUE KUBECONFIG SSH_AUTH_SOCK; do tmux set-environment -g "$name" other; done
    tmux set-environment -g REGION north
    printf '%s=file\n' FROM_FILE ADMIN_URL | install -m 600 /dev/stdin "$HOME/top.env"
    configure '.envFile = "~/top.env"'
    tick
    says 'without DATABASE_URL, BY_HAND\b' reported
    says '^restart: .*without DATABASE_URL, BY_HAND\b' cannot
    says 'without DATABASE_URL, BY_HAND\b' eval 'rouse scan --json; rouse doctor || true'
    oom "$PID"
    calm
    resumes api
    is $'FROM_FILE=file\nREGION=north\nQUEUE=same' \
        launched 'DATABASE_URL|BY_HAND|QUEUE|REGION|FROM_FILE|KUBECONFIG|SSH_AUTH_SOCK|ADMIN_URL'
    tick 31m
    is 1 told 'runs without DATABASE_URL, BY_HAND, which'
    refute grep -rE 'staging|typed|north' "$STATE"
}

@test "the shell is asked once, and again when the profile changes, which ends the warning" {
    echo 'echo x >>~/asked' >"$HOME/.profile"
    AGENT_ENV=(DATABASE_URL=staging)
    start_agent api hello
    : >"$HOME/asked"
    tick 0s 20s 6m
    is x cat "$HOME/asked"
    says DATABASE_URL reported
    echo 'export DATABASE_URL=staging' >"$HOME/.profile"
    tick 61s
    is '[]' reported
}

@test "rouse restore names what only the old tmux server had" {
    AGENT_ENV=(REGION=north)
    start_agent api hello
    tmux set-environment -g REGION north
    tick 0s 1h
    reboot
    tick 20s
    says 'with no prompt, and perhaps without REGION$' rouse restore
}

# As npm installs it under a version manager: a script, beside the program that runs it.
install_under() {
    mkdir -p "$1/bin"
    mv "$AGENT" "$1/client"
    printf '#!/usr/bin/env made-up-node\nexec -a claude %s "$@"\n' "$1/client" |
        install /dev/stdin "$1/bin/claude"
    ln -s /bin/bash "$1/bin/made-up-node"
}

@test "a client that was started through a link which a reboot removes is found where that led" {
    mkdir -p "$HOME/node/22/bin"
    mv "$AGENT" "$HOME/node/22/bin"
    ln -s "$HOME/node/22" "$SCRATCH/run/shell"
    AGENT=$SCRATCH/run/shell/bin/claude
    start_agent api 'work @@tool'
    tick
    rm "$SCRATCH/run/shell"
    reboots
    resumes api
    is "PATH=$HOME/node/22/bin:/usr/bin:/bin" launched PATH
    is "PATH=$HOME/node/22/bin:/usr/bin:/bin" tmux show-environment -g PATH
}

@test "one whose version has been removed is found, with its interpreter, by the profile's PATH" {
    mkdir -p "$HOME/node/20/bin"
    mv "$AGENT" "$HOME/node/20/bin"
    AGENT=$HOME/node/20/bin/claude
    start_agent api 'work @@tool'
    tick
    install_under "$HOME/node/22"
    says 'claude is not to be found' cannot
    echo 'PATH=$HOME/node/22/bin:$PATH' >"$HOME/.profile"
    mv "$HOME/node/22/bin/made-up-node" "$HOME/node"
    says 'made-up-node is not to be found' cannot
    mv "$HOME/node/made-up-node" "$HOME/node/22/bin"
    reboots
    resumes api
}

@test "tmux is asked once for the variables of each of its sessions, however many agents are in it" {
    AGENT_ENV=(REGION=north)
    start_agent api hello
    start_agent api hello
    tmux set-environment -t work REGION north
    tmux rename-session -t work north
    start_agent web hello
    before_tmux show-environment 0 :
    tick
    is 2 grep -c '' "$SCRATCH/calls"
    is web view status '.sessions[] | select(.cannot[]?.why | test("without REGION\\b")).personality'
}
