# shellcheck shell=bash
# Sourced after common.sh: gets the packages and sources that a build needs.
# A result takes its final name only when complete, so any step can be rerun.

readonly cache=${XDG_CACHE_HOME:-~/.cache}/polly
readonly isl_root="$cache/isl"

# install_packages PACKAGE...
install_packages() {
  local missing=() package as_root=()
  command -v apt-get >/dev/null ||
    die "this script needs apt and LLVM 19 packages, as in Debian 12." \
      "Elsewhere, build from source: see polly/docs/building.md"

  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>&1) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    command -v sudo >/dev/null ||
      die "packages are missing and there is no sudo." \
        "As root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  step "Installing ${missing[*]}"
  if ! "${as_root[@]}" apt-get update -qq ||
    ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -q --no-install-recommends "${missing[@]}"; then
    die "could not install these packages: ${missing[*]}"
  fi
}

# download_source BINARY_PACKAGE SOURCE_PACKAGE[=VERSION]
# Takes the source from the archives that offer the binary package. apt works
# in a private folder, so this needs no privileges and no deb-src entry.
download_source() {
  local binary=$1 source=$2
  local downloads="$cache/downloads/$source"
  local apt=(apt-get -q
    -o "Dir::Etc::SourceList=$downloads/sources.list"
    -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$downloads/lists"
    -o "Dir::Cache=$downloads"
    -o "APT::Sandbox::User=$(id -un)")

  mkdir -p "$downloads/lists/partial"
  # name | version | URI suite/component architecture Packages
  apt-cache madison "$binary" |
    sed -En 's,.*\| *([^ ]+) ([^ ]+)/([^ /]+) [^ ]+ Packages$,deb-src \1 \2 \3,p' |
    sort -u >"$downloads/sources.list"
  [[ -s $downloads/sources.list ]] ||
    die "apt knows no archive that offers $binary; run 'sudo apt-get update'"

  step "Downloading the source of $source"
  (cd "$downloads" && "${apt[@]}" update && "${apt[@]}" source --download-only "$source") ||
    die "could not download the source of $source. Check the network, and" \
      "that the installed $binary is the version that the archive offers"
}

# unpack_source BINARY_PACKAGE SOURCE_PACKAGE[=VERSION] FOLDER
unpack_source() {
  local source=$2 folder=$3
  download_source "$1" "$source"
  step "Unpacking the source of $source"
  local descriptions=("$cache/downloads/$source"/*.dsc)
  rm -rf "$folder"
  # apt has verified the files against the archive's signed index.
  dpkg-source -q --no-check --no-copy -x "${descriptions[-1]}" "$folder" >/dev/null
}

llvm_version() {
  dpkg-query -W -f '${source:Version}' llvm-19-dev
}

# Sets llvm_source to the source that the installed archives were built from.
fetch_llvm() {
  local version
  version=$(llvm_version)
  llvm_source="$cache/llvm-project-${version#*:}"
  [[ ! -d $llvm_source ]] || return 0

  unpack_source llvm-19-dev "llvm-toolchain-19=$version" "$llvm_source.partial"
  rm -rf "$llvm_source.partial/polly"
  mv "$llvm_source.partial" "$llvm_source"
}

# unpack_llvm_release FOLDER: LLVM as it was released. Debian's patches change
# the driver's behaviour, and some of clang's own tests fail with them.
unpack_llvm_release() {
  local folder=$1 source
  [[ ! -d $folder ]] || return 0
  source=llvm-toolchain-19=$(llvm_version)
  download_source llvm-19-dev "$source"
  step "Unpacking LLVM into $folder"
  mkdir -p "$folder.partial"
  tar -xf "$cache/downloads/$source"/*.orig.tar.xz -C "$folder.partial" --strip-components=1
  mv "$folder.partial" "$folder"
}

# build_isl PREFIX CFLAGS
# Builds isl with imath-32, which is MIT-licensed throughout and faster than
# GMP on the small integers of loop nests.
build_isl() (
  prefix=$1 flags=$2
  [[ ! -d $prefix ]] || return 0

  # Not in the cache: autoconf rejects some paths that a home folder may have.
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  unpack_source libisl23 isl "$work/isl"

  step "Building isl"
  cd "$work/isl" || exit
  {
    ./configure --with-int=imath-32 --disable-shared --with-pic CC=clang-19 "CFLAGS=$flags" &&
      make gitversion.h && make -j "$(nproc)" libisl.la
  } >"$cache/isl.log" 2>&1 || die "isl did not build; see $cache/isl.log"

  rm -rf "$prefix.partial"
  install -D -m 644 -t "$prefix.partial/include/isl" include/isl/*.h
  install -D -m 644 -t "$prefix.partial/lib" .libs/libisl.a
  install -D -m 644 -t "$prefix.partial/share" LICENSE imath/imath.h
  mv "$prefix.partial" "$prefix"
)

# Builds in other folders share the cache, so they take turns to fill it.
prepare_prerequisites() {
  local lock packages
  # shellcheck disable=SC2154 # root comes from common.sh.
  mapfile -t packages < <(grep -v '^#' "$root/utils/lib/packages.txt")
  install_packages "${packages[@]}"
  mkdir -p "$cache" || die "cannot create the cache folder $cache"
  exec {lock}>"$cache/lock"
  flock "$lock"
  fetch_llvm
  build_isl "$isl_root" -O2
  exec {lock}>&-
}
