#include "analysis/diff/matching.h"

#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include "base/text.h"

namespace sw {
namespace {

// Each round of looking for renames words both packs again, and settles one more link of a chain of them.
constexpr int rename_rounds = 24;

std::string sorted_text(std::vector<std::string> lines) {
  std::ranges::sort(lines);
  std::string out;
  for (const std::string& line : lines) out += line + '\n';
  return out;
}

// All that can be said of each unmatched item without its name. Other unmatched items appear in it as "?".
struct Portraits {
  explicit Portraits(const Outline& outline) {
    std::vector<std::vector<std::string>> mentions(outline.items.size());
    users.resize(outline.items.size());
    for (const Item& item : outline.items) {
      std::vector<std::string> said;
      for (const Facts* facts : outline.all_facts(item)) {
        for (const Fact& fact : *facts) {
          said.push_back(join(fact.aspect, " ", fact.key, fact.body_key));
          for (size_t i = 0; i < fact.mentions.size(); ++i) {
            if (outline.items[fact.mentions[i]].counterpart != no_id) continue;
            if (item.counterpart != no_id) users[fact.mentions[i]].insert(item.identity);
            mentions[fact.mentions[i]].push_back(join(item.identity, " ", said.back(), " ", i));
          }
        }
      }
      definition.push_back(item.counterpart == no_id ? sorted_text(std::move(said)) : "");
    }
    for (auto& lines : mentions) uses.push_back(sorted_text(std::move(lines)));
  }

  std::vector<std::string> definition;
  std::vector<std::string> uses;
  std::vector<std::set<std::string>> users;  // The matched items that mention it, in whatever way.
};

class Matcher {
 public:
  Matcher(Outline& before, Outline& after) : sides_{&before, &after} {}

  void run() {
    match_names();
    for (int round = 0; round < rename_rounds && may_have_renames(); ++round) {
      gather_facts(false);
      if (!match_renames()) break;
      match_names();
    }
    gather_facts(true);
  }

 private:
  // What a counterpart must have too. Empty leaves the item out.
  using Trait = std::function<std::string(int side, Id position, const Item& item)>;

  void pair(Id old_position, Id new_position) {
    sides_[0]->items[old_position].counterpart = new_position;
    sides_[1]->items[new_position].counterpart = old_position;
  }

  // Pairs the unmatched items of a sort that alone have some trait on each side. With `in_order`, so do groups of
  // equal size, which is harmless when the trait is all there is to know.
  bool pair_by(const Trait& trait, bool in_order = false) {
    std::map<std::pair<ItemSort, std::string>, std::array<std::vector<Id>, 2>> groups;
    for (const int side : {0, 1}) {
      const std::vector<Item>& items = sides_[side]->items;
      for (Id i = 0; i < items.size(); ++i) {
        std::string key = items[i].counterpart == no_id ? trait(side, i, items[i]) : "";
        if (!key.empty()) groups[{items[i].sort, std::move(key)}][side].push_back(i);
      }
    }
    bool found = false;
    for (const auto& [key, group] : groups) {
      if (group[0].size() != group[1].size() || (group[0].size() > 1 && !in_order)) continue;
      for (size_t i = 0; i < group[0].size(); ++i) pair(group[0][i], group[1][i]);
      found = true;
    }
    return found;
  }

  // `trait` among the items of the same owner; nothing while that is unmatched.
  [[nodiscard]] std::string within_owner(int side, const Item& item, const std::string& trait) const {
    if (trait.empty()) return "";
    if (item.owner == no_id) return trait;
    const Id other = sides_[side]->items[item.owner].counterpart;
    if (other == no_id) return "";
    // A slot may share its name with a member.
    const bool slot = item.sort == ItemSort::Member && sides_[side]->rules.members[item.id].form == Form::Slot;
    return join(side == 0 ? other : item.owner, slot ? " slot " : " ", trait);
  }

  void match_names() {
    // The name that it was first given outlives every `rename`, even one that swaps two names.
    const Trait first_name = [&](int side, Id, const Item& item) {
      const Named& named = *item.named;
      return within_owner(side, item, named.former_names.empty() ? named.name : named.former_names.front());
    };
    const Trait name = [&](int side, Id, const Item& item) { return within_owner(side, item, item.named->name); };
    while (pair_by(first_name) || pair_by(name) || pair_former_names()) {
    }
  }

  // Between two renames of one thing, from a pack to a copy with one rename written in, or by `was`.
  bool pair_former_names() {
    for (const int renamed : {1, 0}) {
      for (size_t age = 0;; ++age) {
        bool any = false;
        const bool found = pair_by([&](int side, Id, const Item& item) {
          if (side != renamed) return within_owner(side, item, item.named->name);
          std::vector<std::string> former = item.named->former_names;
          std::ranges::copy(item.named->saved_names, std::back_inserter(former));
          any = any || age < former.size();
          return age < former.size() ? within_owner(side, item, former[age]) : "";
        });
        if (found) return true;
        if (!any) break;
      }
    }
    return false;
  }

  [[nodiscard]] bool may_have_renames() const {
    const auto unmatched = [](const Item& item) { return item.counterpart == no_id; };
    return std::ranges::any_of(sides_[0]->items, unmatched) && std::ranges::any_of(sides_[1]->items, unmatched);
  }

  // From the strongest evidence to the weakest. The first that pairs anything ends the round.
  bool match_renames() {
    const std::array portraits = {Portraits(*sides_[0]), Portraits(*sides_[1])};
    const Trait everything = [&](int side, Id i, const Item& item) {
      // Two unused numbers or empty effects say too little to be taken for one another.
      const std::string& uses = portraits[side].uses[i];
      if (uses.empty() && !is_distinctive(*sides_[side], item)) return std::string();
      return within_owner(side, item, join(portraits[side].definition[i], "\n\n", uses));
    };
    const Trait labelled = [&](int side, Id i, const Item& item) {
      const std::string& label = item.named->label;
      return label.empty() ? label : within_owner(side, item, join(portraits[side].definition[i], "\n\n", label));
    };
    const Trait label = [&](int side, Id, const Item& item) { return within_owner(side, item, item.named->label); };
    const Trait definition = [&](int side, Id i, const Item& item) {
      return is_distinctive(*sides_[side], item) ? within_owner(side, item, portraits[side].definition[i]) : "";
    };
    // A member or a parameter may have moved to a parent or a child.
    const Trait moved = [&](int side, Id, const Item& item) {
      const bool movable = item.sort == ItemSort::Member || item.sort == ItemSort::Field;
      return movable && has_relative(side, item) ? item.named->name : "";
    };
    // What uses it may have been edited at the same time.
    const Trait same_users = [&](int side, Id i, const Item& item) {
      const std::set<std::string>& users = portraits[side].users[i];
      if (users.empty() || portraits[side].definition[i].empty()) return std::string();
      return within_owner(side, item, portraits[side].definition[i] + sorted_text({users.begin(), users.end()}));
    };
    // With no label and no use to tell them apart, two that say the same are the same.
    const Trait plain = [&](int side, Id i, const Item& item) {
      const bool unlabelled = item.named->label.empty() && portraits[side].uses[i].empty();
      return unlabelled && item.sort <= ItemSort::Enum ? within_owner(side, item, portraits[side].definition[i]) : "";
    };
    return pair_by(labelled) || pair_by(everything) || pair_by(moved) || pair_by(label) || pair_by(definition) ||
           pair_by(everything, true) || pair_by(same_users) || pair_by(plain);
  }

  static bool is_distinctive(const Outline& outline, const Item& item) {
    if (item.sort == ItemSort::Constant || item.sort > ItemSort::Enum) return false;
    if (item.sort == ItemSort::Member) return outline.definition(no_id, item.id).form != Form::Input;
    const auto says_something = [](const Fact& fact) { return !fact.minor && fact.aspect != "family"; };
    return item.sort != ItemSort::Effect || std::ranges::any_of(item.facts, says_something);
  }

  // Whether the other side has an unmatched item of this name, in an ancestor or a descendant of this one's owner.
  [[nodiscard]] bool has_relative(int side, const Item& item) const {
    const Outline& other = *sides_[1 - side];
    const Id twin = sides_[side]->items[item.owner].counterpart;
    if (twin == no_id) return false;
    const auto is_a = [&](Id a, Id b) {
      return item.sort == ItemSort::Member ? other.rules.is_a(a, b) : other.rules.effects[a].is_a(b);
    };
    return std::ranges::any_of(other.items, [&](const Item& candidate) {
      if (candidate.sort != item.sort || candidate.counterpart != no_id) return false;
      const Id here = other.items[twin].id;
      const Id there = other.items[candidate.owner].id;
      return candidate.named->name == item.named->name && (is_a(here, there) || is_a(there, here));
    });
  }

  // Until it is `final`, the unmatched items all look alike, so that facts which differ only in them compare equal.
  void gather_facts(bool final) {
    for (const int side : {0, 1}) {
      std::vector<Item>& items = sides_[side]->items;
      for (Id i = 0; i < items.size(); ++i) {
        Item& item = items[i];
        if (item.counterpart == no_id) {
          item.identity = final ? join(side == 0 ? "#old" : "#new", i) : "?";
        } else {
          item.identity = join("#", side == 0 ? item.counterpart : i);
          if (side == 0) item.alias = sides_[1]->items[item.counterpart].named;
        }
      }
      sides_[side]->gather_facts();
    }
  }

  std::array<Outline*, 2> sides_;
};

}  // namespace

void match_items(Outline& before, Outline& after) { Matcher(before, after).run(); }

}  // namespace sw
