# The part of tests/crash/night in which the owner allows the first of two prompts from Telegram.

# shellcheck source=tests/support/phone.bash
source "$REPO/tests/support/phone.bash"

TAPPED=

# shellcheck disable=SC2153 # start sets PANE
start_asker() {
    PHONE=$MOCK
    set_clock +1 # as start_phone does
    telegram_topic ask '' "$OWNER"
    configure ".topics.ask += {owners: [$OWNER], quote: true} | .monitoring.remote.dryRun = false"
    start ask 'work @@twice'
    wait_until says 'esc to cancel' screen "$PANE"
}

# Once, as soon as there is a button; and twice over, as people do.
owner_taps() {
    [[ ! $TAPPED ]] && grep -qs 'Allow once' "$PHONE/chat.json" || return 0
    TAPPED=$(chat first.message_id)
    taps "$TAPPED" 'Allow once'
    taps "$TAPPED" 'Allow once'
}

# Once, or reported as not applied; never twice, and never to the second prompt. Only a mishap that
# lasts can keep rouse from a tap for the 150 s after which Telegram drops it.
tap_was_applied_once() {
    local shown orders
    [[ $TAPPED ]] || fail 'the prompt never reached the phone' || return
    shown=$(chat 'map(select(.text | test("touch made")).text | split("\n") | last) | join(" ")')
    orders=$(sql 'SELECT count(*) FROM chat_orders')
    case "$(decided ask)/$(keys ask)" in
    'allowed touch made/1') [[ $shown == *'Allowed once'* ]] ;;
    /) [[ $1 != none ]] && [[ ${shown,,} =~ not\ applied|not\ done|nothing\ was\ done ||
        ($orders == 0 && $1 != kill && $1 != tap) ]] ;;
    *) false ;;
    esac || fail "the tap: decided '$(decided ask)', keys '$(keys ask)', shown '$shown'"
}
