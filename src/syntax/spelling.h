// How the words of a sheet meet the names of the rules.
#pragma once

#include <string>
#include <string_view>

namespace sw::syntax {

// `Witch's Cat` gives `witchs_cat`. Empty if it has no Latin letter.
std::string name_from(std::string_view words);

// What `maxHp`, `Max HP` and `max_hp` have in common.
std::string any_spelling(std::string_view words);

std::string lower_case(std::string_view text);

}  // namespace sw::syntax
