#include "analysis/diff/asked.h"

#include <algorithm>

#include "analysis/character.h"
#include "analysis/diff/overrides.h"
#include "analysis/diff/ranges.h"
#include "analysis/diff/tally.h"
#include "analysis/diff/usage.h"
#include "analysis/sweep/table.h"
#include "analysis/wording/phrases.h"
#include "analysis/wording/printer.h"
#include "base/text.h"

namespace sw {
namespace {

// Keeps the difference between a wrong call and a problem in the rules.
void pass_on(const Problems& found, std::string_view prefix, Problems& problems) {
  for (Diagnostic diagnostic : found.list()) {
    diagnostic.message.insert(0, prefix);
    found.exit_code() == 1 ? problems.add(diagnostic) : problems.wrong_call(diagnostic.message, diagnostic.hint);
  }
}

class AskedQuestion {
 public:
  AskedQuestion(const PackPair& packs, const Comparison& comparison, const SweepRequest& asked,
                const Progress& progress, Problems& problems)
      : comparison_(comparison),
        asked_(asked),
        requests_{asked, asked},
        sandboxes_{Sandboxes(packs[0], asked.setup.world, progress), Sandboxes(packs[1], asked.setup.world, progress)},
        progress_(progress),
        problems_(problems) {
    for (const int side : {0, 1}) {
      SweepRequest& request = requests_[side];
      request.setup.who = in_words_of(comparison, side, request.setup.who);
      request.setup.after = in_words_of(comparison, side, request.setup.after);
      for (auto* texts : {&request.setup.steps, &request.setup.without, &request.over}) {
        for (std::string& text : *texts) text = in_words_of(comparison, side, text);
      }
      for (std::string& text : request.columns) {
        const std::string formula = split_column(text).second;
        text.replace(text.rfind(formula), formula.size(), in_words_of(comparison, side, formula));
      }
    }
  }

  std::optional<OutcomeSet> answer(ProbeOptions& options) {
    const bool has_who = !asked_.setup.who.empty();
    if (!reserve(1) || !(has_who ? prepare(problems_) : choose_kind())) return std::nullopt;
    OutcomeSet result{.asked = has_who || !asked_.over.empty() || !asked_.columns.empty()};
    if (!result.asked && !read_steps(options)) return std::nullopt;
    const std::array packs = {&sweeps_[0]->first_pack(), &sweeps_[1]->first_pack()};
    for (const Id change : overridden_changes(comparison_, packs, sweeps_[1]->first_steps()))
      result.unmeasured.push_back({change, "your question gives it the same value in both rules"});
    if (!result.asked) return result;

    if (!has_who && asked_.over.empty()) add_axes();
    if (asked_.columns.empty()) add_columns(false);
    if (!prepare(problems_)) return std::nullopt;
    if (asked_.columns.empty() && set_up_draws()) {
      add_columns(true);
      if (!prepare(problems_)) return std::nullopt;
    }
    return compare(result) ? std::optional(std::move(result)) : std::nullopt;
  }

 private:
  bool reserve(unsigned count) {
    return sandboxes_[0].reserve(count, problems_) && sandboxes_[1].reserve(count, problems_);
  }

  bool prepare(Problems& problems) {
    for (const int side : {1, 0}) {
      Problems found;
      sweeps_[side] = Sweep::prepare(sandboxes_[side][0], requests_[side], found);
      if (sweeps_[side] && problems.add(found.list())) continue;
      pass_on(found, side == 0 ? "in the old rules, " : "", problems);
      return false;
    }
    return true;
  }

  // What they mean for the probes, which have no use for a name.
  bool read_steps(ProbeOptions& options) {
    const Rules& rules = comparison_.after.rules;
    Setup setup = requests_[1].setup;
    setup.who.clear();
    TypedTexts texts;
    const std::optional<SetupPlan> plan = SetupPlan::read(rules, setup, texts, problems_);
    if (!plan) return false;
    for (const std::string& step : setup.steps) {
      const std::optional<TypedLet> let = split_let(step);
      if (!let || plan->reads(let->name) || rules.find(Sort::Constant, let->name) != no_id) continue;
      return problems_.wrong_call(join("nothing uses the name ", quote(let->name)),
                                  "use it in --column, --who or --do");
    }
    Problems without_self;
    options.has_self = !plan->compile(sandboxes_[1][0].pack(), {}, without_self);
    options.fixed = members_set_by(rules, sweeps_[1]->first_steps());
    return true;
  }

  // Without a WHO, the first kind that the question makes sense for.
  bool choose_kind() {
    const std::vector<Kind>& kinds = comparison_.after.rules.kinds;
    std::vector<Id> order;
    for (Id kind = root_kind; kind < kinds.size(); ++kind) {
      if (comparison_.ids(kinds[kind])[0] != no_id) order.push_back(kind);
    }
    // Parents come last, since they are often mere outlines of their children.
    std::ranges::stable_partition(order, [&](Id kind) { return kinds[kind].last_descendant == kind; });

    Problems first;
    for (const Id kind : order) {
      requests_[0].setup.who = comparison_.before.rules.kinds[comparison_.ids(kinds[kind])[0]].name;
      requests_[1].setup.who = kinds[kind].name;
      Problems later;
      if (prepare(kind == order[0] ? first : later)) return true;
    }
    pass_on(first, "", problems_);
    return false;
  }

  // A member of the new pack as the question's entity has it, or the world. Nothing unless both packs do.
  [[nodiscard]] std::optional<std::array<const Definition*, 2>> definitions_of(Id id) const {
    const Twins ids = id == no_id ? Twins{no_id, no_id} : comparison_.ids(comparison_.after.rules.members[id]);
    std::array<const Definition*, 2> found{};
    for (const int side : {0, 1}) {
      const Rules& rules = comparison_[side].rules;
      if (ids[side] == no_id) return std::nullopt;
      const Member& member = rules.members[ids[side]];
      if (member.kind != world_kind && !rules.is_a(sweeps_[side]->who_kind, member.kind)) return std::nullopt;
      found[side] = &comparison_[side].definition(sweeps_[side]->who_kind, ids[side]);
    }
    return found;
  }

  // Each input with a range that the columns rest on.
  void add_axes() {
    std::map<Id, CellsRead> inputs;
    for (const int side : {0, 1}) {
      const Rules& rules = comparison_[side].rules;
      Accesses roots;
      for (const SweepColumn& column : sweeps_[side]->columns) {
        const Accesses found = accesses_of(rules, *column.snippet->formula);
        const auto has = [&](Access::Kind kind) { return std::ranges::count(found, kind, &Access::kind) > 0; };
        if (!has(Access::Create)) std::ranges::copy(found, std::back_inserter(roots));
        partial_ = partial_ || has(Access::Call) || has(Access::Create);
      }
      Dependencies reads = ReachFinder(rules).reads(sweeps_[side]->who_kind, no_id, roots, true);
      partial_ = partial_ || reads.partial;
      for (const Id id : reads.members)
        inputs[comparison_.ids(rules.members[id], side)[1]].add(comparison_, side, reads.cells[id]);
    }
    const std::set<Id> fixed = members_set_by(comparison_.after.rules, sweeps_[1]->first_steps());
    const std::vector<double> landmarks = changed_numbers();
    for (const auto& [id, cells] : inputs) {
      const auto pair = definitions_of(id);
      if (pair && !fixed.contains(id) && !add_axis(*pair, cells, landmarks))
        held_.push_back(input_title(comparison_.after.rules.members[id]));
    }
  }

  [[nodiscard]] std::vector<double> changed_numbers() const {
    constexpr size_t most = 16;
    std::vector<double> numbers;
    const Claims claims(comparison_);
    for (const Claim& claim : claims.list) std::ranges::copy(claim.numbers, std::back_inserter(numbers));
    thin_out(numbers, most);
    return numbers;
  }

  bool add_axis(const std::array<const Definition*, 2>& pair, const CellsRead& read, std::vector<double> landmarks) {
    if (pair[0]->form != Form::Input || pair[1]->form != Form::Input) return false;
    const Type type = pair[1]->domain.type;
    // To set an input would hide a change to its default.
    const auto is_new_default = [](const Fact& fact) {
      return fact.changed && (fact.aspect == "base" || fact.at_load);
    };
    if (std::ranges::any_of(comparison_.after.definitions.at(pair[1]), is_new_default) ||
        (type == number_type &&
         (pair[0]->base->value != pair[1]->base->value || pair[0]->cell_defaults != pair[1]->cell_defaults)))
      return false;
    landmarks.push_back(pair[1]->base->value);
    const std::optional<Variable> range = range_of(comparison_, {pair[0]->domain, pair[1]->domain}, landmarks);
    if (!range || type.tag == Type::Set || type.tag == Type::Effect) return false;
    const Axis& axis = range->axis;
    std::vector<std::string> points;
    for (size_t i = 0; !axis.complete && i < axis.points.size(); ++i) points.push_back(axis.points[i].text);
    const std::string values = type != number_type ? ""
                               : axis.complete
                                   ? join("=", axis.first, "..", axis.value(static_cast<size_t>(axis.steps) - 1))
                                   : join("=[", comma_list(points), "]");
    constexpr size_t most_apart = 64;
    const CellPlan cells = plan_cells(comparison_, {pair[0]->member, pair[1]->member}, read, most_apart);
    complete_ = complete_ && axis.complete;
    partial_ = partial_ || !cells.covers_all;
    for (const Twins target : cells.targets) {
      for (const int side : {0, 1}) {
        const Rules& rules = comparison_[side].rules;
        const bool of_world = rules.members[pair[side]->member].kind == world_kind;
        requests_[side].over.push_back(join(of_world ? "world." : "", rules.member(target[side]).name, values));
      }
    }
    return true;
  }

  // Every stat. A roll is compared by its mean, and so is each stat if `drawn`.
  void add_columns(bool drawn) {
    for (SweepRequest& request : requests_) request.columns.clear();
    hidden_columns_.clear();
    for (const Definition* definition : comparison_.after.rules.kinds[sweeps_[1]->who_kind].definitions) {
      const auto pair = definitions_of(definition->member);
      const auto member = [&](int side) -> const Member& {
        return comparison_[side].rules.members[(*pair)[side]->member];
      };
      const auto has_value = [&](int side) {
        const Form form = (*pair)[side]->form;
        return form != Form::Slot && !member(side).type.is_reference() &&
               (form != Form::Roll || member(side).type.tag <= Type::Bool);
      };
      if (!pair || !has_value(0) || !has_value(1)) continue;
      for (const Both& names : readings(member(0), member(1))) {
        hidden_columns_.push_back(member(1).display.hidden);
        for (const int side : {0, 1}) {
          const Type type = member(side).type;
          const std::string read = type.tag == Type::List ? join("count(", names[side], ")") : names[side];
          const bool by_mean =
              (*pair)[side]->form == Form::Roll || type == dice_type || (drawn && type.tag <= Type::Bool);
          requests_[side].columns.push_back(by_mean ? join(type == bool_type ? "odds(" : "mean(", read, ")") : read);
        }
      }
    }
  }

  // The member, or if it needs an index, each cell that both packs have.
  [[nodiscard]] std::vector<Both> readings(const Member& before, const Member& after) const {
    if (!after.stores_cells() && !needs_context(before) && !needs_context(after)) return {{before.name, after.name}};
    std::array<std::map<std::string, std::string>, 2> cells;  // By identity.
    std::vector<Both> list;
    for (const int side : {0, 1}) {
      const Outline& outline = comparison_[side];
      const Member& member = side == 0 ? before : after;
      Printer printer(outline.rules, Printer::Canonical,
                      [&](const Named& named) { return outline.item(named).identity; });
      for (Id i = 0; i < member.cell_count; ++i) {
        const std::string identity = printer.member_name(member.first_cell + i);
        const std::string& name = cells[side][identity] = outline.rules.member(member.first_cell + i).name;
        if (side == 1 && cells[0].contains(identity)) list.push_back({cells[0][identity], name});
      }
    }
    return list;
  }

  bool set_up_draws() {
    return std::ranges::any_of(std::array{0, 1}, [&](int side) {
      std::vector<Value> cells(sweeps_[side]->columns.size());
      std::optional<Diagnostic> ignored;
      sweeps_[side]->evaluate(sandboxes_[side][0], std::vector<uint32_t>(sweeps_[side]->axes.size()), cells, ignored);
      return sandboxes_[side][0].session().has_drawn();
    });
  }

  bool compare(OutcomeSet& result) {
    const bool own_axes = !asked_.over.empty();
    for (const auto& sweep : sweeps_) {
      if (own_axes && !check_sweep_size(*sweep, Sweep::most_cells, problems_)) return false;
    }
    Measurements measured{.columns = sweeps_[1]->columns.size()};
    std::vector<std::array<std::vector<uint32_t>, 2>> shared;
    for (size_t i = 0; i < sweeps_[1]->axes.size(); ++i) {
      const Axis& axis =
          measured.axes.emplace_back(align(sweeps_[0]->axes[i], sweeps_[1]->axes[i], shared.emplace_back()));
      if (axis.size() == 0) return problems_.error(join("the two packs have no ", quote(axis.name), " in common"));
    }
    measured.list_cases(own_axes ? Sweep::most_cells : most_plain_cases);
    std::optional<Diagnostic> failure;
    if (!measure(shared, measured, failure)) return false;

    const std::set<const Named*> chances = find_chances(comparison_.after.rules);
    for (size_t i = 0; i < measured.columns; ++i) {
      Outcome outcome{describe(i, chances)};
      outcome.complete = outcome.exhaustive = complete_;
      outcome.partial = partial_;
      outcome.held = held_;
      tally(measured, i, !own_axes, comparison_, outcome);
      const bool by_name = !asked_.columns.empty();
      if (outcome.cases == 0 && failure) {
        if (by_name || std::ranges::all_of(measured.cells[1], is_nothing)) return problems_.add(*failure);
        if (result.untried.empty()) result.untried.push_back({outcome.who, failure->message});
      }
      if (outcome.cases > 0 && (by_name || outcome.same.count < outcome.cases))
        result.moved.push_back(std::move(outcome));
    }
    return true;
  }

  [[nodiscard]] Measure describe(size_t index, const std::set<const Named*>& chances) const {
    const Rules& rules = comparison_.after.rules;
    const SweepColumn& column = sweeps_[1]->columns[index];
    const Expr& formula = *column.snippet->formula;
    Measure measure{.stat = column.name,
                    .title = column.title,
                    .types = {sweeps_[0]->columns[index].snippet->type, column.snippet->type},
                    .display = column.display};
    measure.hidden = !hidden_columns_.empty() && hidden_columns_[index];
    measure.chance = column.is_chance() ||
                     (formula.node == Node::Member && chances.contains(&rules.members[formula.id])) ||
                     (formula.node == Node::Call && chances.contains(&rules.functions[formula.id]));
    const auto uses_who = [](const SweepColumn& any) {
      return std::ranges::any_of(any.snippet->tree.exprs, [](const Expr& node) {
        return node.node == Node::Self || (node.node == Node::Local && node.local->name == "self");
      });
    };
    if (!asked_.setup.who.empty() || asked_.columns.empty() || std::ranges::any_of(sweeps_[1]->columns, uses_who)) {
      measure.who = requests_[1].setup.who;
      measure.bearer = sweeps_[1]->who_title;
    }
    return measure;
  }

  // The new axis with only the points that the old one has too, and where those are on each.
  Axis align(const Axis& before, const Axis& after, std::array<std::vector<uint32_t>, 2>& shared) const {
    std::map<std::string, uint32_t> old_points;
    for (uint32_t i = 0; i < before.size(); ++i) {
      const std::string text = before.point(i).text;
      old_points.emplace(before.type == number_type ? text : in_words_of(comparison_, 1, text), i);
    }
    Axis axis = after;
    axis.points.clear();
    axis.steps = 0;
    for (uint32_t i = 0; i < after.size(); ++i) {
      Point point = after.point(i);
      const auto found = old_points.find(point.text);
      if (found == old_points.end()) continue;
      shared[0].push_back(found->second);
      shared[1].push_back(i);
      axis.points.push_back(std::move(point));
    }
    return axis;
  }

  bool measure(const std::vector<std::array<std::vector<uint32_t>, 2>>& shared, Measurements& measured,
               std::optional<Diagnostic>& first_failure) {
    if (!reserve(progress_.workers(measured.cases))) return false;
    for (auto& cells : measured.cells) cells.resize(measured.cases * measured.columns);
    const bool finished =
        parallel_for(measured.cases, progress_, "Comparing outcomes", [&](size_t index, unsigned worker) {
          std::optional<Diagnostic> failure;
          std::vector<uint32_t> position(shared.size());
          for (const int side : {1, 0}) {
            for (size_t i = 0; i < shared.size(); ++i) position[i] = shared[i][side][measured.position(index)[i]];
            const std::span cells = std::span(measured.cells[side]).subspan(index * measured.columns, measured.columns);
            sweeps_[side]->evaluate(sandboxes_[side][worker], position, cells, failure);
          }
          if (index == 0) first_failure = std::move(failure);
          return true;
        });
    return (finished && !progress_.cancelled()) || problems_.error("the comparison was cancelled");
  }

  const Comparison& comparison_;
  const SweepRequest& asked_;
  std::array<SweepRequest, 2> requests_;  // In the words of the old pack and of the new.
  std::array<Sandboxes, 2> sandboxes_;
  std::array<std::unique_ptr<Sweep>, 2> sweeps_;
  const Progress& progress_;
  Problems& problems_;
  std::vector<bool> hidden_columns_;  // Empty if the user has named the columns.
  std::vector<std::string> held_;
  bool complete_ = true;
  bool partial_ = false;
};

}  // namespace

std::string in_words_of(const Comparison& comparison, int side, std::string_view text) {
  const auto translated = [&](std::string_view word) {
    const auto is_called = [&](const Item& item) { return item.named->name == word; };
    if (comparison.renames.empty() || std::ranges::any_of(comparison[side].items, is_called)) return word;
    const auto other = std::ranges::find_if(comparison[1 - side].items, is_called);
    if (other == comparison[1 - side].items.end() || other->counterpart == no_id) return word;
    return std::string_view(comparison[side].items[other->counterpart].named->name);
  };
  return respell(text, translated);
}

std::optional<OutcomeSet> compare_asked(const PackPair& packs, const Comparison& comparison, const SweepRequest& asked,
                                        const Progress& progress, ProbeOptions& options, Problems& problems) {
  return AskedQuestion(packs, comparison, asked, progress, problems).answer(options);
}

}  // namespace sw
