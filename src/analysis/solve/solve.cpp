#include "analysis/solve/solve.h"

#include "analysis/solve/tuner.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"

namespace sw::solve {
namespace {

constexpr size_t most_variables = 50;

// Roughly what loading takes, in steps of work.
uint64_t work_of_loading(const Pack& pack) {
  uint64_t steps = 50'000;
  for (const Source& source : pack.sources) steps += 20 * source.text().size();
  return steps;
}

bool keeps(const Variable& variable, double value) { return variable.tunable.value == value; }

class Solver {
 public:
  Solver(std::shared_ptr<const Pack> pack, const Question& question, const Progress& progress, Problems& problems)
      : pack_(std::move(pack)), question_(question), progress_(progress), problems_(problems) {}

  std::optional<Solution> run() {
    if (!read()) return std::nullopt;
    Problems as_it_stands;
    before_ = measure("", as_it_stands);
    if (before_.sort == Measurement::Unknown || before_.sort == Measurement::Stopped) {
      problems_.add(as_it_stands.list());
      return std::nullopt;
    }
    solution_.before = before_.readings;

    std::vector<Dial> dials;
    dials.reserve(solution_.variables.size());
    for (const Variable& variable : solution_.variables) dials.push_back(variable.dial);
    Notebook notebook(
        std::move(dials), [&](const Point& point) { return measure_at(point); },
        question_.tries.value_or(Question::default_tries));
    if (is_met_already()) {
      solution_.answer = {notebook.origin, before_.readings};
      solution_.proven = true;
      kept_all_ = true;
    } else if (!search(notebook)) {
      return std::nullopt;
    }
    solution_.goals = goals_.list;
    if (!kept_all_) solution_.lines = lines_for(solution_.answer.point);
    return std::move(solution_);
  }

 private:
  bool read() {
    if (question_.variables.size() > most_variables)
      return problems_.wrong_call(join("--vary takes at most ", most_variables, " names"));
    for (const std::string& text : question_.variables) {
      std::optional<Variable> variable = read_variable(pack_, text, question_.setup.world, problems_);
      if (!variable) return false;
      const auto is_same = [&](const Variable& other) { return other.tunable.identity == variable->tunable.identity; };
      if (std::ranges::any_of(solution_.variables, is_same))
        return problems_.wrong_call(join("--vary names ", quote(variable->name), " twice"));
      solution_.variables.push_back(std::move(*variable));
    }
    return goals_.read(question_.goals, problems_) && goals_.check(pack_, question_.setup, problems_);
  }

  [[nodiscard]] bool is_met_already() const {
    const auto is_allowed = [](const Variable& of) { return of.dial.snap(of.dial.origin) == of.dial.origin; };
    return !before_.readings.empty() && std::ranges::all_of(before_.readings, &Reading::met) &&
           std::ranges::all_of(solution_.variables, is_allowed);
  }

  [[nodiscard]] std::string lines_for(const Point& point) const {
    std::string lines;
    for (size_t i = 0; i < point.size(); ++i) {
      const Variable& variable = solution_.variables[i];
      if (!keeps(variable, point[i])) lines += variable.tunable.line(pack_->rules, point[i]);
    }
    return lines;
  }

  // The lines that are printed are the very ones that were measured.
  Measurement measure(const std::string& lines, Problems& found) {
    const int64_t left = progress_.work ? progress_.work->left.load() : 0;
    progress_.spend(work_of_loading(*pack_));
    const Loaded amended = lines.empty() ? Loaded{pack_} : amend(*pack_, "--vary", lines);
    if (!amended.pack) found.add(amended.diagnostics);
    Progress quiet = progress_;
    quiet.on_report = {};
    Measurement measured =
        amended.pack ? goals_.measure(amended.pack, question_.setup, quiet, found) : Measurement{Measurement::Faulted};
    if (progress_.cancelled()) {
      found.error("the search was cancelled");
      return {Measurement::Stopped};
    }
    measured.work = progress_.work ? static_cast<double>(left - progress_.work->left) : 0;
    return measured;
  }

  Measurement measure_at(const Point& point) {
    const std::string lines = lines_for(point);
    if (lines.empty() && before_.sort == Measurement::Measured) return before_;
    std::vector<std::string> values;
    values.reserve(point.size());
    for (size_t i = 0; i < point.size(); ++i) values.push_back(join(solution_.variables[i].name, " = ", point[i]));
    progress_.report("Trying " + comma_list(values), static_cast<double>(++measured_), 0);
    Problems found;
    Measurement measured = measure(lines, found);
    const auto error = std::ranges::find(found.list(), Severity::Error, &Diagnostic::severity);
    if (error != found.list().end() && !failure_ && measured.sort != Measurement::Stopped) {
      failure_ = *error;
      failure_->message += join(" (at ", comma_list(values), ")");
    }
    return measured;
  }

  bool search(Notebook& notebook) {
    const Tuning tuning = tune(notebook, question_.tries.has_value());
    if (!tuning.answer) return failure_ ? problems_.add(*failure_) : problems_.error("the search was cancelled");
    if (failure_) {
      failure_->severity = Severity::Warning;
      failure_->message.insert(
          0, join(notebook.faulted + notebook.unknown, " of the ", notebook.tries(), " tries had no figure: "));
      problems_.add(*failure_);
    }
    const bool samples = std::ranges::any_of(goals_.list, &Goal::samples);
    if (samples)
      problems_.warning("nothing is proven, since `trials` gives only estimates", "leave it out for exact odds");
    solution_.answer = *tuning.answer;
    solution_.proven = tuning.proven && !samples;
    solution_.stopped = notebook.stopped;
    solution_.tried = notebook.tries();
    if (!tuning.answer->met) explain_miss(notebook);
    return true;
  }

  void explain_miss(const Notebook& notebook) {
    for (size_t i = 0; i < notebook.dials.size() && !notebook.is_over(); ++i) {
      if (notebook.dials[i].low < notebook.dials[i].high && !notebook.feels(i)) solution_.idle.push_back(i);
    }
    if (notebook.dials.size() > 1) return;
    const Point& nearest = solution_.answer.point;
    std::vector<const Attempt*> line = notebook.along(nearest, 0);
    std::erase_if(line, [&](const Attempt* at) { return !notebook.is_snapped(at->point); });
    for (size_t i = 1; i < line.size(); ++i) {
      const int margin = line[i - 1]->jumps_to(*line[i]);
      const std::array values = {line[i - 1]->point[0], line[i]->point[0]};
      const auto is_farther = [&] {
        return std::fabs(values[0] - nearest[0]) >= std::fabs(solution_.jump->values[0] - nearest[0]);
      };
      if (margin < 0 || values[1] - values[0] > 1.5 * notebook.dials[0].grain(std::max(-values[0], values[1])) ||
          (solution_.jump && is_farther()))
        continue;
      const auto goal = static_cast<size_t>(margin / 2);
      solution_.jump = {goal, values, {line[i - 1]->readings[goal], line[i]->readings[goal]}};
    }
  }

  std::shared_ptr<const Pack> pack_;
  const Question& question_;
  const Progress& progress_;
  Problems& problems_;
  Goals goals_;
  Measurement before_;
  Solution solution_;
  std::optional<Diagnostic> failure_;  // The first.
  size_t measured_ = 0;
  bool kept_all_ = false;
};

}  // namespace

bool Solution::changes(size_t variable) const {
  return !lines.empty() && !keeps(variables[variable], answer.point[variable]);
}

std::optional<Solution> solve(const std::shared_ptr<const Pack>& pack, const Question& question,
                              const Progress& progress, Problems& problems) {
  return Solver(pack, question, progress, problems).run();
}

}  // namespace sw::solve
