# shellcheck shell=bash
# Shared by this example's scripts.

source "$(dirname "${BASH_SOURCE[0]}")/../../bindings/js/lib.sh"
pack=$root/examples/pokemon

# need_calculator installs the calculator, and compiles the programs that use it into calculator/dist.
need_calculator() {
  pushd "$pack/calculator" >/dev/null || return
  need_node_modules
  npx tsc >&2
  popd >/dev/null || return
}
