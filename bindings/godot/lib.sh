# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154  # Variables come from scripts/lib.sh, and go to the scripts that source both.
# Godot, and the build of the addon. It needs scripts/lib.sh.

# need_godot sets godot and godot_template. Unless GODOT and GODOT_TEMPLATE name them, they are Debian unstable's,
# unpacked in the user's cache with their own libraries.
need_godot() {
  local home=${XDG_CACHE_HOME:-$HOME/.cache}/statwright/godot
  godot=${GODOT:-$home/usr/bin/godot}
  godot_template=${GODOT_TEMPLATE:-$home/usr/bin/godot-template-release}
  [[ -z ${GODOT:-} && ! -d $home ]] || return 0
  command -v apt-get >/dev/null || die "set GODOT to the program of Godot 4.6 or later"
  need_apt patchelf
  say "Fetching with apt Godot from Debian unstable"
  local work package program
  mkdir -p "$(dirname "$home")"
  work=$(mktemp -d "$home.XXXXXX")
  (
    cd "$work" || exit
    private_apt deb unstable
    quietly "${apt[@]}" install --download-only -y --no-install-recommends godot godot-template-release
  ) || die "could not fetch Godot"
  for package in "$work"/archives/*.deb; do dpkg-deb -x "$package" "$work/root"; done

  # The programs find their own loader and libraries, as will a game that is exported from the template.
  local libraries
  libraries=usr/lib/$(gcc -print-multiarch)
  for program in "$work"/root/usr/bin/godot{,-template-release}; do
    patchelf --set-interpreter "$home/$libraries/$(basename "$(patchelf --print-interpreter "$program")")" "$program"
    patchelf --force-rpath --set-rpath "$home/$libraries:$home/$libraries/pulseaudio" "$program"
  done
  patchelf --remove-rpath "$work/root/$libraries/libpulse.so.0"
  mv "$work/root" "$home"
  rm -rf "$work"
}

# build_addon leaves build/godot/statwright-godot.zip.
build_addon() {
  need_static_core
  need_godot
  quietly cmake -S "$root/bindings/godot" -B "$root/build/godot" -G Ninja -DGODOT="$godot"
  quietly cmake --build "$root/build/godot" --parallel "$jobs"
}
