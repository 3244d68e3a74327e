# Helpers for the HTTP API and the dashboard. They add to rouse.bash, which is loaded first.
#
#   serve                     start `rouse serve` on a free port; sets $LINK $URL $TOKEN $SERVER
#   api PATH [CURL_ARG...]    the body of a request with the token; fails unless it is a success
#
#   open_browser [no-storage] start Chromium, or with ENGINE=firefox that, in $BROWSER_TZ;  visit URL
#   js EXPRESSION             its value in the page;  text_of SELECTOR  what that element shows
#   viewport WIDTH light|dark;  screenshot FILE;  press_key CODE_POINT

serve() {
    local clock=()
    [[ $(<"$SCRATCH/clock") == +0 ]] || clock=(ROUSE_NOW="$(now_ms)")
    : >"$SCRATCH/serve.log"
    background "$SCRATCH/serve.log" ROUSE_STATE_DIR="$STATE" ROUSE_CONFIG="$CONFIG" "${clock[@]}" \
        "$ROUSE_BIN/rouse" serve --port 0
    SERVER=$!
    wait_until grep -q '^http' "$SCRATCH/serve.log"
    read -r LINK <"$SCRATCH/serve.log"
    URL=${LINK%/#*} TOKEN=${LINK##*=}
}

http() { bare curl --silent --show-error --no-buffer --max-time 60 "$@"; }

api() { http --fail -H "Authorization: Bearer $TOKEN" "${@:2}" "$URL$1"; }

webdriver() {
    http --fail-with-body -H 'Content-Type: application/json' --data "$2" "$BROWSER$1" | jq -rc .value
    return "${PIPESTATUS[0]}"
}

start_driver() {
    local log=$SCRATCH/driver.log listening='(successfully on port |Listening on 127.0.0.1:)([0-9]+)'
    : >"$log"
    background "$log" TMPDIR="$SCRATCH/tmp" ${BROWSER_TZ:+"TZ=$BROWSER_TZ"} "$@" --port=0
    wait_until grep -qE "$listening" "$log"
    BROWSER=http://127.0.0.1:$(sed -nE "s/.*$listening.*/\2/p" "$log")/session
}

chromium_wanted() {
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync --lang=en-GB
        --disable-background-networking --disable-component-update --hide-scrollbars
        --user-data-dir="$(mktemp -dp "$SCRATCH")")
    ((EUID != 0)) || flags+=(--no-sandbox)
    printf '%s\n' "${flags[@]}" | jq -Rn --arg binary "$(command -v chromium)" --argjson cookies "$1" \
        '{"goog:chromeOptions": {$binary, args: [inputs], prefs: {"profile.default_content_setting_values.cookies": $cookies}},
          "goog:loggingPrefs": {browser: "ALL"}}'
}

firefox_wanted() {
    jq -n --arg binary "$(realpath "$(command -v firefox-esr)")" --argjson cookies "$1" \
        '{"moz:firefoxOptions": {$binary, args: ["-headless"], prefs: {"network.cookie.cookieBehavior": $cookies}}}'
}

open_browser() {
    local cookies=1 session
    [[ ${1-} != no-storage ]] || cookies=2
    if [[ ${ENGINE:=chromium} == firefox ]]; then
        start_driver "$REPO/build/geckodriver/env/bin/geckodriver" --websocket-port=0
    else
        start_driver "$(command -v chromedriver)"
    fi
    session=$(webdriver '' "{\"capabilities\": {\"alwaysMatch\": $("${ENGINE}_wanted" "$cookies")}}") ||
        fail "$ENGINE did not start: $session" || return
    BROWSER+=/$(jq -r .sessionId <<<"$session")
}

close_browser() { http --fail -X DELETE "$BROWSER" >/dev/null; }

visit() { webdriver /url "$(jq -n --arg url "$1" '{$url}')" >/dev/null; }

js() { webdriver /execute/sync "$(jq -n --arg script "return $1" '{$script, args: []}')"; }

text_of() { js "document.querySelector('$1').innerText"; }

press_key() {
    webdriver /actions "$(jq -n --arg value "\\u$1" '{actions: [{type: "key", id: "keys", actions:
        [{type: ("keyDown", "keyUp"), value: ("\"\($value)\"" | fromjson)}]}]}')" >/dev/null
}

devtools() { webdriver /goog/cdp/execute "{\"cmd\": \"$1\", \"params\": $2}"; }

# Firefox keeps its colours, and makes no window narrower than 500.
viewport() {
    if [[ $ENGINE == firefox ]]; then
        webdriver /window/rect "{\"width\": $1, \"height\": 800}" >/dev/null
        return
    fi
    devtools Emulation.setDeviceMetricsOverride \
        "{\"width\": $1, \"height\": 800, \"deviceScaleFactor\": 1, \"mobile\": false}" >/dev/null
    devtools Emulation.setEmulatedMedia \
        "{\"features\": [{\"name\": \"prefers-color-scheme\", \"value\": \"$2\"}]}" >/dev/null
}

screenshot() {
    devtools Page.captureScreenshot "$(js '{captureBeyondViewport: true, clip: {x: 0, y: 0, scale: 1,
        width: innerWidth, height: document.documentElement.scrollHeight}}')" |
        jq -r .data | base64 -d >"$1"
}
