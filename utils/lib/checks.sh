# shellcheck shell=bash
# Sourced after common.sh: runs checks, and counts their tests.

# lit BUILD TEST...
lit() {
  "$1/bin/llvm-lit" --succinct --verbose --no-progress-bar "${@:2}"
}

# as_one_test COMMAND...: for a step that counts no tests of its own.
as_one_test() {
  "$@" && echo "1 passed, 0 failed"
}

# tally STATUS <LOG: prints how many tests passed and failed, from the summaries
# of lit and unittest and the lines "N passed, N failed". A step fails if it has
# no summary, or one without a test: it has then checked nothing.
tally() {
  awk -v status="$1" '
    function count() { return substr($0, index($0, ":") + 1) + 0 }
    function begin() { close_summary(); open = 1 }
    function close_summary() {
      failed += bad + (open && !good && !bad)
      passed += good
      open = good = bad = 0
    }
    /^Total Discovered Tests: / { begin() }
    /^  Passed *: / { good = count() }
    /^  Failed *: / { bad = count() }
    /^(FAIL|ERROR): test_/ { broken++ }
    /^Ran [0-9]+ test/ { begin(); good = $2 }
    /^(OK|FAILED) \(/ {
      if (match($0, /skipped=[0-9]+/)) good -= substr($0, RSTART + 8)
      bad = broken
      good = good > bad ? good - bad : 0
      broken = 0
    }
    /^[0-9]+ passed, [0-9]+ failed/ { begin(); good = $1; bad = $3 }
    END {
      close_summary()
      if (!failed && (status != 0 || !passed)) failed = 1
      print passed + 0, failed + 0
    }'
}

# run_checks NAME...: calls check_NAME for each, and ends with the count of all
# their tests. Nothing runs after a failed "build".
run_checks() {
  local name status passed failed total_passed=0 total_failed=0 failed_names=()
  check_log=$(mktemp)
  trap 'rm -f "$check_log"' EXIT
  for name; do
    step "Check: $name"
    status=0
    "check_$name" 2>&1 | tee "$check_log" || status=$?
    read -r passed failed < <(tally "$status" <"$check_log")
    ((total_passed += passed, total_failed += failed, 1))
    ((failed == 0 || status != 0)) || step "Check $name succeeded, but a part of it ran no test"
    ((failed == 0)) || failed_names+=("$name")
    [[ $name != build || $status == 0 ]] || break
  done

  ((total_failed == 0)) || step "Failed: ${failed_names[*]}"
  echo "$total_passed passed, $total_failed failed"
  ((total_failed == 0))
}
