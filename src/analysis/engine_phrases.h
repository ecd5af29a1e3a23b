#pragma once

#include <string_view>
#include <vector>

namespace sw {

struct EnginePhrase {
  std::string_view file;  // Under src/.
  std::string_view one;
  std::string_view many = {};  // If it goes by a number.
};

// Each place where the engine says a Phrase. The build writes the definition.
std::vector<EnginePhrase> engine_phrases();

}  // namespace sw
