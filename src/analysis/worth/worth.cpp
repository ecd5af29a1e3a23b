#include "analysis/worth/worth.h"

#include "analysis/precision.h"
#include "analysis/reads.h"
#include "analysis/search/activity.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "rules/model/constants.h"

namespace sw {
namespace {

bool is_number_input(const Definition& of) { return of.form == Form::Input && of.domain.type == number_type; }

double point_of(const Member& input, const Domain& domain, double value) {
  const double width = domain.high - domain.low;
  const bool is_fraction = !domain.whole && (input.display.percent || width <= 1);
  const double usual = !is_fraction ? 1 : width > 0 && width < 0.1 ? power_of_ten_below(width / 10) : 0.01;
  // Floats run out of digits at about 1e16.
  return std::fabs(value) < 1e14 * usual ? usual : power_of_ten_below(std::fabs(value) * 1e-10);
}

// The largest step between results that is only what a subtraction has left: the language forgives it, and it is out of
// all proportion to the steps above it. So a small formula keeps its small steps.
double noise_among(const std::vector<InputWorth::Stretch>& stretches) {
  std::map<double, bool, std::greater<>> is_forgiven;
  for (size_t i = 1; i < stretches.size(); ++i) {
    const auto [a, b] = std::pair(stretches[i - 1].result, stretches[i].result);
    if (!is_nothing(a) && !is_nothing(b)) is_forgiven[std::fabs(a - b)] = number::equal(a, b);
  }
  const auto gap = std::ranges::adjacent_find(is_forgiven, [](const auto& larger, const auto& next) {
    return next.second && next.first < larger.first * 1e-9;
  });
  return gap == is_forgiven.end() ? 0 : std::next(gap)->first;
}

// Joins the stretches that only noise sets apart.
void join_stretches(InputWorth& input, double noise) {
  std::vector<InputWorth::Stretch> joined;
  Value last = nothing;
  for (InputWorth::Stretch& stretch : input.stretches) {
    const Value result = stretch.result;
    if (is_nothing(last) || is_nothing(result) || std::fabs(result - last) > noise) {
      joined.push_back(std::move(stretch));
    } else {
      joined.back().last = stretch.last;
      if (std::fabs(result) < std::fabs(joined.back().result)) joined.back().result = result;
    }
    last = result;
  }
  input.stretches = std::move(joined);
  const auto reaches_value = [&](const InputWorth::Stretch& of) { return of.last > input.value - input.point / 2; };
  input.present = static_cast<size_t>(std::ranges::find_if(input.stretches, reaches_value) - input.stretches.begin());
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
        leave_out(done.input, "the set-up gives it a value afterwards");
      } else {
        worth_.inputs.push_back(std::move(done.input));
      }
    }
    const auto size_of = [](const InputWorth& of) { return is_nothing(of.gain()) ? 0 : std::fabs(of.gain()); };
    if (!worth_.in_full) std::ranges::stable_sort(worth_.inputs, std::greater(), size_of);
    return std::move(worth_);
  }

 private:
  // An input or a cell, of WHO, the world or an entity that has a name.
  struct Input {
    std::string owner;
    Id kind = no_id;
    Id id = no_id;
  };

  struct Walk {
    InputWorth input;
    std::unique_ptr<Sweep> sweep;  // Its columns are the formula and the input.
    uint32_t start = 0;
    bool overwritten = false;
  };

  [[nodiscard]] const Rules& rules() const { return session_->rules(); }

  void leave_out(const InputWorth& input, std::string_view why) {
    problems_.warning(join(quote(input.name), " is left out, since ", why),
                      input.name.starts_with("world.") ? "give it a value with --set instead"
                                                       : "give it a value where the entity is made instead");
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

  // no_id unless it names an entity.
  [[nodiscard]] Id kind_of(const std::string& owner) const {
    if (owner == "world") return world_kind;
    const Expr* bound = bound_value(session_->steps(), owner);
    return bound && bound->type.tag == Type::Entity ? bound->type.of : no_id;
  }

  // An input with an index stands for each of its cells.
  void add_cells(const Input& input, std::vector<Input>& list) const {
    const Member& member = rules().member(input.id);
    if (member.cell_count == 0) list.push_back(input);
    for (Id cell = 0; cell < member.cell_count; ++cell)
      list.push_back({input.owner, input.kind, member.first_cell + cell});
  }

  bool name_input(const std::string& path, std::vector<Input>& inputs) {
    const size_t dot = path.rfind('.', path.find('('));
    const std::string name = path.substr(dot + 1);
    const std::vector<std::string> owners =
        dot == std::string::npos ? std::vector<std::string>{"self", "world"} : std::vector{path.substr(0, dot)};
    Suggestion suggestion(name);
    for (const std::string& owner : owners) {
      const Id kind = kind_of(owner);
      if (kind == no_id) {
        return problems_.wrong_call(join("--input ", path, ": ", quote(owner), " names no entity here"),
                                    "name an input of WHO, of `world`, or of an entity that --let names");
      }
      const Id id = rules().find_saved_member(kind, name);
      if (id != no_id && is_number_input(rules().definition(kind, id))) {
        add_cells({owner, kind, id}, inputs);
        return true;
      }
      for (const Definition* definition : rules().kinds[kind].definitions) {
        if (is_number_input(*definition)) suggestion.consider(rules().members[definition->member].name);
      }
    }
    return problems_.wrong_call(join(quote(name), " is not an input of ", quote(rules().kinds[kind_of(owners[0])].name),
                                     " that holds a number"),
                                suggestion.hint());
  }

  void add_those_read(std::vector<Input>& inputs) {
    const std::map<Id, std::set<Id>> read = find_read();
    for (const char* owner : {"self", "world"}) {
      const Id kind = kind_of(owner);
      for (const Definition* definition : rules().kinds[kind].definitions) {
        const Member& member = rules().members[definition->member];
        if (!is_number_input(*definition) || member.display.hidden) continue;
        if (read.contains(definition->member)) {
          add_cells({owner, kind, definition->member}, inputs);
        } else if (kind != world_kind) {
          worth_.unread.push_back(&member);
        }
      }
      if (kind == world_kind) break;
    }
  }

  bool choose_inputs() {
    std::vector<Input> inputs;
    if (!worth_.in_full) add_those_read(inputs);
    return std::ranges::all_of(question_.inputs, [&](const std::string& path) { return name_input(path, inputs); }) &&
           std::ranges::all_of(inputs, [&](const Input& input) { return add_walk(input); });
  }

  // What its owner is made with, which is what a sweep replaces. `nothing` if it is drawn.
  Value given_value(const Input& input) {
    const auto& [owner, kind, id] = input;
    const Expr as_declared{.node = Node::Create};
    const Expr& who = owner == "world" ? as_declared : *bound_value(session_->steps(), owner);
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
    const std::shared_ptr<Snippet> stored = session_->compile(join(owner, ".", member.name, ".base"), "input", ignored);
    Value value = nothing;
    return stored && session_->answer(*stored, value, Session::EveryWay) == Status::Ok ? value : nothing;
  }

  bool add_walk(const Input& of) {
    const Member& member = rules().member(of.id);
    const Domain& domain = rules().definition(of.kind, of.id).domain;
    const std::string path = join(of.owner, ".", member.name);
    const bool is_whos = of.owner == "self";
    InputWorth input{.member = &member,
                     .name = is_whos ? member.name : path,
                     .title = is_whos ? member.title() : join(capitalized(of.owner), ": ", in_sentence(member)),
                     .value = given_value(of),
                     .display = member.display};
    if (is_nothing(input.value)) {
      leave_out(input, "its value is drawn");
      return true;
    }
    input.point = point_of(member, domain, input.value);
    const auto most = static_cast<double>(question_.points);
    const double below = number::floor(std::min((input.value - domain.low) / input.point, most + 1));
    const double above = number::floor(std::min((domain.high - input.value) / input.point, most + 1));
    input.reaches_bottom = below <= most;
    input.reaches_top = above <= most;
    const auto at = [&](double points) { return literal(rules(), number_type, input.value + points * input.point); };
    const std::string axis = join(path, "=", at(-std::min(below, most)), "..", at(std::min(above, most) + 0.5),
                                  " step ", literal(rules(), number_type, input.point));
    auto sweep =
        Sweep::prepare(sandboxes_[0], {question_.setup, {axis}, {question_.formula, path + ".base"}}, problems_);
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
    // A chance is a sum of products, so no subtraction leaves noise in it.
    const bool is_clean = is_chance(*formula_->formula);
    // Whether the result has changed beyond doubt.
    const auto extend = [&](uint32_t position) {
      std::array<Value, 2> cells = {};
      std::optional<Diagnostic> failure;
      walk.sweep->evaluate(sandbox, {&position, 1}, cells, failure);
      if (!is_nothing(cells[1])) stored.insert(cells[1]);
      measured += !is_nothing(cells[1]);
      const double at = axis.value(position);
      const Value last = stretches.empty() ? 0 : stretches.back().result;
      const bool is_new =
          stretches.empty() || (is_nothing(last) ? !is_nothing(cells[0]) : !is_same_figure(last, cells[0]));
      if (is_new) stretches.push_back({at, at, cells[0], is_nothing(cells[0]) && failure ? failure->message : ""});
      stretches.back().first = std::min(stretches.back().first, at);
      stretches.back().last = std::max(stretches.back().last, at);
      return is_new && (is_clean || !number::equal(last, cells[0]));
    };
    const auto goes_on = [&](bool changed) {
      return (worth_.in_full || !changed) && !(may_ask_host && progress_.cancelled());
    };

    extend(walk.start);
    uint32_t low = walk.start;
    for (bool more = true; more && low > 0;) more = goes_on(extend(--low));
    std::ranges::reverse(stretches);
    uint32_t high = walk.start;
    for (bool more = true; more && high + 1 < axis.size();) more = goes_on(extend(++high));
    join_stretches(input, is_clean ? 0 : noise_among(stretches));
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
