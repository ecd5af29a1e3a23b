#include "analysis/diff/edits.h"

#include <algorithm>
#include <deque>
#include <set>

#include "analysis/diff/alignment.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"

namespace sw {
namespace {

std::string spaced(std::initializer_list<std::string_view> parts) {
  std::string out;
  for (const std::string_view part : parts) out += join(out.empty() || part.empty() ? "" : " ", part);
  return out;
}

std::string fact_value(const Fact& fact) {
  return spaced({fact.text, fact.condition, fact.body.empty() ? "" : join("{ ", flattened(fact.body), " }")});
}

std::vector<std::string> trimmed_lines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    lines.push_back(flattened(line));
  }
  return lines;
}

class FactComparer {
 public:
  FactComparer(Facts& before, Facts& after)
      : before_(before), after_(after), old_of_(after.size(), no_id), new_of_(before.size(), no_id) {}

  std::vector<Edit> run() {
    pair_up([](const Fact& fact) { return join(fact.aspect, "\n", fact.key, fact.body_key); });
    pair_up([](const Fact& fact) { return join(fact.aspect, "\n", fact.key); });
    pair_up([](const Fact& fact) { return fact.aspect; });
    for (Id i = 0; i < after_.size(); ++i) {
      if (old_of_[i] == no_id) {
        alone(RuleChange::Added, after_[i], position_phrase(i));
      } else {
        compare(before_[old_of_[i]], after_[i]);
      }
    }
    for (Id i = 0; i < before_.size(); ++i) {
      if (new_of_[i] == no_id) alone(RuleChange::Removed, before_[i], "");
    }
    std::map<std::string_view, std::vector<Id>> sequences;
    for (Id i = 0; i < after_.size(); ++i) {
      const std::string& sequence = after_[i].sequence;
      const bool kept = old_of_[i] != no_id && before_[old_of_[i]].sequence == sequence;
      if (kept && !sequence.empty()) sequences[sequence].push_back(i);
    }
    for (const auto& [sequence, members] : sequences) compare_order(members);
    return std::move(edits_);
  }

 private:
  template <typename Trait>
  void pair_up(const Trait& trait) {
    std::map<std::string, std::deque<Id>> waiting;
    for (Id i = 0; i < before_.size(); ++i) {
      if (new_of_[i] == no_id) waiting[trait(before_[i])].push_back(i);
    }
    for (Id i = 0; i < after_.size() && !waiting.empty(); ++i) {
      const auto found = old_of_[i] == no_id ? waiting.find(trait(after_[i])) : waiting.end();
      if (found == waiting.end() || found->second.empty()) continue;
      old_of_[i] = found->second.front();
      new_of_[old_of_[i]] = i;
      found->second.pop_front();
    }
  }

  [[nodiscard]] std::string position_phrase(Id step) const {
    if (after_[step].sequence != "steps") return "";
    const auto fixed = [&](Id i) { return i < after_.size() && after_[i].about.starts_with("step"); };
    if (fixed(step - 1)) return ", after " + after_[step - 1].about;
    return fixed(step + 1) ? ", before " + after_[step + 1].about : "";
  }

  void alone(RuleChange::What what, Fact& fact, const std::string& position) {
    fact.changed = true;
    if (fact.echo) return;
    const bool added = what == RuleChange::Added;
    const std::string value = fact_value(fact);
    edits_.push_back({what, fact.about, added ? "" : value, added ? value : "",
                      spaced({added ? "added" : "removed", fact.about, value}) + position,
                      join(added ? "+" : "-", fact.aspect, "\n", fact.key, fact.body_key)});
    edits_.back().facts[added] = &fact;
  }

  void compare(Fact& old_fact, Fact& new_fact) {
    old_fact.twin = &new_fact;
    new_fact.twin = &old_fact;
    if (old_fact.key == new_fact.key && old_fact.body_key == new_fact.body_key) return;
    old_fact.changed = new_fact.changed = true;
    const size_t first = edits_.size();
    if (old_fact.key != new_fact.key) compare_values(old_fact, new_fact);
    if (old_fact.body_key != new_fact.body_key) compare_bodies(old_fact, new_fact);
    if (edits_.size() == first) compare_meanings(old_fact, new_fact);
    for (size_t i = first; i < edits_.size(); ++i) edits_[i].facts = {&old_fact, &new_fact};
  }

  // The same words mean another thing once parameters have changed places, or a declaration was made anew.
  void compare_meanings(const Fact& old_fact, const Fact& new_fact) {
    const auto in_full = [](const Facts& facts, const Fact& fact) {
      const auto parameters = std::ranges::find(facts, "parameters", &Fact::aspect);
      return spaced({parameters == facts.end() || &*parameters == &fact ? "" : parameters->text, fact_value(fact)});
    };
    const std::string was = in_full(before_, old_fact);
    const std::string is = in_full(after_, new_fact);
    const std::string phrase = was == is ? is + ", whose names now mean something else" : spaced({was, "→", is});
    edits_.push_back({RuleChange::Changed, new_fact.about, was, is, spaced({new_fact.about, phrase}),
                      join(new_fact.aspect, "\n", old_fact.key, old_fact.body_key, new_fact.key, new_fact.body_key)});
  }

  void compare_values(const Fact& old_fact, const Fact& new_fact) {
    // A condition that has not changed would only bury what has.
    const bool same_condition = old_fact.condition == new_fact.condition;
    std::string was = spaced({old_fact.text, same_condition ? "" : old_fact.condition});
    std::string is = spaced({new_fact.text, same_condition ? "" : new_fact.condition});
    std::string about = new_fact.about;
    if (old_fact.about != about) {
      was = spaced({old_fact.about, was});
      is = spaced({about, is});
      about.clear();
    }
    if (was == is) return;
    edits_.push_back({RuleChange::Changed, about, was, is, spaced({about, was, "→", is}),
                      join(new_fact.aspect, "\n", old_fact.key, new_fact.key)});
  }

  void compare_bodies(const Fact& old_fact, const Fact& new_fact) {
    const std::vector<std::string> old_lines = trimmed_lines(old_fact.body);
    const std::vector<std::string> new_lines = trimmed_lines(new_fact.body);
    const auto stretch = [](const std::vector<std::string>& lines, size_t from, size_t to) {
      std::string text;
      for (size_t i = from; i < to; ++i) text += lines[i] + '\n';
      return flattened(text);
    };
    auto anchors = common_run(old_lines, new_lines);
    anchors.emplace_back(old_lines.size(), new_lines.size());

    const std::string about = spaced({new_fact.about, new_fact.text});
    size_t old_from = 0;
    size_t new_from = 0;
    for (const auto& [old_to, new_to] : anchors) {
      const std::string was = stretch(old_lines, old_from, old_to);
      const std::string is = stretch(new_lines, new_from, new_to);
      const std::string identity = join(new_fact.aspect, "\n", old_fact.body_key, new_fact.body_key, old_from);
      old_from = old_to + 1;
      new_from = new_to + 1;
      if (was == is) continue;
      const auto what = was.empty() ? RuleChange::Added : is.empty() ? RuleChange::Removed : RuleChange::Changed;
      const std::string phrase = was.empty() ? "added " + is : is.empty() ? "removed " + was : spaced({was, "→", is});
      edits_.push_back({what, about, was, is, about.empty() ? phrase : join(about, ", ", phrase), identity});
    }
  }

  // `members` are positions among the new facts. As few as possible are said to have moved.
  void compare_order(const std::vector<Id>& members) {
    std::vector<Id> as_before = members;
    std::ranges::sort(as_before, {}, [&](Id i) { return old_of_[i]; });
    if (as_before == members) return;
    const auto as_text = [](const std::vector<Id>& positions) {
      std::vector<std::string> list(positions.size());
      std::ranges::transform(positions, list.begin(), [](Id i) { return join(i); });
      return list;
    };
    std::set<Id> stayed;
    for (const auto& [from, to] : common_run(as_text(as_before), as_text(members))) stayed.insert(members[to]);

    for (const Id moved : members) {
      if (stayed.contains(moved)) continue;
      // It is placed by the farthest one that it has passed.
      Id passed = no_id;
      for (const Id other : stayed) {
        const bool crossed = (other < moved) != (old_of_[other] < old_of_[moved]);
        if (crossed && (other < moved || passed == no_id)) passed = other;
      }
      if (passed == no_id) passed = members[moved == members[0] ? 1 : 0];
      reorder(moved, passed);
    }
  }

  void reorder(Id moved, Id passed) {
    Fact& fact = after_[moved];
    fact.changed = before_[old_of_[moved]].changed = true;
    const auto title = [](const Fact& of) { return of.sequence == "steps" ? of.about : fact_phrase(of); };
    const std::string other = title(after_[passed]);
    const std::string is = join(passed < moved ? "after " : "before ", other);
    const std::string was = join(passed < moved ? "before " : "after ", other);
    edits_.push_back({RuleChange::Reordered,
                      title(fact),
                      was,
                      is,
                      join(title(fact), " now comes ", is),
                      join("order ", fact.aspect, "\n", fact.key),
                      {&before_[old_of_[moved]], &fact}});
  }

  Facts& before_;
  Facts& after_;
  std::vector<Id> old_of_;
  std::vector<Id> new_of_;
  std::vector<Edit> edits_;
};

}  // namespace

std::vector<Edit> compare_facts(Facts& before, Facts& after) { return FactComparer(before, after).run(); }

std::string fact_phrase(const Fact& fact) { return spaced({fact.about, fact_value(fact)}); }

}  // namespace sw
