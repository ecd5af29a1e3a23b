#include <algorithm>
#include <nlohmann/json.hpp>

#include "api/tools/call.h"
#include "report/catalog.h"
#include "report/shown.h"
#include "report/text_table.h"

namespace sw {
namespace {

void run_packs(Call& call) {
  Json packs = Json::array();
  TextTable table;
  for (const std::string& name : call.files.bundled_names()) {
    const std::shared_ptr<const Pack> pack =
        call.files.open(PackAddress{{name + "/pack.stat", true}, {}}, call.problems);
    if (!pack) continue;
    packs.push_back(Json::object());
    add_catalog_heading(packs.back(), *pack, CatalogFilter(""));

    const Rules& rules = pack->rules;
    const auto count_shown = [&](const auto& list) {
      return static_cast<size_t>(std::ranges::count_if(list, [&](const auto& one) { return is_shown(rules, one); }));
    };
    std::string contents =
        counted(count_shown(rules.members), "stat") + ", " + counted(count_shown(rules.effects), "effect");
    if (!pack->revisions.empty()) add_to_list(contents, counted(pack->revisions.size(), "revision"));
    if (!pack->variants.empty()) add_to_list(contents, counted(pack->variants.size(), "variant"));
    table.row({{name, Ink::Accent}, {rules.title, Ink::Bold}});
    for (const std::string& line : wrap_words(rules.doc, 88)) table.row({{}, {line}});
    table.row({{}, {contents, Ink::Dim}});
  }
  call.reply["packs"] = std::move(packs);
  call.print(table.render(call.style));
}

}  // namespace

Command packs_command() {
  return {.name = "packs", .summary = "List the bundled packs", .example = "statwright packs", .run = run_packs};
}

}  // namespace sw
