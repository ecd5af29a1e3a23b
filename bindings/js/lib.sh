# shellcheck shell=bash
# Shared by the scripts of the npm package and the workbench.

source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib.sh"

# need_node puts a Node.js that is new enough for Vite on PATH.
need_node() {
  local is_new_enough='const [major, minor] = process.versions.node.split(".").map(Number);
    process.exit(major > 22 || (major == 22 && minor >= 12) || (major == 20 && minor >= 19) ? 0 : 1)'
  if command -v npm >/dev/null && node -e "$is_new_enough"; then return; fi
  need_conda node nodejs=22
}

# need_node_modules installs the current folder's locked packages, again whenever its lock file changes.
need_node_modules() {
  need_node
  cmp -s package-lock.json node_modules/.installed-lock && return
  say "Installing the npm packages of ${PWD#"$root"/}"
  quietly npm ci --ignore-scripts
  cp package-lock.json node_modules/.installed-lock
}
