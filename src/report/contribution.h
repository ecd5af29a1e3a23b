// What a step or modifier did to a value, which is not always what it says.
#pragma once

#include <string>

#include "report/voice.h"

namespace sw {

struct ContributionWords {
  std::string did;      // "- 2", "× 1.5", "+ 50% of 100". It leads from the value before to the value after.
  std::string written;  // "+ 0", where its layer made something else of it. Otherwise empty.
};

// One that did not apply has only its operator, and its amount if that is a plain figure. `modifier` is null for a
// fixed step.
ContributionWords contribution_words(const Voice& voice, Type type, Display display, const StepLine& step,
                                     const ModifierLine* modifier);

// "12", "-0.5", "20%" or "true", as opposed to a formula that has to be worked out.
bool is_plain_figure(std::string_view formula);

}  // namespace sw
