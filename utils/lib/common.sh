# shellcheck shell=bash
# Sourced by the scripts in utils: where things are, and how to report.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck disable=SC2034 # The scripts that source this file use it.
readonly root

step() {
  printf '==> %s\n' "$*" >&2
}

die() {
  printf '%s: error: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

# Prints the comment that opens the calling script.
usage() {
  sed -n '2,/^$/s/^# \{0,1\}//p' "$0"
}

usage_error() {
  printf '%s: error: %s; see --help\n' "${0##*/}" "$*" >&2
  exit 2
}
