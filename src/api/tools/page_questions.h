// What an editor's page may ask. Most questions are commands, with fields in place of flags.
#pragma once

#include "api/tools/call.h"
#include "report/wiki/markers.h"

namespace sw {

struct PageAnswer {
  Answer answer;
  std::string chart_file = {};  // A plain name, for a file beside the page.
  std::string chart = {};
};

// Nothing after an error, which is told at the question's place.
std::optional<PageAnswer> answer_question(Call& docs, const PageQuestion& question, Markup markup);

}  // namespace sw
