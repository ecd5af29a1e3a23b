// How the tools show a declaration and its values.
#pragma once

namespace sw {

struct Display {
  bool percent = false;
  int decimals = -1;    // Below 0: as many as it needs.
  bool hidden = false;  // `not shown`
  bool lower_is_better = false;

  friend bool operator==(const Display&, const Display&) = default;
};

}  // namespace sw
