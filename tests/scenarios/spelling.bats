#!/usr/bin/env bats
# A folder that is spelt in another case is its peer's only where it is the same folder.

load ../support/agent

@test "where case is ignored, a session is woken though the config spells its folder otherwise" {
    start_agent api 'work @@529'
    configure '.peers = [{name: "shop", cwd: "~/API"}]'
    arm
    preload any_case
    tick 0s 130s
    wait_until is 1 wakes api
    is shop view status '.sessions[0].personality'
}

@test "where it is not, two such folders stay apart" {
    start_agent api 'work @@529'
    mkdir "$HOME/API"
    configure '.peers = [{name: "shop", cwd: "~/API"}]'
    arm
    tick 0s 130s
    untouched api
    is 0 queue '.entries | length'
}
