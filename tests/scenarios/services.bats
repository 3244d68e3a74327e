#!/usr/bin/env bats
# Where a service, or its app, does something that one would not expect of it.

load ../support/agent
load ../support/phone
load ../support/ntfy_phone
load ../support/schedulers

setup() { agent_setup; }

@test "Telegram: what the app takes for markup reaches the session as it was typed" {
    start_phone
    start_agent api hello
    words='😀 mend __init__.py, **kwargs and **more; run `a __b__` || ~~c~~ || d'
    types "/say api $words"
    tick 20s
    wait_until says mend last_wake
    [[ $(last_wake) == *"$words"* ]]
}
