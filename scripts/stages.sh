# shellcheck shell=bash
# The checks that ./dev and CI run. Each stage is a function stage_NAME, run from the repository's root.

source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
source "$root/bindings/godot/lib.sh"

# shellcheck disable=SC2034  # Read by the scripts that source this one.
{
  lint_stages=(format layers generated shell python lua tidy)
  test_stages=(native sanitize threads packaging portability determinism windows editors csharp lua_module godot web
    pokemon mediawiki fuzz)
}

# files PATTERN... lists the project's files that match, those not yet added to git included.
files() {
  git ls-files --cached --others --exclude-standard -- "$@" | while read -r file; do
    if [[ -f $file ]]; then echo "$file"; fi
  done
}

clang_format() {
  need_apt clang-format-19
  files '*.c' '*.cpp' '*.h' '*.hpp' | xargs -d '\n' clang-format-19 "$@"
}

need_python_linters() { need_conda linters ruff=0.16 mypy=2.3 python=3.11; }

# Without these, CMake leaves out the oracle, and the tests of the reports skip their parser.
need_test_packages() { need_apt libgmp-dev libmpfr-dev pandoc gettext; }

rewrite_format() {
  clang_format -i
  need_python_linters
  ruff format --quiet
}

stage_format() { clang_format --dry-run --Werror; }

stage_layers() {
  need_apt python3
  python3 scripts/check_layers.py
}

stage_generated() {
  need_apt clang-19 python3
  python3 bindings/generator/generate.py --check
}

stage_shell() {
  need_apt shellcheck
  files | xargs -d '\n' awk 'FNR == 1 && /^#!.*[ \/](ba)?sh$|^# shellcheck shell=/ { print FILENAME } { nextfile }' |
    xargs -d '\n' shellcheck --external-sources --source-path=SCRIPTDIR --source-path=scripts
}

stage_python() {
  need_python_linters
  ruff check
  ruff format --check
  files '*.py' | xargs -d '\n' mypy --strict --cache-dir build/mypy
}

stage_lua() {
  need_apt lua-check
  files '*.lua' | xargs -d '\n' luacheck --quiet --no-color
}

stage_tidy() {
  need_apt clang-tidy-19 libbenchmark-dev liblua5.4-dev
  need_test_packages
  CI='' configure lint
  need_godot
  (cd build/lint && quietly "$godot" --headless --dump-gdextension-interface)
  # These include headers that `statwright bindings` prints.
  build release arena bindings_tests
  files '*.c' '*.cpp' ':!web' | xargs -d '\n' python3 scripts/tidy.py --jobs "$jobs" build/lint
}

stage_native() {
  need_test_packages
  build release
  ctest --preset release --parallel "$jobs"
}

stage_sanitize() {
  need_test_packages
  build sanitize
  ctest --preset sanitize --parallel "$jobs"
}

# Only the programs that start threads are built: each such test is named after its target.
stage_threads() {
  configure tsan
  local targets
  mapfile -t targets < <(ctest --preset tsan --show-only 2>/dev/null | sed -n 's/^ *Test *#[0-9]*: //p')
  ((${#targets[@]})) || die "no test is labelled threads"
  build tsan "${targets[@]}"
  ctest --preset tsan
}

stage_packaging() { tests/packaging/run; }
stage_portability() { tests/portability/run; }
stage_determinism() { tests/determinism/run; }
stage_windows() { tests/windows/run; }
stage_editors() { editors/test; }
stage_csharp() { bindings/csharp/test; }
stage_lua_module() { bindings/lua/test; }
stage_godot() { bindings/godot/test; }
stage_web() { web/test; }
stage_pokemon() { examples/pokemon/test; }
stage_mediawiki() { tests/mediawiki/run; }
stage_fuzz() { tests/fuzz/check; }

# run_stages NAME... runs every stage, even after a failure, and ends with the verdict and time of each.
run_stages() {
  local stage start status verdict failed=0 summary=()
  for stage in "$@"; do
    declare -F "stage_$stage" >/dev/null || die "no stage '$stage'; there are: ${lint_stages[*]} ${test_stages[*]}"
  done
  for stage in "$@"; do
    say "$stage"
    start=$SECONDS
    # Inside `if` or `||`, bash would ignore `set -e` and let a stage go on past a failed command.
    set +e
    (
      set -e
      "stage_$stage"
    )
    status=$?
    set -e
    verdict=passed
    ((status == 0)) || verdict=FAILED failed=$((failed + 1))
    summary+=("$(printf '%-12s %s %5d s' "$stage" "$verdict" $((SECONDS - start)))")
  done
  printf '%s\n' '' "${summary[@]}" "stages: $(($# - failed)) passed, $failed failed"
  ((failed == 0))
}
