// The first bytes choose a pack from the grammar, and the rest choose calls to make under it.
#include "player.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  fuzz::Choices choices(fuzz::text_of(data, size));
  const std::string text = fuzz::write_pack(choices);
  fuzz::trace(text);
  const fuzz::Rules rules = fuzz::load(text);
  if (!rules) return 0;
  fuzz::run_tests(rules.get());
  fuzz::World world = fuzz::make_world(rules.get(), size % 2 == 0);
  if (!world) return 0;
  fuzz::Player player(std::move(world), choices);
  player.tour();
  player.play();
  player.audit();
  return 0;
}
