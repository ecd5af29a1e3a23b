#include "analysis/worth/worth.h"

#include "analysis/reads.h"
#include "analysis/search/activity.h"
#include "base/text.h"
#include "rules/model/constants.h"

namespace sw {
namespace {

bool is_number_input(const Definition& of) { return of.form == Form::Input && of.domain.type == number_type; }

// An input with an index stands for each of its cells.
void add_cells(const Rules& rules, Id id, std::vector<Id>& list) {
  const Member& member = rules.member(id);
  if (member.cell_count == 0) list.push_back(id);
  for (Id cell = 0; cell < member.cell_count; ++cell) list.push_back(member.first_cell + cell);
}

class Appraiser {
 public:
  Appraiser(const std::shared_ptr<const Pack>& pack, const WorthQuestion& question, const Progress& progress,
            Problems& problems)
      : pack_(pack),
        question_(question),
        progress_(progress),
        problems_(problems),
        sandboxes_(pack, question.setup.world, progress) {}

  std::optional<Worth> run() {
    if (!measure_present() || !choose_inputs()) return std::nullopt;
    if (!sandboxes_.reserve(progress_.workers(walks_.size()), problems_)) return std::nullopt;
    const bool finished =
        parallel_for(walks_.size(), progress_, "Trying each input", [&](size_t index, unsigned worker) {
          walk(walks_[index], sandboxes_[worker], worker == 0);
          return true;
        });
    if (!finished || progress_.cancelled()) {
      problems_.error("the question was cancelled");
      return std::nullopt;
    }
    for (Walk& done : walks_) {
      if (done.overwritten) {
        leave_out(*done.input.member, "the set-up gives it a value afterwards", "give that value in WHO instead");
      } else {
        worth_.inputs.push_back(std::move(done.input));
      }
    }
    const auto size_of = [](const InputWorth& of) { return is_nothing(of.gain()) ? 0 : std::fabs(of.gain()); };
    if (!worth_.in_full) std::ranges::stable_sort(worth_.inputs, std::greater(), size_of);
    return std::move(worth_);
  }

 private:
  struct Walk {
    InputWorth input;
    std::unique_ptr<Sweep> sweep;  // Its columns are the formula and the input.
    uint32_t start = 0;
    bool overwritten = false;
  };

  [[nodiscard]] const Rules& rules() const { return session_->rules(); }

  void leave_out(const Member& input, std::string_view why, std::string hint) {
    problems_.warning(join(quote(input.name), " is left out, since ", why), std::move(hint));
  }

  bool measure_present() {
    const auto [label, formula] = split_column(question_.formula);
    session_ = Session::open(pack_, question_.setup, problems_, progress_, Session::EveryWay);
    formula_ =
        session_ ? session_->compile(formula, "FORMULA", problems_, SnippetRequest::Formula, number_type) : nullptr;
    const std::optional<SweepColumn> column =
        formula_ ? make_column(rules(), label, formula_, SweepColumn::Only, problems_) : std::nullopt;
    if (!column || !sandboxes_.reserve(1, problems_)) return false;
    worth_ = {session_->world().shared_pack(), column->title, column->display, 0, !question_.inputs.empty()};
    const Bookmark before = session_->world().state.open();
    const Status status = session_->answer(*formula_, worth_.result, Session::EveryWay);
    session_->world().state.roll_back(before);
    return session_->check(status, problems_);
  }

  // The members that the formula, the set-up, or any handler that they set off may read.
  [[nodiscard]] std::map<Id, std::set<Id>> find_read() const {
    const Handler steps{.body = session_->steps().body};
    search::Activity activity(rules());
    activity.add_kind(world_kind);
    activity.add(reach_of(rules(), steps));
    activity.add(reach_of(rules(), *formula_->formula));
    activity.close();
    Reads reads(rules(), activity);
    reads.add(formula_->formula);
    reads.add(steps);
    for (const search::LiveHandler& live : activity.handlers) reads.add(*live.handler);
    return reads.stored;
  }

  bool name_inputs(Id kind, std::vector<Id>& ids) {
    for (const std::string& name : question_.inputs) {
      const Id id = rules().find_saved_member(kind, name);
      if (id != no_id && is_number_input(rules().definition(kind, id))) {
        add_cells(rules(), id, ids);
        continue;
      }
      Suggestion suggestion(name);
      for (const Definition* definition : rules().kinds[kind].definitions) {
        if (is_number_input(*definition)) suggestion.consider(rules().members[definition->member].name);
      }
      return problems_.wrong_call(
          join(quote(name), " is not an input of ", quote(rules().kinds[kind].name), " that holds a number"),
          suggestion.hint());
    }
    return true;
  }

  bool choose_inputs() {
    const Id kind = bound_value(session_->steps(), "self")->type.of;
    std::vector<Id> ids;
    if (!name_inputs(kind, ids)) return false;
    const std::map<Id, std::set<Id>> read = find_read();
    for (const Definition* definition :
         worth_.in_full ? std::vector<const Definition*>() : rules().kinds[kind].definitions) {
      const Member& member = rules().members[definition->member];
      if (!is_number_input(*definition) || member.display.hidden) continue;
      read.contains(definition->member) ? add_cells(rules(), definition->member, ids)
                                        : worth_.unread.push_back(&member);
    }
    return std::ranges::all_of(ids, [&](Id id) { return add_walk(kind, id); });
  }

  // What WHO is made with, which is what a sweep replaces. `nothing` if it is drawn.
  Value given_value(Id kind, Id id) {
    const Expr& who = *bound_value(session_->steps(), "self");
    const Definition& definition = rules().definition(kind, id);
    const Member& member = rules().member(id);
    const Expr* given = nullptr;
    for (const auto& [argument, formula] : who.arguments)
      given = argument == id || argument == member.indexed ? formula : given;
    if (who.node == Node::Create && !given && member.indexed != no_id)
      return definition.cell_defaults[id - rules().members[member.indexed].first_cell];
    if (const auto known =
            who.node == Node::Create ? constant_value(rules(), given ? *given : *definition.base) : std::nullopt)
      return *known;
    Problems ignored;
    const std::shared_ptr<Snippet> stored = session_->compile(join("self.", member.name, ".base"), "input", ignored);
    Value value = nothing;
    return stored && session_->answer(*stored, value, Session::EveryWay) == Status::Ok ? value : nothing;
  }

  bool add_walk(Id kind, Id id) {
    const Member& member = rules().member(id);
    const Domain& domain = rules().definition(kind, id).domain;
    const bool is_share = !domain.whole && (member.display.percent || domain.high - domain.low <= 1);
    InputWorth input{&member, given_value(kind, id), is_share ? 0.01 : 1, member.display};
    if (is_nothing(input.value)) {
      leave_out(member, "its value is drawn", "give it a value in WHO");
      return true;
    }
    const auto most = static_cast<double>(question_.points);
    const double below = number::floor(std::min((input.value - domain.low) / input.point, most + 1));
    const double above = number::floor(std::min((domain.high - input.value) / input.point, most + 1));
    input.reaches_bottom = below <= most;
    input.reaches_top = above <= most;
    const auto at = [&](double points) { return literal(rules(), number_type, input.value + points * input.point); };
    const std::string axis = join("self.", member.name, "=", at(-std::min(below, most)), "..",
                                  at(std::min(above, most) + 0.5), " step ", input.point);
    auto sweep = Sweep::prepare(
        sandboxes_[0], {question_.setup, {axis}, {question_.formula, join("self.", member.name, ".base")}}, problems_);
    if (!sweep) return false;
    walks_.push_back({std::move(input), std::move(sweep), static_cast<uint32_t>(std::min(below, most))});
    return true;
  }

  // Down from the present value, and then up.
  void walk(Walk& walk, Sandbox& sandbox, bool may_ask_host) const {
    const Axis& axis = walk.sweep->axes[0];
    InputWorth& input = walk.input;
    std::vector<InputWorth::Stretch>& stretches = input.stretches;
    std::set<Value> stored;
    size_t measured = 0;
    // Whether the result has changed.
    const auto extend = [&](uint32_t position) {
      std::array<Value, 2> cells = {};
      std::optional<Diagnostic> failure;
      walk.sweep->evaluate(sandbox, {&position, 1}, cells, failure);
      if (!is_nothing(cells[1])) stored.insert(cells[1]);
      measured += !is_nothing(cells[1]);
      const double at = axis.value(position);
      const Value last = stretches.empty() ? 0 : stretches.back().result;
      const bool is_new =
          stretches.empty() || (is_nothing(last) ? !is_nothing(cells[0]) : !number::equal(last, cells[0]));
      if (is_new) stretches.push_back({at, at, cells[0], is_nothing(cells[0]) && failure ? failure->message : ""});
      stretches.back().first = std::min(stretches.back().first, at);
      stretches.back().last = std::max(stretches.back().last, at);
      return is_new;
    };
    const auto goes_on = [&](bool changed) {
      return (worth_.in_full || !changed) && !(may_ask_host && progress_.cancelled());
    };

    extend(walk.start);
    uint32_t low = walk.start;
    for (bool more = true; more && low > 0;) more = goes_on(extend(--low));
    std::ranges::reverse(stretches);
    input.present = stretches.size() - 1;
    uint32_t high = walk.start;
    for (bool more = true; more && high + 1 < axis.size();) more = goes_on(extend(++high));
    input.reaches_bottom &= low == 0;
    input.reaches_top &= high + 1 == axis.size();
    walk.overwritten = measured > 1 && stored.size() == 1;
  }

  std::shared_ptr<const Pack> pack_;
  const WorthQuestion& question_;
  const Progress& progress_;
  Problems& problems_;
  Sandboxes sandboxes_;
  std::unique_ptr<Session> session_;
  std::shared_ptr<Snippet> formula_;
  std::vector<Walk> walks_;
  Worth worth_;
};

}  // namespace

Value InputWorth::gain() const {
  if (stretches[present].last > value + point / 2) return 0;
  if (!next() || is_nothing(next()->result) || is_nothing(stretches[present].result)) return nothing;
  return next()->result - stretches[present].result;
}

std::optional<Worth> find_worth(const std::shared_ptr<const Pack>& pack, const WorthQuestion& question,
                                const Progress& progress, Problems& problems) {
  return Appraiser(pack, question, progress, problems).run();
}

}  // namespace sw
