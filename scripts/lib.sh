# shellcheck shell=bash
# Shared by the project's scripts: messages, installing what is missing, and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

say() { printf '== %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# need_apt PACKAGE... installs those Debian packages that are missing. Without apt, what is installed has to do.
need_apt() {
  command -v apt-get >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Installing with apt: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2 || say "The package lists could not be updated; trying the old ones"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=300 "${missing[@]}" >&2 || die "could not install ${missing[*]}"
}

# private_apt deb|deb-src [RELEASE] sets apt to a command that keeps all its state in the present folder, takes nothing for
# installed, and uses the system's own mirrors.
private_apt() {
  local own
  own=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  mkdir -p lists/partial archives/partial parts
  : >status
  apt-get indextargets --no-release-info --format "$1 \$(REPO_URI) ${2:-$own} main" 'Component: main' "Release: $own" |
    sort -u >sources.list
  apt=(apt-get -o "Dir::Etc::SourceList=$PWD/sources.list" -o "Dir::Etc::SourceParts=$PWD/parts"
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::State::status=$PWD/status" -o "Dir::Cache=$PWD")
  quietly "${apt[@]}" update
}

# need_apt_source PACKAGE unpacks a Debian package's upstream source in the user's cache, and sets source_folder.
# Without apt, that is empty.
need_apt_source() {
  source_folder=
  command -v apt-get >/dev/null || return 0
  source_folder=${XDG_CACHE_HOME:-$HOME/.cache}/statwright/source/$1
  [[ ! -d $source_folder ]] || return 0
  say "Fetching with apt the source of $1"
  local work
  work=$(mktemp -d)
  mkdir -p "$work/unpacked" "$(dirname "$source_folder")"
  (cd "$work" && private_apt deb-src && quietly "${apt[@]}" source --download-only "$1") ||
    die "could not fetch the source of $1"
  tar -xf "$work/$1"_*.orig.tar.*[z2] -C "$work/unpacked" --strip-components 1
  mv "$work/unpacked" "$source_folder"
  rm -rf "$work"
}

# need_conda NAME SPEC... makes an environment of conda-forge packages in the user's cache, again whenever the specs
# change. It puts the environment's programs on PATH and sets conda_prefix.
need_conda() {
  conda_prefix=${XDG_CACHE_HOME:-$HOME/.cache}/statwright/$1
  shift
  if [[ $(cat "$conda_prefix/.specs" 2>/dev/null) != "$*" ]]; then
    local installer
    installer=$(command -v micromamba || command -v mamba || command -v conda) ||
      die "installing $* needs micromamba, mamba or conda on PATH"
    say "Installing from conda-forge into $conda_prefix: $*"
    rm -rf "$conda_prefix"
    quietly "$installer" create -y -p "$conda_prefix" --override-channels -c conda-forge "$@" ||
      die "could not install $*"
    printf '%s\n' "$*" >"$conda_prefix/.specs"
  fi
  PATH=$conda_prefix/bin:$PATH
}

need_toolchain() { need_apt g++ cmake ninja-build; }

need_libraries() {
  need_apt libfmt-dev nlohmann-json3-dev libutf8proc-dev libcli11-dev libminizip-dev libpugixml-dev zlib1g-dev \
    libboost-dev libgtest-dev python3
}

# quietly COMMAND... shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) && return
  printf '%s\n' "$output" >&2
  return 1
}

# Warnings are errors in CI alone, so that a newer compiler's warning stops no user.
werror() { [[ ${CI:-} ]] && echo -DSTATWRIGHT_WERROR=ON || echo -DSTATWRIGHT_WERROR=OFF; }

# configure PRESET [CMAKE_ARGUMENT...]
configure() {
  need_toolchain
  need_libraries
  quietly cmake -S "$root" --preset "$1" "$(werror)" "${@:2}"
}

# build PRESET [TARGET...] leaves programs in build/PRESET/bin. Progress goes to standard error.
build() {
  configure "$1" || return
  local targets=("${@:2}")
  cmake --build "$root/build/$1" --parallel "$jobs" --target "${targets[@]:-all}" -- -k 0 >&2
}

# need_static_core sets up the build of a module for a scripting language: see bindings/scripting/Module.cmake.
need_static_core() {
  if [[ -z ${STATWRIGHT_CORE:-} ]]; then
    build release statwright_core
    export STATWRIGHT_CORE=$root/build/release/lib/libstatwright.a
  fi
  CMAKE_CXX_COMPILER_LAUNCHER=$(command -v ccache || true)
  export CMAKE_CXX_COMPILER_LAUNCHER CXXFLAGS="${CXXFLAGS:-} ${CI:+-Werror}"
}
