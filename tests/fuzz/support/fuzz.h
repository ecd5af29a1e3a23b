// What the fuzz targets share.
#pragma once

#include <statwright/statwright.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace fuzz {

using Rules = std::unique_ptr<sw_rules, decltype(&sw_rules_release)>;
using World = std::unique_ptr<sw_world, decltype(&sw_world_free)>;

inline std::string_view text_of(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}
inline std::string_view text_of(sw_string text) { return {text.data, text.size}; }
inline sw_string string_of(std::string_view text) { return {text.data(), text.size()}; }

// A fuzzer's bytes, read as a row of choices. Once they run out, every choice is the first.
class Choices {
 public:
  explicit Choices(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool empty() const { return rest_.empty(); }

  size_t below(size_t count) {
    if (rest_.empty() || count == 0) return 0;
    const auto byte = static_cast<uint8_t>(rest_[0]);
    rest_.remove_prefix(1);
    return byte % count;
  }
  bool one_in(size_t count) { return below(count) == count - 1; }
  auto among(const auto& items) { return items[below(std::size(items))]; }

 private:
  std::string_view rest_;
};

// Aborts, which is how a fuzzer learns of a broken promise.
void require(bool holds, std::string_view promise);

// With FUZZ_TRACE set in the environment, shows what an input stands for.
void trace(std::string_view text);

// Any other file that the text asks for is `other_file`. Null if the rules do not load, and they must then say why.
Rules load(std::string_view text, std::string_view other_file = {}, std::string_view selection = {});

// The rules of tests/fuzz/arena.stat and a later version of them.
const sw_rules* arena(bool revised = false);

// With small budgets and little memory, so that no input takes long. Null if the rules fault in making it.
// Simple effects take a shorter way in a world that wants no notices of them.
World make_world(const sw_rules* rules, bool all_notices = true);

void run_tests(const sw_rules* rules);

// A pack that uses much of the language and usually loads (grammar.cpp).
std::string write_pack(Choices& choices);

}  // namespace fuzz
