// Any text as a rules file. If it loads, its tests are run and all that it declares is used.
#include <random>

#include "player.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const fuzz::Rules rules = fuzz::load(fuzz::text_of(data, size), "name,level,xp\nrow,1,2\n");
  if (!rules) return 0;
  fuzz::run_tests(rules.get());
  fuzz::World world = fuzz::make_world(rules.get(), size % 2 == 0);
  if (!world) return 0;
  fuzz::Choices defaults({});
  fuzz::Player player(std::move(world), defaults);
  player.tour();
  player.audit();
  return 0;
}

#ifdef FUZZ_WITH_LIBFUZZER

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

// Changing bytes seldom gets past the parser, so most changes put one of the text's words or lines in another's place.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  std::minstd_rand random(seed);
  if (size == 0 || random() % 3 == 0) return LLVMFuzzerMutate(data, size, capacity);
  std::string text(fuzz::text_of(data, size));
  const char* const edges = random() % 3 == 0 ? "\n" : " \n(){}[],.:;";
  const auto some_piece = [&] {
    const size_t begin = text.find_last_of(edges, random() % size) + 1;
    return std::pair(begin, std::min(text.find_first_of(edges, begin), size) - begin);
  };
  const auto [from, from_size] = some_piece();
  const auto [to, to_size] = some_piece();
  text.replace(to, to_size, text.substr(from, from_size));
  return text.copy(reinterpret_cast<char*>(data), capacity);
}

#endif
