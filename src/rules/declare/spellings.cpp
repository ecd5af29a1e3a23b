// The other ways in which a sheet, or a formula about its rows, may name a thing.
#include <algorithm>

#include "rules/declare/builder.h"
#include "syntax/lexer.h"
#include "syntax/spelling.h"

namespace sw {

void Builder::declare_spellings() {
  std::vector<std::pair<const syntax::Head*, Symbol>> rows;
  for (const syntax::Decl* decl : draft_.declarations) {
    if (decl->removed) continue;
    if (const Id of = decl->as<syntax::Enum>() ? rules_.find(Sort::Enum, decl->name.text) : no_id; of != no_id)
      spell_members(of, decl->as<syntax::Enum>()->members);
    const Sort sort = decl->as<syntax::Effect>() ? Sort::Effect : Sort::Preset;
    const Id id = decl->as<syntax::Effect>() || decl->as<syntax::Preset>() ? rules_.find(sort, decl->name.text) : no_id;
    if (id != no_id) rows.emplace_back(decl, Symbol{sort, id});
  }
  for (const auto& [head, symbol] : rows) rules_.spellings.emplace(syntax::any_spelling(head->name.text), symbol);
  for (const auto& [head, symbol] : rows) {
    if (!head->label.empty()) rules_.spellings.emplace(syntax::any_spelling(head->label), symbol);
    if (!head->key.empty()) rules_.spellings.emplace(key_spelling(head->key), symbol);
    const std::string alias = head->has_alias ? syntax::lower_case(head->name.text) : "";
    const auto has_member = [&](const Kind& kind) { return kind.members.contains(alias); };
    if (syntax::is_name(alias) && alias != "now" && !rules_.type_names.contains(alias) &&
        !rules_.enum_member_names.contains(alias) && std::ranges::none_of(rules_.kinds, has_member))
      rules_.value_names.try_emplace(alias, symbol);
  }
}

void Builder::spell_members(Id of, std::span<const syntax::Enum::Member> members) {
  auto& spellings = rules_.enums[of].spellings;
  if (members.size() != rules_.enums[of].members.size()) return;
  for (Id i = 0; i < members.size(); ++i) spellings.try_emplace(syntax::any_spelling(members[i].name.text), i);
  for (Id i = 0; i < members.size(); ++i) {
    if (!members[i].label.empty()) spellings.try_emplace(syntax::any_spelling(members[i].label), i);
    if (!members[i].key.empty()) spellings.try_emplace(key_spelling(members[i].key), i);
    for (const std::string& former : members[i].former_names) spellings.try_emplace(syntax::any_spelling(former), i);
    const std::string alias = members[i].has_alias ? syntax::lower_case(members[i].name.text) : "";
    if (!syntax::is_name(alias)) continue;
    auto& owners = rules_.enum_member_names[alias];
    const auto at = std::ranges::lower_bound(owners, std::pair(of, Id{0}));
    if (at == owners.end() || at->first != of) owners.insert(at, {of, i});
  }
  spellings.erase("");
}

}  // namespace sw
