#include "analysis/sweep/sweep.h"

#include <algorithm>

#include "base/text.h"

namespace sw {
namespace {

Status find_end(Session& session, const Snippet& column, SweepColumn::End end, Value& result) {
  Machine& machine = session.world().machine;
  Odds odds;
  SW_TRY(session.follow(column, *column.formula, 0, odds));
  SW_TRY(odds.check(machine));
  if (odds.unresolved > 0 || odds.outcomes.empty()) {
    return machine.fail(Status::Fault,
                        join(quote(column.formula->place.excerpt()), " has too many outcomes for a range"),
                        "write its ends yourself, as `low..high`");
  }
  result = (end == SweepColumn::Least ? odds.outcomes.front() : odds.outcomes.back()).value;
  return Status::Ok;
}

}  // namespace

double Sweep::size() const {
  double product = 1;
  for (const Axis& axis : axes) product *= axis.size();
  return product;
}

bool Sweep::set_up(Sandbox& sandbox, const Edition& edition, std::span<const uint32_t> position,
                   Problems& problems) const {
  std::vector<Value> values;
  given_values(position, values);
  return sandbox.reset(edition.pack, problems) &&
         sandbox.session().check(sandbox.session().set_up(edition.steps, values), problems);
}

void Sweep::evaluate(Sandbox& sandbox, std::span<const uint32_t> position, std::span<Value> cells,
                     std::optional<Diagnostic>& failure) const {
  std::ranges::fill(cells, nothing);
  Problems problems;
  const std::shared_ptr<const Edition> edition = edition_at(position, problems);
  bool ready = false;
  for (size_t i = 0; edition && i < columns.size() && (ready || set_up(sandbox, *edition, position, problems)); ++i) {
    const Snippet& column = *edition->columns[i];
    Session& session = sandbox.session();
    session.usual_trials = trials_;
    Value result = 0;
    const Status status = columns[i].end == SweepColumn::Only ? session.answer(column, result, Session::EveryWay)
                                                              : find_end(session, column, columns[i].end, result);
    if (session.check(status, problems)) cells[i] = tidy(result);
    // No column may see what another has done.
    ready = (column.formula->does & (does::write | does::wait)) == 0;
  }
  const auto error = std::ranges::find(problems.list(), Severity::Error, &Diagnostic::severity);
  if (!failure && error != problems.list().end()) failure = *error;
}

std::string grouped_digits(double count) {
  if (!number::finite(count)) return "countless";
  std::string digits = format_number(count);
  if (digits.find('e') != std::string::npos) return digits;
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

}  // namespace sw
