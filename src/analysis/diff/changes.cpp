#include "analysis/diff/changes.h"

#include <algorithm>
#include <array>
#include <set>

#include "analysis/diff/edits.h"
#include "analysis/diff/matching.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"

namespace sw {
namespace {

std::string sort_word(const Outline& outline, const Item& item) {
  constexpr std::array sorts = {"clock",    "kind",  "",       "effect", "preset", "constant",
                                "function", "table", "action", "event",  "layer",  "enum"};
  if (item.sort == ItemSort::Member) return std::string(form_name(outline.rules.members[item.id].form));
  return sorts[static_cast<size_t>(std::min(item.sort, ItemSort::Enum))];
}

bool is_hidden(const Outline& outline, const Item& item) {
  if (item.sort == ItemSort::Kind) return is_hidden_kind(outline.rules, item.id);
  return item.named->display.hidden || (item.owner != no_id && is_hidden(outline, outline.items[item.owner]));
}

class ChangeFinder {
 public:
  explicit ChangeFinder(Comparison& comparison)
      : out_(comparison), before_(comparison.before), after_(comparison.after) {}

  void run() {
    edits_.resize(after_.items.size());
    for (Id i = 0; i < after_.items.size(); ++i) {
      Item& item = after_.items[i];
      if (item.counterpart == no_id) continue;
      Item& old_item = before_.items[item.counterpart];
      edits_[i] = compare_facts(old_item.facts, item.facts);
      if (old_item.named->name != item.named->name)
        out_.renames.push_back({old_item.named->name, item.named->name, is_hidden(after_, item)});
    }

    for (Id i = 0; i < after_.items.size(); ++i) {
      const Item& item = after_.items[i];
      if (item.counterpart != no_id && item.sort == ItemSort::Member) compare_member(item);
      for (const Edit& edit : edits_[i]) {
        if (&source_of(item, edit) == &edit) told_[&edit] = report(item, edit);
      }
    }
    for (Id i = 0; i < after_.items.size(); ++i) {
      for (const Edit& edit : edits_[i]) note(edit, told_.at(&source_of(after_.items[i], edit)));
    }
    report_unmatched(after_, RuleChange::Added);
    report_unmatched(before_, RuleChange::Removed);
  }

 private:
  // The edit as the item's farthest ancestor has it. That is the one that is told.
  [[nodiscard]] const Edit& source_of(const Item& item, const Edit& edit) const {
    const Rules& rules = after_.rules;
    const Edit* source = &edit;
    const auto look_in = [&](const Named& ancestor) {
      const std::vector<Edit>& edits = edits_[after_.item_of(ancestor)];
      const auto found = std::ranges::find(edits, edit.identity, &Edit::identity);
      if (found != edits.end()) source = &*found;
      return found != edits.end();
    };
    if (item.sort == ItemSort::Kind) {
      for (Id kind = rules.kinds[item.id].parent; kind != no_id; kind = rules.kinds[kind].parent)
        look_in(rules.kinds[kind]);
    } else if (item.sort == ItemSort::Effect) {
      size_t fewest = rules.effects[item.id].families.size();
      for (const Id family : rules.effects[item.id].families) {
        const Effect& ancestor = rules.effects[family];
        if (ancestor.display.hidden && !item.named->display.hidden) continue;
        if (ancestor.families.size() < fewest && look_in(ancestor)) fewest = ancestor.families.size();
      }
    }
    return *source;
  }

  static void note(const Edit& edit, Id change) {
    for (Fact* fact : edit.facts) {
      if (fact && std::ranges::count(fact->changes, change) == 0) fact->changes.push_back(change);
    }
  }

  // A member is compared for each kind that has it in both packs, and each edit is told of the first kind to show it.
  void compare_member(const Item& item) {
    const Rules& rules = after_.rules;
    const Member& member = rules.members[item.id];
    const Id old_member = before_.items[item.counterpart].id;
    std::map<std::pair<const Definition*, const Definition*>, std::vector<Edit>> compared;
    std::map<std::pair<Id, std::string>, Id> told;  // By kind and identity.

    for (Id kind = member.kind; kind <= rules.kinds[member.kind].last_descendant; ++kind) {
      const Id old_kind = after_.item(rules.kinds[kind]).counterpart;
      if (old_kind == no_id) continue;
      const std::pair both(&before_.definition(before_.items[old_kind].id, old_member),
                           &after_.definition(kind, item.id));
      if (!compared.contains(both)) {
        compared[both] = compare_facts(before_.definitions[both.first], after_.definitions[both.second]);
      }
      for (const Edit& edit : compared[both]) {
        const auto above = told.find({rules.kinds[kind].parent, edit.identity});
        const Id change = above != told.end()
                              ? above->second
                              : report(item, member_subject(after_, member, kind, member.title()), edit);
        if (above == told.end() && is_hidden_kind(rules, kind)) out_.changes[change].hidden = true;
        note(edit, told[{kind, edit.identity}] = change);
      }
    }
  }

  static std::string member_subject(const Outline& outline, const Member& member, Id kind, const std::string& title) {
    const auto namesake = [&](const Member& other) { return other.name == member.name && other.kind != member.kind; };
    if (kind == member.kind && std::ranges::none_of(outline.rules.members, namesake)) return title;
    return join(title, " (", outline.rules.kinds[kind].title(), ")");
  }

  // A field's value is told of the member that has it: "Ember: power 40 → 50".
  Id report(const Item& item, const Edit& edit) {
    if (item.sort != ItemSort::Attribute) return report(item, item.named->title(), edit);
    const Item& owner = after_.items[item.owner];
    const Id member = edit.facts[1]->target;
    const Id id = member == no_id ? report(owner, join(item.named->title(), " (", owner.named->title(), ")"), edit)
                                  : report(after_.items[member], after_.items[member].named->title(), edit);
    out_.changes[id].hidden = out_.changes[id].hidden || item.named->display.hidden;
    return id;
  }

  Id report(const Item& item, const std::string& subject, const Edit& edit) {
    // A revision writes its new value far from the declaration, which still shows the old one.
    const Expr* formula = edit.facts[1] ? edit.facts[1]->formula : nullptr;
    const Place place = formula && formula->place.source ? formula->place : item.named->place;
    out_.changes.push_back({edit.what, sort_word(after_, item), item.named->name, subject, edit.about, edit.before,
                            edit.after, join(subject, ": ", edit.phrase), Location(place)});
    for (const Fact* fact : edit.facts) out_.changes.back().in_full += (fact ? fact_phrase(*fact) : "") + "\n";
    out_.changes.back().hidden = is_hidden(after_, item) || std::ranges::all_of(edit.facts, [](const Fact* fact) {
                                   return !fact || fact->hidden;
                                 });
    return static_cast<Id>(out_.changes.size() - 1);
  }

  void report_unmatched(Outline& outline, RuleChange::What what) {
    for (Item& item : outline.items) {
      if (item.counterpart != no_id || item.sort > ItemSort::Enum) continue;
      for (Fact& fact : item.facts) {
        fact.changed = true;
        fact.changes = {static_cast<Id>(out_.changes.size())};
      }
      if (item.owner != no_id && outline.items[item.owner].counterpart == no_id) continue;  // It goes with its kind.

      RuleChange change{.what = what, .sort = sort_word(outline, item), .name = item.named->name};
      change.location = Location(item.named->place);
      change.hidden = is_hidden(outline, item);
      change.subject = item.named->title();
      std::string title = change.subject;
      if (item.sort == ItemSort::Member) {
        const Member& member = outline.rules.members[item.id];
        title = member_subject(outline, member, member.kind, in_sentence(member));
      }
      const bool added = what == RuleChange::Added;
      (added ? change.after : change.before) = introduction(outline, item);
      const bool plain = item.sort == ItemSort::Member || item.sort == ItemSort::Effect;
      change.text =
          join(added ? "Added: " : "Removed: ", plain && change.sort != "slot" ? "" : change.sort + " ", title);
      if (!change.after.empty()) change.text += " — " + change.after;
      for (const Item& part : item.sort == ItemSort::Kind ? std::span(outline.items) : std::span(&item, 1)) {
        if (&part != &item && part.owner != outline.item_of(*item.named)) continue;
        for (const Facts* facts : outline.all_facts(part)) {
          for (const Fact& fact : *facts) change.in_full += join(part.named->name, fact_phrase(fact), "\n");
        }
      }
      out_.changes.push_back(std::move(change));
    }
  }

  // The main things that an item says for itself.
  static std::string introduction(const Outline& outline, const Item& item) {
    constexpr size_t most_phrases = 8;
    std::set<std::string> inherited;
    for (const Id parent : outline.parents(item)) {
      for (const Fact& fact : outline.items[parent].facts) inherited.insert(fact.aspect + fact.key + fact.body_key);
    }
    std::string text;
    size_t count = 0;
    for (const Fact& fact : outline.facts(item)) {
      if (fact.minor || fact.hidden || inherited.contains(fact.aspect + fact.key + fact.body_key)) continue;
      if (++count > most_phrases) return text + "; …";
      text += join(text.empty() ? "" : "; ", fact_phrase(fact));
    }
    return text;
  }

  Comparison& out_;
  Outline& before_;
  Outline& after_;
  std::vector<std::vector<Edit>> edits_;  // By item of the new pack, with those that it inherits.
  std::map<const Edit*, Id> told_;
};

}  // namespace

bool is_hidden_kind(const Rules& rules, Id kind) {
  return std::ranges::all_of(std::span(rules.kinds).subspan(kind, rules.kinds[kind].last_descendant - kind + 1),
                             [](const Kind& one) { return one.display.hidden; });
}

Comparison::Comparison(const Rules& old_rules, const Rules& new_rules) : before(old_rules), after(new_rules) {
  match_items(before, after);
  ChangeFinder(*this).run();
}

Twins Comparison::ids(const Named& named, int side) const {
  if (!(*this)[side].lists(named)) return {no_id, no_id};
  const Item& item = (*this)[side].item(named);
  Twins both;
  both[side] = item.id;
  both[1 - side] = item.counterpart == no_id ? no_id : (*this)[1 - side].items[item.counterpart].id;
  return both;
}

}  // namespace sw
