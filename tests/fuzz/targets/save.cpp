// A good save with some bytes changed, and its length and checksum made right again. If it loads, the game goes on.
#include <array>

#include "player.h"

namespace {

// The layout is in docs/saves.md.
constexpr size_t length_at = 16;
constexpr size_t body_at = 24;

void append_word(std::string& bytes, uint64_t word) {
  for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(word >> shift);
}

// Of a busy world, and of one of its entities.
std::array<std::string, 2> good_saves() {
  fuzz::World owned = fuzz::make_world(fuzz::arena());
  sw_world* const world = owned.get();
  fuzz::Choices defaults({});
  fuzz::Player player(std::move(owned), defaults);
  player.tour();
  sw_entity entity = 0;
  sw_list_entities(world, SW_ANY, &entity, 1, nullptr);
  const sw_modifier loot{
      .member = sw_find(fuzz::arena(), SW_MEMBER, 0, sw_str("power")), .amount = 2, .layer = SW_STANDARD_LAYER};
  fuzz::require(sw_add_modifiers(world, entity, &loot, 1, entity, nullptr) == SW_OK, "the arena takes a modifier");
  std::array<std::string, 2> saves;
  sw_string bytes{};
  sw_save(world, &bytes);
  saves[0] = fuzz::text_of(bytes);
  sw_save_entity(world, entity, &bytes);
  saves[1] = fuzz::text_of(bytes);
  return saves;
}

std::string tampered(const std::string& save, fuzz::Choices& choices) {
  std::string body = save.substr(body_at, save.size() - body_at - sizeof(uint64_t));
  for (size_t edits = 1 + choices.below(6); edits > 0 && !body.empty(); --edits) {
    const size_t high = choices.below(256);
    const size_t at = (high * 256 + choices.below(256)) % body.size();
    switch (choices.below(8)) {
      case 0: body.erase(at, choices.below(24)); break;
      case 1: body.insert(at, body.substr(at, choices.below(64))); break;
      case 2: body.insert(at, choices.below(10), '\xFF'); break;
      case 3: ++body[at]; break;
      case 4: body[at] = static_cast<char>(choices.below(256)); break;
      default: body[at] = static_cast<char>(choices.below(40));
    }
  }
  std::string bytes = save.substr(0, length_at);
  append_word(bytes, body.size());
  bytes += body;
  uint64_t checksum = 0xCBF29CE484222325;
  for (const char byte : bytes) checksum = (checksum ^ static_cast<uint8_t>(byte)) * 0x100000001B3;
  append_word(bytes, checksum);
  return bytes;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const std::array<std::string, 2> saves = good_saves();
  fuzz::Choices choices(fuzz::text_of(data, size));
  const bool of_entity = choices.one_in(3);
  const bool revised = choices.one_in(3);
  const uint32_t flags = choices.one_in(3) ? 0 : SW_DROP_MISFITS;
  const std::string save = tampered(saves[of_entity], choices);

  fuzz::World world = fuzz::make_world(fuzz::arena(revised));
  uint64_t before = 0;
  uint64_t after = 0;
  sw_hash(world.get(), &before);
  const sw_string bytes = fuzz::string_of(save);
  if ((of_entity ? sw_load_entity(world.get(), bytes, flags, nullptr) : sw_load(world.get(), bytes, flags)) != SW_OK) {
    const std::string_view why = fuzz::text_of(sw_error(world.get())->message);
    fuzz::trace(why);
    fuzz::require(why.find("checksum") == std::string_view::npos, "this target gets behind the checksum");
    fuzz::require(sw_hash(world.get(), &after) == SW_OK && after == before, "a load that fails changes nothing");
    return 0;
  }
  sw_advance(world.get(), choices.below(8) * SW_TICKS_PER_UNIT);
  fuzz::Player player(std::move(world), choices, fuzz::arena(!revised));
  player.play();
  player.audit();
  return 0;
}
