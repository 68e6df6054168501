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

is_vacant() {
  [[ ! -e $1 || (-d $1 && -z $(ls -A "$1")) ]]
}

# parse_build_arguments DEFAULT_FOLDER [FOLDER] [-DOPTION=VALUE ...]
# Sets folder and options.
parse_build_arguments() {
  local argument
  folder='' options=()
  for argument in "${@:2}"; do
    case $argument in
      -h | --help) usage && exit ;;
      -D?*=*) options+=("$argument") ;;
      -*) usage_error "unknown option '$argument'" ;;
      *)
        [[ -z $folder ]] || usage_error "more than one folder: '$folder' and '$argument'"
        folder=$argument
        ;;
    esac
  done
  folder=${folder:-$1}
}
