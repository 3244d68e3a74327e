#!/usr/bin/env bats
# Every command is explained, in --help and in the man page. tests/unit/settings_test.c does the
# same for the config's keys.

load ../support/agent
load ../support/schedulers

commands() { rouse help --all | awk '/^  [a-z]/ { print $1 }'; }

# completions WORD... prints what bash offers for the last word.
# shellcheck disable=SC2016 # the script is for the inner shell
completions() {
    bare ROUSE_CONFIG="$CONFIG" ROUSE_STATE_DIR="$STATE" bash -c 'source "$1"; COMP_WORDS=("${@:2}"); COMP_CWORD=$(($# - 2))
        _rouse "$2" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"' \
        bash "$REPO/packaging/completion.bash" "$ROUSE_BIN/rouse" "$@"
}

@test "the list of commands is complete" {
    declared=$(grep -o 'command_[a-z_]*' "$REPO/src/cli/commands.h" | cut -d_ -f2- | tr _ - | sort)
    is "$(grep -vx -e launcher -e hook-wait -e complete -e named <<<"$declared")" sort <(commands)
    (($(rouse --help | wc -l) < 16))
}

@test "every command has an example in its help, and an entry in the man page" {
    entries=$(sed -n '/^\.TP/ { n; s/\\-/-/g; p }' "$REPO/man/rouse.1" | cut -d' ' -f2)
    for command in $(commands); do
        help=$(rouse "$command" --help)
        says "^usage: rouse $command" echo "$help"
        says "rouse $command( |$)" sed -n '/^Examples\?:/,/^Options:/p' <<<"$help"
        says "^$command$" echo "$entries"
    done
}

@test "every program tells its version" {
    for source in "$REPO"/bin/*.c; do
        name=$(basename "$source" .c)
        [[ $name == rouse.cgi ]] || is "rouse $(<"$REPO/VERSION")" program "$name" --version
    done
}

@test "the man pages are well formed" {
    is '' mandoc -T lint -W warning "$REPO"/man/*
}

@test "the example config is accepted by rouse and by the schema, and a misspelt one by neither" {
    validate() { /usr/bin/python3 -m jsonschema -i "$CONFIG" "$REPO/state-schema/config.schema.json"; }
    awk '/^```/ { inside = /json/; next } inside' "$REPO/docs/config.md" >"$CONFIG"
    is team jq -r '.peers[0].topic' "$CONFIG"
    rouse sweep --dry-run
    validate
    configure '.monitoring.resumeQueue.dryrun = true'
    run -78 rouse sweep --dry-run
    run -1 validate
    [[ $output == *dryrun* ]]
}

@test "bash completes commands, verbs, options and their values" {
    is 'doctor' completions doc
    is 'install remove show' completions schedule ''
    is 'requeue resume' completions queue re
    is '--no-phone --no-quote --no-pair --no-test --no-schedule --no-arm' completions setup --no
    is 'telegram' completions setup --channel t
    is '' completions watch ''
}

@test "bash and zsh complete the name of a session, and run nothing that it holds" {
    start_agent api hello
    # shellcheck disable=SC2016 # meant to stay as it is
    watch_peer web '{"name": "$(touch ran)"}'
    tick
    is api completions why a
    is "${SID:0:8}" completions say "${SID:0:3}"
    cd "$SCRATCH"
    completions new ''
    [[ ! -e ran ]]

    mkdir zsh
    cp "$REPO/packaging/completion.zsh" zsh/_rouse
    pane=$(open_pane "$SCRATCH" ROUSE_CONFIG="$CONFIG" ROUSE_STATE_DIR="$STATE" PATH="$ROUSE_BIN:/usr/bin:/bin" zsh -f)
    # shellcheck disable=SC2016 # for that shell
    tmux send-keys -t "$pane" 'fpath=($PWD/zsh $fpath); autoload compinit; compinit -uD' Enter 'rouse summ' Tab
    wait_until says 'rouse summary' screen "$pane"
    tmux send-keys -t "$pane" C-u "rouse why ${SID:0:7}" Tab
    wait_until says "rouse why ${SID:0:8}" screen "$pane"
}

@test "every link of the manual leads to a file, and to a heading that it has" {
    cd "$REPO"
    local page link target
    for page in README.md CHANGELOG.md docs/*.md docs/dev/*.md; do
        while read -r link; do
            target=$(dirname "$page")/${link%%#*}
            [[ $link != '#'* ]] || target=$page
            [[ -e $target ]] || fail "$page links to $link"
            [[ $link == *'#'* ]] || continue
            sed -nE "s/.*<a id=\"(.*)\"><.*/\1/p; /^#+ /{s/^#+ //; s/[^[:alnum:] -]//g; s/ /-/g; s/.*/\L&/p}" "$target" |
                grep -qx -- "${link#*#}" || fail "$page links to $link"
        done < <(grep -oP '\]\(\K[^):]+(?=\))' "$page")
    done
}

@test "the commands of the tutorial take an owner through a night" {
    local -a commands
    mapfile -t commands < <(awk '/^```/ { inside = /sh/; next } inside' "$REPO/docs/tutorial.md")
    # shellcheck disable=SC2086 # the words of a command
    next() { ${commands[0]} >"$SCRATCH/said" && commands=("${commands[@]:1}") && says "$1" cat "$SCRATCH/said"; }
    rm "$CONFIG"
    fake_cron
    next '^Done' <<<$'inbox\nyes'
    mkdir -p "$HOME"/{.standin/,}{api,web,docs}
    start_agent web 'work @@529'
    start_agent docs 'work @@401'
    start_agent api 'work @@perm:make_deploy'
    tick 20s
    next 'web .* resuming at'
    next 'make deploy'
    next 'allowed once'
    tick 130s
    resumes web
    next '1 resumed by rouse, 1 still stopped'
    next docs
    tick
    resumes docs
    ((${#commands[@]} == 0))
}
