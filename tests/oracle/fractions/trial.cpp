#include "trial.h"

#include <algorithm>

#include "base/text.h"
#include "model.h"
#include "runtime/world/world.h"

namespace oracle {
namespace {

using sw::join;
using sw::Status;

// Enough copies of the few entities for a bulk read to take the column path.
constexpr size_t bulk_size = 64;
constexpr size_t most_creatures = 4;

struct Disagreement {
  std::string what;
};

class Trial {
 public:
  Trial(const Pack& pack, const std::shared_ptr<const sw::Pack>& loaded, Tally& tally)
      : pack_(pack), rules_(loaded->rules), world_(sw::World::make(loaded)), model_{&pack}, tally_(tally) {}

  void call(uint32_t seed) {
    dice_ = Dice(seed);
    if (living().size() < 2 || (living().size() < most_creatures && dice_.one_in(20))) {
      create();
    } else if (dice_.one_in(6)) {
      advance();
    } else if (dice_.one_in(10)) {
      batch();
    } else if (dice_.one_in(10)) {
      preview();
    } else {
      change(true);
    }
    // Reading only some leaves the caches in every state between empty and full.
    if (dice_.one_in(3)) compare(pack_.pool);
    compare(dice_.below(pack_.members.size()));
    ++tally_.calls;
  }

  std::string log;

 private:
  void expect(Status got, Status wanted = Status::Ok) const {
    if (got == wanted) return;
    throw Disagreement{join("status ", static_cast<int>(got), " in place of ", static_cast<int>(wanted), ": ",
                            world_->error().message)};
  }

  [[nodiscard]] std::vector<int> living() const {
    std::vector<int> found;
    for (int who = 0; who < std::ssize(handles_); ++who) {
      if (model_.exists(who)) found.push_back(who);
    }
    return found;
  }

  int somebody() {
    const std::vector<int> candidates = living();
    return candidates[dice_.below(candidates.size())];
  }

  [[nodiscard]] sw::Value handle(int who) const { return who == nobody ? sw::none : handles_[who]; }
  [[nodiscard]] sw::Id member_id(const std::string& name) const { return rules_.find_member(sw::root_kind, name); }
  [[nodiscard]] sw::Id effect_id(int effect) const { return rules_.find(sw::Sort::Effect, join("e", effect)); }

  void create() {
    log += join("create #", handles_.size(), "\n");
    model_.create();
    model_.settle();
    expect(world_->create(sw::root_kind, {}, handles_.emplace_back()));
  }

  void advance() {
    const int quarters = dice_.between(1, 6);
    log += join("wait ", quarters / 4.0, "\n");
    model_.advance(quarters);
    expect(world_->advance(quarters * sw::ticks_per_unit / 4));
  }

  void batch() {
    log += "batch {\n";
    expect(world_->begin_batch());
    change(false);
    change(false);
    log += "}\n";
    model_.settle();
    expect(world_->end_batch());
  }

  void preview() {
    log += "preview {\n";
    const Model before = model_;
    expect(world_->begin_preview());
    change(true);
    compare(dice_.below(pack_.members.size()));
    log += "}\n";
    model_ = before;
    expect(world_->end_preview());
  }

  // The model goes first, and settles before the engine's answer is looked at, since it may prove undecided.
  void change(bool settles) {
    const int who = somebody();
    const int effect = dice_.below(pack_.effects.size());
    const int choice = dice_.between(0, 39);
    Status wanted = Status::Ok;
    Status got = Status::Ok;
    if (choice < 20) {
      got = apply(who, effect, wanted);
    } else if (choice < 23) {
      log += join("remove e", effect, " from #", who, "\n");
      model_.remove(effect, who);
      got = remove(who, effect);
    } else if (choice < 24 && living().size() > 1) {
      log += join("destroy #", who, "\n");
      model_.destroy(who);
      got = world_->destroy(handle(who));
    } else {
      got = set(who, settles);
    }
    if (settles) model_.settle();
    expect(got, wanted);
  }

  Status apply(int who, int effect, Status& wanted) {
    const Effect& of = pack_.effects[effect];
    const int source = of.has_source ? somebody() : nobody;
    const int parameter = of.again == Effect::Extend ? 1 : dice_.between(0, 5);
    log += join("apply e", effect, "(", parameter, ") to #", who, " by #", source, "\n");
    if (!model_.apply(effect, who, source, parameter)) {
      wanted = Status::Refused;
      ++tally_.refusals;
    }
    // As sw_apply does, where the parameter can be left to its default.
    if (parameter == 1 &&
        world_->apply_quickly(sw::to_handle(handle(who)), effect_id(effect), sw::to_handle(handle(source))))
      return Status::Ok;
    const sw::Argument argument{rules_.find_field(effect_id(effect), "p"), static_cast<double>(parameter)};
    sw::Value instance = sw::none;
    return world_->apply(handle(who), effect_id(effect), {&argument, 1}, handle(source), instance);
  }

  Status remove(int who, int effect) {
    sw::Value oldest = sw::none;
    size_t borne = 0;
    expect(world_->list_instances(handle(who), effect_id(effect), &oldest, 1, borne));
    uint32_t removed = 0;
    return borne == 1 ? world_->remove(oldest)
                      : world_->remove_matching(handle(who), effect_id(effect), sw::none, removed);
  }

  // The language does not say how a pool that is assigned in mid-batch shifts or scales afterwards.
  Status set(int who, bool may_set_pool) {
    Creature& creature = model_.creatures[who];
    switch (dice_.between(0, 7)) {
      case 0:
        model_.depth = dice_.between(0, 9);
        log += join("world.depth = ", model_.depth, "\n");
        return world_->set(world_->world_entity(), rules_.find_member(sw::world_kind, "depth"), model_.depth);
      case 1:
        creature.alert = !creature.alert;
        log += join("#", who, ".alert = ", creature.alert ? "true" : "false", "\n");
        return world_->set(handle(who), member_id("alert"), creature.alert ? 1 : 0);
      case 2:
      case 3:
        creature.ally = dice_.one_in(6) ? nobody : somebody();
        log += join("#", who, ".ally = #", creature.ally, "\n");
        return world_->set(handle(who), member_id("ally"), handle(creature.ally));
      default: break;
    }
    const int member = may_set_pool && dice_.one_in(4) ? pack_.pool : dice_.between(1, Pack::inputs - 1);
    const int figure = dice_.figure();
    log += join("#", who, ".m", member, " = ", figure / 100.0, "\n");
    model_.store(who, member, Exact::hundredths(figure));
    return world_->set(handle(who), member_id(join("m", member)), figure / 100.0);
  }

  void compare(int member) {
    const std::vector<int> everybody = living();
    const sw::Id id = member_id(join("m", member));
    std::vector<sw::Handle> crowd(bulk_size);
    for (size_t i = 0; i < bulk_size; ++i) crowd[i] = sw::to_handle(handle(everybody[i % everybody.size()]));
    std::vector<sw::Value> column(bulk_size);

    // Whichever read comes first computes the value, and the explanation always computes it again.
    const bool columns_first = dice_.one_in(2);
    log += join("read m", member, columns_first ? ", columns first\n" : "\n");
    Status column_status = columns_first ? world_->get_many(crowd, id, column.data()) : Status::Ok;
    std::vector<std::optional<double>> values(everybody.size());
    std::ranges::transform(everybody, values.begin(), [&](int who) { return compare_one(who, member, id); });
    if (!columns_first) column_status = world_->get_many(crowd, id, column.data());

    const bool faulted = std::ranges::count(values, std::optional<double>{}) > 0;
    expect(column_status, faulted ? Status::Fault : Status::Ok);
    for (size_t i = 0; i < bulk_size && !faulted; ++i)
      expect_same_bits("the column", column[i], *values[i % values.size()]);
  }

  // Gives the engine's value, unless it faults.
  std::optional<double> compare_one(int who, int member, sw::Id id) {
    sw::Value value = 0;
    const Status status = world_->get(handle(who), id, value);
    sw::Explanation explanation;
    expect(world_->explain(handle(who), id, {}, 1, explanation), status);
    if (status == Status::Ok) expect_same_bits("the explanation", explanation.value.low, value);
    try {
      const Exact truth = model_.read(who, member);
      expect(status);
      if (!truth.matches(value))
        throw Disagreement{join("#", who, ".m", member, " is ", value, " in place of ", truth.approximate())};
      ++tally_.values;
    } catch (const Fault&) {
      expect(status, Status::Fault);
      ++tally_.faults;
    } catch (const Undecided&) {
      ++tally_.undecided_values;
    }
    return status == Status::Ok ? std::optional(value) : std::nullopt;
  }

  static void expect_same_bits(const char* what, double got, double scalar) {
    if (sw::bits_of(got) == sw::bits_of(scalar)) return;
    throw Disagreement{
        join(what, " has ", sw::format_number(got, 17), " and the single read ", sw::format_number(scalar, 17))};
  }

  const Pack& pack_;
  const sw::Rules& rules_;
  std::unique_ptr<sw::World> world_;
  Model model_;
  Tally& tally_;
  Dice dice_{0};
  std::vector<sw::Value> handles_;
};

}  // namespace

std::string run_trial(uint64_t pack_seed, const std::vector<uint32_t>& calls, Tally& tally) {
  const Pack pack = generate_pack(pack_seed);
  std::string story = print(pack);
  const sw::Loaded loaded = sw::load_text(story);
  if (!loaded.pack) {
    for (const sw::Diagnostic& diagnostic : loaded.diagnostics) {
      if (diagnostic.severity == sw::Severity::Error) story += sw::render(diagnostic);
    }
    return story;
  }
  ++tally.packs;
  Trial trial(pack, loaded.pack, tally);
  try {
    for (const uint32_t call : calls) trial.call(call);
  } catch (const Undecided&) {
    ++tally.undecided_calls;
  } catch (const Disagreement& disagreement) {
    return join(story, "\n", trial.log, disagreement.what, "\n");
  }
  return {};
}

}  // namespace oracle
