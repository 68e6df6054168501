# shellcheck shell=bash
# Sourced after common.sh: runs checks, and counts their tests.

# lit BUILD TEST...
lit() {
  "$1/bin/llvm-lit" --succinct --verbose --no-progress-bar "${@:2}"
}

# tally STATUS <LOG: prints how many tests passed and failed, from the summary
# of lit or unittest or a line "N passed, N failed". Else a step is one test.
tally() {
  awk -v status="$1" '
    /^  Passed *: / { passed = substr($0, index($0, ":") + 1) + 0 }
    /^  Failed *: / { failed = substr($0, index($0, ":") + 1) + 0 }
    /^Ran [0-9]+ test/ { passed = $2 }
    /^(FAIL|ERROR): test_/ { broken++ }
    /^FAILED \(/ { failed = broken; passed = passed > broken ? passed - broken : 0 }
    /^[0-9]+ passed, [0-9]+ failed/ { passed = $1; failed = $3 }
    END {
      if (status != 0 && !failed) failed = 1
      if (!passed && !failed) passed = 1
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
    ((failed == 0)) || failed_names+=("$name")
    [[ $name != build || $status == 0 ]] || break
  done

  ((total_failed == 0)) || step "Failed: ${failed_names[*]}"
  echo "$total_passed passed, $total_failed failed"
  ((total_failed == 0))
}
