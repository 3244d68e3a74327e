# Transcripts for the benchmarks, made from those that the real clients wrote.

SAMPLES=$REPO/tests/transcripts

# template FILE ID_KEY: the sample, with @ID@ and @CWD@ in place of its own.
template() {
    local id
    id=$(grep -oE "\"$2\":\"[0-9a-f-]{36}\"" "$SAMPLES/$1" | awk -F'"' 'NR == 1 { print $4 }')
    sed "s/$id/@ID@/g; s|/home/dev/work/app|@CWD@|g" "$SAMPLES/$1"
}

# Reads lines of "TEMPLATE ID CWD PATH", and writes each file.
write_transcripts() {
    awk '!($1 in text) { while ((getline line <$1) > 0) text[$1] = text[$1] line "\n" }
         { copy = text[$1]; gsub(/@ID@/, $2, copy); gsub(/@CWD@/, $3, copy)
           printf "%s", copy >$4; close($4) }'
}

# make_history FILES: seven in ten are Claude Code's, in 50 projects, and the rest are Codex's. All
# end healthy, and were last written 1 to 90 days ago.
make_history() {
    local day
    template claude-normal.jsonl sessionId >"$SCRATCH/claude"
    template codex-0.177-normal.jsonl id >"$SCRATCH/codex"
    mkdir -p "$HOME"/work/project{0..49} "$HOME"/.claude/projects/project{0..49}
    for day in {1..90}; do
        local folder
        folder=$HOME/.codex/sessions/$(date -d "$day days ago" +%Y/%m/%d)
        mkdir -p "$folder"
        seq "$day" 90 "$1" | awk -v home="$HOME" -v from="$SCRATCH" -v folder="$folder" '{
            id = sprintf("%08d-0000-4000-8000-000000000000", $1); project = "project" int(NR + $1) % 50
            if ((NR + $1) % 10 < 7) { kind = "claude"; path = home "/.claude/projects/" project "/" id }
            else { kind = "codex"; path = folder "/rollout-2026-01-01T00-00-00-" id }
            print from "/" kind, id, home "/work/" project, path ".jsonl" }' >"$SCRATCH/plan"
        write_transcripts <"$SCRATCH/plan"
        cut -d' ' -f4 "$SCRATCH/plan" | xargs -r touch -d "$day days ago"
    done
}

# One turn as the client writes it: bookkeeping, a prompt, and ten tool calls with results of 4 kB.
realistic_turn() {
    jq -c --rawfile code "$REPO/src/store/db.c" '
        if .type != "assistant" then . else
            (range(10) as $n
             | (.message |= (.stop_reason = "tool_use"
                    | .content = [{type: "tool_use", id: "t\($n)", name: "Read", input: {file_path: "db.c"}}])),
               {parentUuid, isSidechain, type: "user",
                message: {role: "user", content: [{tool_use_id: "t\($n)", type: "tool_result", content: $code[:2000]}]},
                uuid, timestamp, toolUseResult: {type: "text", file: {content: $code[:2000]}},
                userType, entrypoint, cwd, sessionId, version}),
            . end' "$SAMPLES/claude-normal.jsonl"
}

# repeat FILE TIMES
repeat() { seq "$2" | awk -v file="$1" '{ print file }' | xargs cat; }
