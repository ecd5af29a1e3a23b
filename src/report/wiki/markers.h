// The questions in an editor's own page, and the places of their answers:
//
//     <!-- statwright value: hero.max_hp -->20<!-- /statwright -->
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/problems.h"

namespace sw {

enum class Markup : uint8_t { Markdown, Wiki };

struct PageQuestion {
  struct Field {
    std::string key;
    std::string value;
  };

  std::vector<Field> fields;  // The first says what is asked.
  Place place;                // Of its opening marker, at whose end the answer starts.
  size_t answer_end = 0;
  size_t end = 0;  // Of its closing marker. Without one, both are where the opening marker ends.
  std::string seal;
};

struct PageQuestions {
  std::vector<PageQuestion> asked;
  std::vector<Place> unasked;  // Those in code, `nowiki` or another comment, which are only shown or kept for later.
};

// Nothing if a marker is broken, since it is then unknown which text is whose.
std::optional<PageQuestions> find_questions(const Source& page, Markup markup, Problems& problems);

struct Answer {
  std::string text;  // With `\n` line ends.
  bool is_block = false;
};

// What is to follow the opening marker: the answer, in the page's own line ends, and the closing marker. Nothing, after
// an error, if that would replace words that are not an answer's.
std::optional<std::string> place_answer(const PageQuestion& question, const Answer& answer, Markup markup,
                                        Problems& problems);

// A short code for a text. It tells of edits, and need not stand up to forgery.
std::string short_code(std::string_view text);

}  // namespace sw
