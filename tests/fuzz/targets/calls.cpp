// Any sequence of calls of the C API, under the arena's rules.
#include "player.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  fuzz::Choices choices(fuzz::text_of(data, size));
  fuzz::Player player(fuzz::make_world(fuzz::arena(), size % 2 == 0), choices, fuzz::arena(true));
  if (choices.one_in(2)) player.tour();
  player.play();
  player.audit();
  return 0;
}
