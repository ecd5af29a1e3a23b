#include <nlohmann/json.hpp>

#include "report/saves/save_reports.h"
#include "report/text_table.h"

namespace sw {
namespace {

std::string_view about_word(SaveFact::About about) {
  switch (about) {
    case SaveFact::Fingerprint: return "rules";
    case SaveFact::Clock: return "clock";
    case SaveFact::Generator: return "generator";
    case SaveFact::Entity: return "entity";
    case SaveFact::Member: return "member";
    case SaveFact::Instance: return "instance";
    case SaveFact::Timer: return "timer";
    case SaveFact::Order: return "order";
    case SaveFact::Other: break;
  }
  return "other";
}

// Where one save lacks an entity, the later ones of its kind have other numbers.
std::string entity_words(const SaveDifference& difference, const SaveNames& saves) {
  const auto& [first, second] = difference.entity;
  if (first.empty() || second.empty() || first == second) return first.empty() ? second : first;
  return join(first, " (", second, " in ", saves[1], ")");
}

std::string difference_sentence(const SaveDifference& difference, const SaveNames& saves) {
  std::string owner = difference.instance;
  add_to_list(owner, entity_words(difference, saves), " on ");
  if (difference.what.empty()) return join(owner, " is only in ", saves[difference.values[0] ? 0 : 1]);
  const std::string subject = difference.about == SaveFact::Member ? join(difference.what, " of ", owner)
                              : owner.empty()                      ? difference.what
                                                                   : join("for ", owner, ", ", difference.what);
  return join(subject, " is ", difference.values[0].value_or("missing"), " in ", saves[0], ", and ",
              difference.values[1].value_or("missing"), " in ", saves[1]);
}

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace

std::string differences_text(std::span<const SaveDifference> differences, const SaveNames& saves, const Style& style) {
  if (differences.empty()) return style.paint(Ink::Good, "The saves hold the same state") + "\n";
  TextTable table("", 2);
  table.row({{}, {}, {}, {saves[0], Ink::Bold}, {saves[1], Ink::Bold}});
  for (const SaveDifference& difference : differences) {
    table.row({{entity_words(difference, saves), Ink::Accent},
               {difference.instance},
               {difference.what},
               {difference.values[0].value_or("missing")},
               {difference.values[1].value_or("missing")}});
  }
  return join(style.paint(Ink::Bold, counted(differences.size(), "difference")),
              ". The first: ", printable(difference_sentence(differences[0], saves)), "\n\n", table.render(style));
}

void add_differences(Json& reply, std::span<const SaveDifference> differences, const SaveNames& saves) {
  reply["same"] = differences.empty();
  Json& list = reply["differences"] = Json::array();
  for (const SaveDifference& difference : differences) {
    const auto& [first, second] = difference.values;
    list.push_back({{"about", about_word(difference.about)},
                    {"entity", Json::array({or_null(difference.entity[0]), or_null(difference.entity[1])})},
                    {"instance", or_null(difference.instance)},
                    {"what", or_null(difference.what)},
                    {"values", Json::array({first ? Json(*first) : Json(), second ? Json(*second) : Json()})},
                    {"text", difference_sentence(difference, saves)}});
  }
}

}  // namespace sw
