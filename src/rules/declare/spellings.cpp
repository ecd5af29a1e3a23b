// The other ways in which a sheet, a save, or a formula about a sheet's rows may name a thing.
#include <algorithm>
#include <functional>

#include "base/ranges.h"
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
        !rules_.enum_member_names.contains(alias) && ranges::none_of(rules_.kinds, has_member))
      rules_.value_names.try_emplace(alias, symbol);
  }
}

// A name in a save must lead to one place. Only a stat, which no save holds, may take over an old name.
void Builder::check_saved_names() {
  const auto check = [&](const auto& list, const auto& named_of) {
    for (const auto& item : list) {
      const Named& renamed = named_of(item);
      for (size_t i = 0; i < renamed.saved_names.size() && spend(list.size() / 8, renamed.place); ++i) {
        const std::string& name = renamed.saved_names[i];
        const auto clash = ranges::find_if(list, [&](const auto& other) {
          return named_of(other).answers_to(name) || (&other < &item && named_of(other).was(name));
        });
        if (clash == list.end()) continue;
        diagnostics_.error(renamed.place,
                           join("a save's ", quote(name), " could be either ", quote(renamed.name), " or ",
                                quote(named_of(*clash).name)),
                           "a name after `was` must be out of use");
      }
    }
  };
  const std::identity itself;
  check(rules_.kinds, itself);
  check(rules_.effects, itself);
  for (const Enum& of : rules_.enums) check(of.members, itself);
  for (const Kind& kind : rules_.kinds) {
    std::vector<Id> saved;
    for (const Definition* definition : kind.definitions) {
      const Member& member = rules_.members[definition->member];
      if (!member.saved_names.empty() ||
          (member.form != Form::Stat && member.form != Form::Roll && member.form != Form::Slot))
        saved.push_back(definition->member);
    }
    check(saved, [&](Id id) -> const Named& { return rules_.members[id]; });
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
    const auto at = ranges::lower_bound(owners, std::pair(of, Id{0}));
    if (at == owners.end() || at->first != of) owners.insert(at, {of, i});
  }
  spellings.erase("");
}

}  // namespace sw
