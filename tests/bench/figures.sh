#!/usr/bin/env bash
# Takes every figure of the manual in one run. Use a machine that does nothing else.
set -euo pipefail
cd "$(dirname "$0")"

bench() { go test -run xxx -timeout 1h "$@" | grep -Ev '^(goos|goarch|pkg|cpu|PASS|ok)'; }

bench -benchtime 1x -bench 'OrdinaryTable|Heap$|Guard|Room|Greedy'
bench -benchtime 1x -bench 'Ratio|Call|Herd|War' -count 3
cd ../..
bench ./luabind -benchtime 1x -bench 'RestoreAMillion|RunawayCrowd'
bench ./luabind -bench 'Isolation|WaitingTask'
bench ./luabind -benchtime 300ms -bench 'Utility|Claim|Shared' -count 5
bench ./luabind/internal/lua/interp -benchtime 300ms -bench 'Runaway/compiled'
bench ./luabind/internal/lua/interp -bench Leaf
bench ./luabind/internal/tool/view -bench Frame
