# shellcheck shell=bash
# What the checks in this folder share. BYDIV names the program to check; build/bydiv by default.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
program=$(realpath -m "${BYDIV:-$root/build/bydiv}")
unset "${!BYDIV_@}"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

passed() { echo "ok: $*"; }

need() {
  local name
  for name in "$@"; do
    command -v "$name" >/dev/null || fail "$name is missing; the top of $0 says what is needed"
  done
}

need_root() { ((EUID == 0)) || fail "this check needs root"; }

expect_equal() { [[ $2 == "$3" ]] || fail "$1: expected '$3', but got '$2'"; }

# prints TEXT COMMAND...: whether that is all the command prints.
prints() { [[ $("${@:2}") == "$1" ]]; }

# wait_for WHAT COMMAND...: repeats the command until it succeeds, for up to five minutes.
wait_for() {
  local deadline=$((SECONDS + 300))
  until "${@:2}" >wait.log 2>&1; do
    ((SECONDS < deadline)) || fail "still waiting for $1"
    sleep 0.5
  done
}

# Moves to a new folder, which is kept only after a failure.
enter_scratch() {
  scratch=$(mktemp -d -t bydiv-check-XXXXXX)
  chmod 755 "$scratch"
  cd "$scratch"
  trap 'if (($?)); then echo "The logs are in $scratch" >&2; else rm -rf --one-file-system "$scratch"; fi' EXIT
}

# Starts the calling script again with a network, mounts and processes of its own. Its servers
# cannot reach or be reached by anything else, and they end when it does.
isolate() {
  need_root
  need unshare ip
  if (($$ != 1)); then
    exec unshare --net --mount --pid --fork --mount-proc --kill-child "$0"
  fi
  ip link set lo up
}

put_program_on_path() {
  need "$program"
  install -D "$program" "$scratch/bin/bydiv"
  PATH=$scratch/bin:$PATH
}

# expect_readme_search COMMAND...: the command starts bydiv.
expect_readme_search() {
  expect_equal "the factors" \
    "$("$@" search 66362159 --bits 1:60 --format csv 2>search.log | cut -d, -f2 | xargs)" \
    "factor 6901664537 9157977943 124246422648815633"
}

# query DATABASE STATEMENT
query() { sqlite3 -readonly -cmd '.timeout 10000' "$@"; }

# Work that takes a core some seconds, and work that does not end.
short_work=("66362159,86000063,138336113" --bits 1:59 --witness-bits 16)
# shellcheck disable=SC2034
endless_work=(140000041 --bits 75:76)

# expect_exact_answer FILE: it holds what `submit --wait --format json` printed for short_work. A
# range that was skipped or counted twice would change the number of witnesses.
expect_exact_answer() {
  local answer='[(.factors[] | [.exponent, .factor]), .witness_count]'
  bydiv search "${short_work[@]}" --device cpu --threads 1 --db alone.db --format json \
    >alone.json 2>alone.log
  jq -e '.witness_count > 1000 and
         ["124246422648815633", "61920045361", "830016679", "4426755617"] - [.factors[].factor] == []' \
    "$1" >/dev/null || fail "known factors, or the witnesses, are missing from $1"
  expect_equal "the answer" "$(jq -c "$answer" "$1")" "$(jq -c "$answer" alone.json)"
  passed "$(jq -r '"\(.factors | length) factors and \(.witness_count) witnesses"' "$1")," \
    "the same as one undisturbed search finds"
}
