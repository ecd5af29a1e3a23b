// What `import` guessed.
#pragma once

#include "analysis/import/draft.h"
#include "report/json.h"
#include "report/style.h"

namespace sw {

Json guesses_json(const importing::Draft& draft);
std::string guesses_text(const importing::Draft& draft, const Style& style);

}  // namespace sw
