// After each call: all that is stored, and one member of every entity.
#include <bit>

#include "trial.h"

namespace oracle {
namespace {

// Enough copies of the few entities for a bulk read to take the column path.
constexpr size_t bulk_size = 64;

void expect_same_bits(const char* what, double got, double scalar) {
  if (std::bit_cast<uint64_t>(got) != std::bit_cast<uint64_t>(scalar))
    throw Disagreement{words(what, " has ", got, " and the single read ", scalar)};
}

void expect_equal(const std::string& what, int64_t got, int64_t truth) {
  if (got != truth) throw Disagreement{words(what, " is ", got, " in place of ", truth)};
}

}  // namespace

void Trial::compare_value(const std::string& what, double got, const Exact& truth, Type type) {
  if (type.sort == Type::Entity || type.sort == Type::Instance) {
    const auto handle = static_cast<sw_handle>(got);
    expect_equal(what, sw_exists(engine_.world, handle) ? handle : 0,
                 model_.exists(truth.whole()) ? engine_.handle(truth.whole()) : 0);
    return;
  }
  try {
    if (!truth.matches(got)) throw Disagreement{words(what, " is ", got, " in place of ", truth.approximate())};
    ++tally_.values;
  } catch (const Undecided&) {
    ++tally_.undecided_values;
  }
}

// Both sides list by age, which is how the model's numbers are paired with the engine's handles.
void Trial::compare_state() {
  const auto pair_up = [&](const std::string& what, const std::vector<int>& ids, auto list) {
    std::vector<sw_handle> handles(ids.size());
    size_t count = 0;
    engine_.expect(list(handles.data(), handles.size(), &count));
    expect_equal(what, static_cast<int64_t>(count), size_of(ids));
    for (size_t i = 0; i < count; ++i) engine_.handles[ids[i]] = handles[i];
  };
  engine_.handles = {{the_world, sw_world_entity(engine_.world)}};
  expect_equal("the clock", sw_now(engine_.world), model_.now);
  pair_up("the number of entities", living(),
          [&](auto... out) { return sw_list_entities(engine_.world, SW_ANY, out...); });
  compare_entity(the_world);
  for (const int who : living()) {
    const std::vector<int> borne = model_.instances_on(who);
    pair_up(words("the number of instances on n", who), borne,
            [&](auto... out) { return sw_list_instances(engine_.world, engine_.handle(who), SW_ANY, out...); });
    for (const int id : borne) compare_instance(id);
    compare_entity(who);
  }
  // A draw that is undone shows where the generator stands.
  double drawn = 0;
  engine_.expect(sw_begin_batch(engine_.world));
  engine_.expect(sw_call(engine_.world, engine_.find(SW_ACTION, "next_draw"), nullptr, 0, &drawn));
  engine_.expect(sw_cancel_batch(engine_.world));
  expect_equal("the next draw", static_cast<int64_t>(drawn), model_.next_draw());
}

void Trial::compare_entity(int who) {
  const Entity& entity = model_.entities.at(who);
  expect_equal("the kind", sw_kind_of(engine_.world, engine_.handle(who)), engine_.kind(entity.kind));
  for (const auto& [cell, truth] : entity.stored) {
    const Member& of = pack_.members[cell.member];
    if (cell.member != trace_member && !pack_.is_assignable(cell.member)) continue;
    double got = 0;
    engine_.expect((of.form == Member::Input ? sw_get_base : sw_get)(engine_.world, engine_.handle(who),
                                                                     engine_.cell(cell), &got));
    compare_value("the stored n" + std::to_string(who) + "." + engine_.name(cell), got, truth, of.type);
  }
  for (const auto& [member, held] : entity.lists) compare_list(who, member);
}

// The batch keeps the calls from settling anything.
void Trial::compare_list(int who, int member) {
  const std::string& name = pack_.members[member].name;
  const sw_id action = engine_.find(SW_ACTION, "item_of_" + name);
  sw_arg args[] = {{engine_.find(SW_PARAMETER, "place", action), 0},
                   {engine_.find(SW_PARAMETER, "who", action), static_cast<double>(engine_.handle(who))}};
  std::vector<int> items = model_.list(who, member);
  items.push_back(none);
  engine_.expect(sw_begin_batch(engine_.world));
  for (const int item : items) {
    double got = 0;
    engine_.expect(sw_call(engine_.world, action, args, who == the_world ? 1 : 2, &got));
    compare_value(words("item ", args[0].value++, " of n", who, ".", name), got, item, {Type::Entity});
  }
  engine_.expect(sw_cancel_batch(engine_.world));
}

void Trial::compare_instance(int id) {
  const Instance& instance = model_.instances.at(id);
  const std::string name = "n" + std::to_string(id) + ".";
  const sw_id effect = engine_.effect(instance.effect);
  const auto compare_field = [&](const std::string& field, const Exact& truth) {
    double got = 0;
    engine_.expect(sw_get(engine_.world, engine_.handle(id), engine_.find(SW_PARAMETER, field, effect), &got));
    compare_value(name + field, got, truth);
  };
  // Inspecting asks whether the instance is active, which would fill the same caches every time.
  if (dice_.one_in(2)) {
    const sw_instance_info* info = nullptr;
    engine_.expect(sw_inspect(engine_.world, engine_.handle(id), &info));
    expect_equal(name + "effect", info->effect, effect);
    expect_equal(name + "phase", info->phase, engine_.find(SW_PHASE, "stage" + std::to_string(instance.phase), effect));
    expect_equal(name + "elapsed", info->elapsed, instance.elapsed);
    expect_equal(name + "remaining", info->remaining, instance.ends.value_or(SW_NEVER));
    compare_value(name + "source", static_cast<double>(info->source), instance.source, {Type::Entity});
    try {
      expect_equal(name + "active", info->active, model_.is_active(id));
    } catch (const Undecided&) {
      ++tally_.undecided_values;
    }
  }
  compare_field("stacks", instance.stacks);
  for (const auto& [field, truth] : instance.parameters) compare_field(field, truth);
}

void Trial::compare_reports() {
  int reported = 0;
  std::string texts;
  while (const sw_notice* notice = sw_poll(engine_.world)) {
    if (notice->kind != SW_NOTICE_FAULT) continue;
    ++reported;
    texts += notice->fault->text.data;
  }
  const int truth = std::exchange(model_.reported_faults, 0);
  if (reported != truth) throw Disagreement{words(reported, " faults were reported in place of ", truth, "\n", texts)};
}

void Trial::compare_member(int member) {
  const Member& of = pack_.members[member];
  const std::vector<int> everybody = living(of.kind);
  if (everybody.empty() || of.form == Member::Roll || of.form == Member::List) return;
  if (!of.context.empty() && of.form == Member::Stat) {
    const Arguments context = arguments(of.context, engine_.member(member));
    log += words("# read ", of.name, "(", context.text, ")\n");
    for (const int who : everybody) compare_read(who, member, engine_.member(member), context);
  }
  const Cell cell = pack_.is_indexed(member) ? dice_.among(pack_.cells_of(member)) : Cell{member};
  if (!cell.index.empty()) ran(Situation::HostReadsCell);
  const sw_id id = engine_.cell(cell);
  std::vector<sw_handle> crowd(bulk_size);
  for (size_t i = 0; i < bulk_size; ++i) crowd[i] = engine_.handle(everybody[i % everybody.size()]);
  std::vector<double> column(bulk_size);
  const auto read_column = [&] { return sw_get_many(engine_.world, crowd.data(), bulk_size, id, column.data()); };

  // Whichever read comes first computes the value, and the explanation always computes it again.
  const bool columns_first = dice_.one_in(2);
  log += words("# read ", engine_.name(cell), columns_first ? ", columns first\n" : "\n");
  sw_status column_status = columns_first ? read_column() : SW_OK;
  std::vector<std::optional<double>> values(everybody.size());
  std::ranges::transform(everybody, values.begin(),
                         [&](int who) { return compare_read(who, member, id, {model_.context_of(cell)}); });
  if (!columns_first) column_status = read_column();

  const bool faulted = std::ranges::count(values, std::optional<double>{}) > 0;
  engine_.expect(column_status, faulted ? SW_FAULT : SW_OK);
  for (size_t i = 0; i < bulk_size && !faulted; ++i)
    expect_same_bits("the column", column[i], *values[i % values.size()]);
}

// Gives the engine's value, unless it faults.
std::optional<double> Trial::compare_read(int who, int member, sw_id id, const Arguments& context) {
  const sw_handle handle = engine_.handle(who);
  const std::vector<sw_arg>& args = context.args;
  double got = 0;
  const sw_status status = args.empty() ? sw_get(engine_.world, handle, id, &got)
                                        : sw_get_with(engine_.world, handle, id, args.data(), args.size(), &got);
  const sw_line* explanation = nullptr;
  engine_.expect(sw_explain(engine_.world, handle, id, args.data(), args.size(), 1, &explanation), status);
  if (status == SW_OK) expect_same_bits("the explanation", explanation->after.low, got);
  try {
    const Exact truth = model_.read(who, member, context.values);
    engine_.expect(status);
    compare_value(words("n", who, ".", pack_.members[member].name), got, truth, pack_.members[member].type);
  } catch (const Fault&) {
    engine_.expect(status, SW_FAULT);
    ran(Situation::ReadFaulted);
    ++tally_.faults;
  } catch (const Undecided&) {
    ++tally_.undecided_values;
  }
  return status == SW_OK ? std::optional(got) : std::nullopt;
}

}  // namespace oracle
