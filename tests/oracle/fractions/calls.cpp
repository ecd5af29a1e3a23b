// What a game does to a world.
#include "generate/maker.h"
#include "spectator.h"
#include "trial.h"

namespace oracle {
namespace {

constexpr size_t most_entities = 4;

std::string named(int id) { return id == none ? "none" : id == the_world ? "world" : words("n", id); }

}  // namespace

Verdict run_trial(const Case& tried, Tally& tally) {
  const std::string text = print(tried.pack);
  const LoadedRules rules(sw_rules_parse(sw_str(text.c_str()), nullptr), sw_rules_release);
  if (const sw_rules_info* about = sw_rules_about(rules.get()); !about->ok) {
    std::string story = text;
    for (const sw_diagnostic* each = about->diagnostics; each; each = each->next) {
      if (each->status != SW_OK) story += words(each->text.data, "\n");
    }
    return {Verdict::DidNotLoad, story};
  }
  ++tally.packs;
  Trial trial(tried.pack, rules.get(), tally);
  try {
    std::vector<Spectator> clients;
    for (uint32_t i = 0; tried.clients_seed != 0 && i < 2; ++i)
      clients.emplace_back(trial.world(), 2 * tried.clients_seed + i);
    const auto audiences = clients.empty() ? std::map<sw_id, sw_audience>()
                                           : Spectator::choose_audiences(trial.world(), ~tried.clients_seed);
    for (const uint32_t call : tried.calls) {
      trial.call(call);
      const bool has_loaded = std::exchange(trial.has_loaded, false);
      for (Spectator& client : clients) {
        if (has_loaded) client.note_load();
        tally.replicated_values += client.exchange(audiences);
      }
    }
  } catch (const Disagreement& disagreement) {
    return {Verdict::Disagreed, words(text, "\n", trial.log, "DISAGREEMENT: ", disagreement.what, "\n")};
  }
  return {};
}

void Trial::call(uint32_t call_seed) {
  dice_ = Dice(call_seed);
  const size_t crowd = living().size();
  const int choice = dice_.between(0, 49);
  if (crowd < 2 || (crowd < most_entities && choice < 3)) {
    create();
  } else if (crowd > most_entities + 1) {
    destroy();
  } else if (choice < 11) {
    advance();
  } else if (choice < 14) {
    batch();
  } else if (choice < 16) {
    preview();
  } else if (choice < 17) {
    dice_.one_in(2) ? reload_save() : roll_back();
  } else {
    change();
  }
  compare_reports();
  // Reading only some leaves the caches in every state between empty and full.
  compare_member(dice_.below(pack_.members.size()));
  ++tally_.calls;
}

// The model goes first. If it proves undecided, neither side makes the call. Gives whether both made it and succeeded.
bool Trial::on_both(const std::string& text, const std::function<void()>& on_model,
                    const std::function<sw_status()>& on_engine) {
  const Model before = model_;
  sw_status wanted = SW_OK;
  keep_runs();
  try {
    on_model();
  } catch (const Fault&) {
    ran(Situation::CallFaulted);
    wanted = SW_FAULT;
  } catch (const Refused&) {
    ran(Situation::CallRefused);
    wanted = SW_REFUSED;
  } catch (const Undecided& undecided) {
    model_ = before;
    drop_runs();
    ++tally_.undecided_calls[undecided.why];
    return false;
  }
  log += text + (wanted == SW_OK ? "\n" : "  # fails\n");
  engine_.expect(on_engine(), wanted);
  compare_state();
  return wanted == SW_OK;
}

std::vector<int> Trial::living(int kind) const {
  std::vector<int> found;
  for (const auto& [id, entity] : model_.entities) {
    if (!entity.gone && pack_.is_a(entity.kind, kind)) found.push_back(id);
  }
  return found;
}

int Trial::somebody(int kind) {
  const std::vector<int> candidates = living(kind);
  return candidates.empty() ? none : dice_.among(candidates);
}

void Trial::add_argument(Arguments& to, const Parameter& parameter, sw_id id) {
  to.text += (to.text.empty() ? "" : ", ") + parameter.name + " = ";
  if (parameter.type.sort == Type::Entity) {
    const int who = dice_.one_in(10) ? none : somebody(parameter.type.of);
    to.values[parameter.name] = who;
    to.args.push_back({id, static_cast<double>(engine_.handle(who))});
    to.text += named(who);
    return;
  }
  Formula given = constant(dice_, parameter.type, parameter.range);
  if (parameter.type.sort == Type::Effect && !pack_.applicable(parameter.type.of).empty() && !dice_.one_in(6)) {
    given.number = dice_.among(pack_.applicable(parameter.type.of));
    given.name = words("e", given.number);
  }
  const int scale = given.op == Op::Number ? 100 : 1;
  to.values[parameter.name] = Exact::ratio(given.number, scale);
  to.args.push_back({id, static_cast<double>(given.number) / scale});
  to.text += print(given);
}

Trial::Arguments Trial::arguments(const std::vector<Parameter>& parameters, sw_id owner) {
  Arguments made;
  for (const Parameter& parameter : parameters) {
    if (!parameter.preset || dice_.one_in(2))
      add_argument(made, parameter, engine_.find(SW_PARAMETER, parameter.name, owner));
  }
  return made;
}

void Trial::change() {
  const int choice = dice_.between(0, 49);
  if (living().empty()) return create();
  if (choice < 19) return apply();
  if (choice < 27) return set();
  if (choice < 35) return call_action();
  if (choice < 42) return emit();
  if (choice < 45) return roll();
  if (choice < 47) return change_instance();
  if (choice < 49) return remove();
  destroy();
}

void Trial::create() {
  ran(Situation::HostCreates);
  Formula creation{
      Op::Create, {}, dice_.one_in(6) ? root_kind : dice_.between(world_kind + 1, size_of(pack_.kinds) - 1)};
  creation.name = pack_.kinds[creation.number].name;
  if (dice_.one_in(3)) creation = {Op::Preset, {}, dice_.below(pack_.presets.size())};
  std::vector<sw_arg> args;
  for (int member = 0; member < size_of(pack_.members); ++member) {
    const Member& of = pack_.members[member];
    if (!pack_.has(pack_.kind_made_by(creation), member) || !pack_.is_assignable(member)) continue;
    if (const int linked = of.form == Member::Link ? somebody(of.type.of) : none; linked != none && !dice_.one_in(3)) {
      creation.arguments.push_back({Op::Argument, {{Op::Literal, {}, linked, named(linked)}}, member, of.name});
      args.push_back({engine_.member(member), static_cast<double>(engine_.handle(linked))});
    } else if (of.type.sort == Type::Number && dice_.one_in(4)) {
      const int value = dice_.between(0, 12);
      const Cell cell = dice_.among(pack_.cells_of(member));
      creation.arguments.push_back({Op::Argument, {whole_number(value)}, member, of.name, pack_.index_of(cell)});
      args.push_back({engine_.cell(cell), static_cast<double>(value)});
    }
  }
  const sw_id id = creation.op == Op::Preset ? engine_.find(SW_PRESET, words("preset", creation.number))
                                             : engine_.kind(creation.number);
  Place nowhere;
  int made = none;
  if (on_both(
          print(creation), [&] { model_.operate([&] { made = model_.create(creation, nowhere); }); },
          [&] { return sw_create(engine_.world, id, args.data(), args.size(), nullptr); }))
    log += "# that is " + named(made) + "\n";
}

void Trial::destroy() {
  ran(Situation::HostDestroys);
  const int who = somebody();
  on_both(
      "destroy " + named(who), [&] { model_.regardless([&] { model_.destroy(who); }); },
      [&] { return sw_destroy(engine_.world, engine_.handle(who)); });
}

void Trial::set() {
  ran(Situation::HostSets);
  const bool relinks = dice_.one_in(4);
  const int member = dice_.among(those(pack_.members.size(), [&](int each) {
    const Member::Form form = pack_.members[each].form;
    return pack_.is_assignable(each) && form != Member::List && (form == Member::Link || !relinks);
  }));
  const Cell cell = dice_.among(pack_.cells_of(member));
  const Member& of = pack_.members[member];
  const int who = somebody(of.kind);
  if (who == none) return;
  Arguments value;
  add_argument(value, {engine_.name(cell), of.type, {}, dice_.one_in(8) ? std::nullopt : of.range}, 0);
  on_both(
      named(who) + "." + value.text,
      [&] { model_.operate([&] { model_.store(who, cell, value.values.begin()->second); }); },
      [&] { return sw_set(engine_.world, engine_.handle(who), engine_.cell(cell), value.args[0].value); });
}

void Trial::apply() {
  ran(Situation::HostApplies);
  const int effect =
      dice_.among(those(pack_.effects.size(), [&](int each) { return !pack_.effects[each].is_abstract; }));
  const int who = somebody(pack_.effects[effect].bearer);
  const std::optional<int> needed = pack_.clause(effect, &Effect::source);
  const int source = needed || dice_.one_in(2) ? somebody(needed.value_or(root_kind)) : none;
  if (who == none || (needed && source == none)) return;
  std::vector<Parameter> parameters;
  for (const Parameter* parameter : pack_.parameters_of(effect)) parameters.push_back(*parameter);
  if (dice_.one_in(8)) parameters.push_back({"stacks", {}, {}, Range{1, 5}});
  const Arguments given = arguments(parameters, engine_.effect(effect));
  Applied applied;
  sw_instance instance = 0;
  const bool succeeded = on_both(
      words("apply e", effect, "(", given.text, ") to ", named(who), " by ", named(source)),
      [&] {
        model_.operate([&] {
          applied = model_.apply(effect, who, source, given.values);
          if (applied.refused) throw Refused{};
        });
      },
      [&] {
        return sw_apply(engine_.world, engine_.handle(who), engine_.effect(effect), given.args.data(),
                        given.args.size(), engine_.handle(source), &instance);
      });
  if (!succeeded) return;
  log += "# that is " + named(applied.instance) + "\n";
  compare_value("the instance", static_cast<double>(instance), applied.instance, {Type::Instance});
}

void Trial::change_instance() {
  const std::vector<int> borne = model_.instances_on(somebody());
  if (borne.empty()) return;
  ran(Situation::HostSetsInstance);
  const int id = dice_.among(borne);
  const int effect = model_.instances.at(id).effect;
  const int amount = dice_.between(0, 4);
  if (dice_.one_in(3)) {
    on_both(
        words(named(id), ".remaining = ", amount),
        [&] { model_.operate([&] { model_.set_remaining(id, amount * ticks_per_second); }); },
        [&] { return sw_set_remaining(engine_.world, engine_.handle(id), amount * ticks_per_second); });
    return;
  }
  const Parameter& parameter = *dice_.among(pack_.parameters_of(effect));
  const std::string name = parameter.type.sort == Type::Number && dice_.one_in(2) ? parameter.name : "stacks";
  on_both(
      words(named(id), ".", name, " = ", amount),
      [&] {
        model_.operate([&] { name == "stacks" ? model_.set_stacks(id, amount) : model_.set_field(id, name, amount); });
      },
      [&] {
        return sw_set(engine_.world, engine_.handle(id), engine_.find(SW_PARAMETER, name, engine_.effect(effect)),
                      amount);
      });
}

void Trial::remove() {
  ran(Situation::HostRemoves);
  const int who = somebody();
  const std::vector<int> borne = model_.instances_on(who);
  if (!borne.empty() && dice_.one_in(2)) {
    const int id = dice_.among(borne);
    on_both(
        "remove " + named(id), [&] { model_.operate([&] { model_.end(id); }); },
        [&] { return sw_remove(engine_.world, engine_.handle(id)); });
    return;
  }
  const int family = dice_.below(pack_.effects.size());
  const std::optional<int> source = dice_.one_in(3) ? std::optional(somebody()) : std::nullopt;
  on_both(
      words("remove e", family, " from ", named(who), source ? " by " + named(*source) : ""),
      [&] { model_.operate([&] { model_.remove(family, who, source); }); },
      [&] {
        return sw_remove_all(engine_.world, engine_.handle(who), engine_.effect(family),
                             source ? engine_.handle(*source) : SW_ANY, nullptr);
      });
}

void Trial::emit() {
  ran(Situation::HostEmits);
  const int who = somebody();
  const int event = dice_.below(pack_.events.size());
  const std::vector<Parameter>& parameters = pack_.events[event].parameters;
  const sw_id id = engine_.find(SW_EVENT, words("v", event));
  const Arguments given = arguments(parameters, id);
  Occasion truth;
  const sw_outcome* outcome = nullptr;
  if (!on_both(
          words("emit v", event, "(", given.text, ") on ", named(who)),
          [&] { model_.operate([&] { truth = model_.emit(event, who, given.values); }); },
          [&] {
            return sw_emit(engine_.world, engine_.handle(who), id, given.args.data(), given.args.size(), &outcome);
          }))
    return;
  compare_value("cancelled", outcome->cancelled, truth.cancelled);
  for (size_t i = 0; i < parameters.size(); ++i)
    compare_value(parameters[i].name, outcome->args[i].value, truth.parameters[parameters[i].name], parameters[i].type);
}

void Trial::call_action() {
  ran(Situation::HostCalls);
  const int action = dice_.below(pack_.actions.size());
  const sw_id id = engine_.find(SW_ACTION, words("act", action));
  const Arguments given = arguments(pack_.actions[action].parameters, id);
  Exact truth;
  double result = 0;
  if (on_both(
          words("act", action, "(", given.text, ")"),
          [&] { model_.operate([&] { truth = model_.call(action, given.values); }); },
          [&] { return sw_call(engine_.world, id, given.args.data(), given.args.size(), &result); }))
    compare_value("the result", result, truth);
}

void Trial::roll() {
  const int member =
      dice_.among(those(pack_.members.size(), [&](int each) { return pack_.members[each].form == Member::Roll; }));
  const int who = somebody(pack_.members[member].kind);
  if (who == none) return;
  ran(Situation::HostRolls);
  const sw_id id = engine_.member(member);
  const Arguments given = arguments(pack_.members[member].context, id);
  Exact truth;
  double result = 0;
  if (on_both(
          words("roll ", named(who), ".", pack_.members[member].name, "(", given.text, ")"),
          [&] { model_.operate([&] { truth = model_.read(who, member, given.values); }); },
          [&] {
            return sw_roll(engine_.world, engine_.handle(who), id, given.args.data(), given.args.size(), &result);
          }))
    compare_value("the roll", result, truth);
}

void Trial::advance() {
  ran(Situation::HostAdvances);
  const int quarters = dice_.between(1, 8);
  const Ticks length = quarters * ticks_per_second / 4;
  on_both(
      words("wait ", quarters / 4.0, " seconds"), [&] { model_.advance(length); },
      [&] { return sw_advance(engine_.world, length); });
}

void Trial::batch() {
  ran(Situation::HostBatches);
  const Model before = model_;
  log += "batch {\n";
  engine_.expect(sw_begin_batch(engine_.world));
  ++model_.unsettled;
  for (int n = dice_.between(1, 3); n > 0; --n) change();
  --model_.unsettled;
  bool ended = false;
  const auto settle = [&] {
    const Model unsettled = std::exchange(model_, before);
    model_.operate([&] { model_ = unsettled; });
  };
  const auto end_batch = [&] {
    ended = true;
    return sw_end_batch(engine_.world);
  };
  if (!dice_.one_in(8)) on_both("}", settle, end_batch);
  if (!ended) on_both("} # cancelled", [&] { model_ = before; }, [&] { return sw_cancel_batch(engine_.world); });
}

// A preview's own generator is no part of the language, so it is given a seed.
void Trial::preview() {
  ran(Situation::HostPreviews);
  const Model before = model_;
  engine_.expect(sw_begin_preview(engine_.world));
  on_both("preview {", [&] { model_.reseed(seed); }, [&] { return sw_reseed(engine_.world, seed); });
  dice_.one_in(4) ? advance() : change();
  compare_member(dice_.below(pack_.members.size()));
  on_both("}", [&] { model_ = before; }, [&] { return sw_end_preview(engine_.world); });
}

void Trial::reload_save() {
  ran(Situation::HostReloadsSave);
  has_loaded = true;
  sw_string saved{};
  engine_.expect(sw_save(engine_.world, &saved));
  const std::string bytes(saved.data, saved.size);
  on_both("# saved and loaded", [] {}, [&] { return sw_load(engine_.world, {bytes.data(), bytes.size()}, 0); });
}

void Trial::roll_back() {
  ran(Situation::HostRestores);
  const Model before = model_;
  const std::unique_ptr<sw_snapshot, decltype(&sw_snapshot_free)> snapshot(sw_snapshot_new(engine_.world),
                                                                           sw_snapshot_free);
  engine_.expect(sw_take_snapshot(engine_.world, snapshot.get()));
  log += "# snapshot\n";
  dice_.one_in(4) ? advance() : change();
  compare_reports();
  on_both("# restored", [&] { model_ = before; }, [&] { return sw_restore(engine_.world, snapshot.get()); });
}

}  // namespace oracle
