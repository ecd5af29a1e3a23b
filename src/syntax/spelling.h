// When two spellings are one: of a sheet's words and the rules' names, and of two formulas.
#pragma once

#include <string>
#include <string_view>

namespace sw::syntax {

// `Witch's Cat` gives `witchs_cat`. Empty if it has no Latin letter.
std::string name_from(std::string_view words);

// What `maxHp`, `Max HP` and `max_hp` have in common.
std::string any_spelling(std::string_view words);

// What two texts have in common if they differ only in spaces, comments, the `;` between items, or how a number or a
// sign is written.
std::string token_spelling(std::string_view text);

std::string lower_case(std::string_view text);

}  // namespace sw::syntax
