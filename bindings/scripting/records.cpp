#include "scripting/records.h"

#include <bit>
#include <cmath>
#include <unordered_set>

#include "scripting/words.h"

namespace scripting {
namespace {

Value word(std::span<const std::string_view> words, int64_t position) {
  const auto at = static_cast<size_t>(position);
  return at < words.size() && !words[at].empty() ? Value(std::string(words[at])) : Value();
}

Value integer(int64_t value) { return value; }
Value count_or_nil(int64_t count) { return count < 0 ? Value() : Value(count); }
Value range(sw_range of) { return Record{{"low", of.low}, {"high", of.high}}; }

// What several lines read is listed under the first alone, as sw_print does: each time could take exponential room.
Value branch(Session& session, const sw_line& line, std::unordered_set<const sw_line*>& listed) {
  List children;
  const sw_line* first = listed.insert(line.children).second ? line.children : nullptr;
  for (const sw_line* child = first; child; child = child->next) children.push_back(branch(session, *child, listed));
  return Record{{"role", word(words::roles, line.role)},
                {"text", line.text},
                {"name", line.name},
                {"label", line.label},
                {"shown", line.shown},
                {"formula", line.formula},
                {"condition", line.condition},
                {"parameters", line.parameters},
                {"context", session.decode(line.context, line.context_count)},
                {"applied", line.applied},
                {"why_not", line.why_not},
                {"varies", line.varies},
                {"operator", word(words::operators, line.op)},
                {"amount", range(line.amount)},
                {"counted", range(line.counted)},
                {"before", range(line.before)},
                {"after", range(line.after)},
                {"remaining", to_units(line.remaining)},
                {"stacks", integer(line.stacks)},
                {"rank", count_or_nil(line.rank)},
                {"entity", entity_or_nil(line.entity)},
                {"instance", instance_or_nil(line.instance)},
                {"file", line.file},
                {"line", integer(line.line)},
                {"children", std::move(children)}};
}

}  // namespace

double to_units(sw_ticks ticks) {
  return ticks == SW_NEVER ? HUGE_VAL : static_cast<double>(ticks) / SW_TICKS_PER_UNIT;
}

std::string hexadecimal(uint64_t bits) {
  std::string digits;
  for (int shift = 60; shift >= 0; shift -= 4) digits += "0123456789abcdef"[bits >> shift & 15];
  return digits;
}

Value record(Session& session, const sw_rules_info& about) {
  List warnings;
  for (const sw_diagnostic* each = about.diagnostics; each; each = each->next)
    warnings.push_back(record(session, *each));
  return Record{{"name", about.name},
                {"title", about.title},
                {"doc", about.doc},
                {"clock", about.counts_turns ? "turns" : "seconds"},
                {"files", List(about.files, about.files + about.file_count)},
                {"fingerprint", hexadecimal(about.fingerprint)},
                {"warnings", std::move(warnings)}};
}

Value record(Session& session, const sw_declaration& declaration) {
  return Record{{"name", declaration.name},
                {"label", declaration.label},
                {"doc", declaration.doc},
                {"file", declaration.file},
                {"line", integer(declaration.line)},
                {"sort", word(words::sorts, declaration.sort)},
                {"owner", session.name_of(declaration.owner)},
                {"form", word(words::forms, declaration.form)},
                {"type", word(words::types, declaration.type)},
                {"type_of", session.name_of(declaration.type_of)},
                {"low", declaration.low},
                {"high", declaration.high},
                {"whole", declaration.whole},
                {"is_abstract", declaration.is_abstract},
                {"is_optional", declaration.is_optional},
                {"is_hidden", declaration.is_hidden},
                {"lower_is_better", declaration.lower_is_better},
                {"indexed", session.name_of(declaration.indexed)}};
}

Value record(Session& session, const sw_diagnostic& diagnostic) {
  Record fields{{"status", word(words::statuses, diagnostic.status)},
                {"message", diagnostic.message},
                {"hint", diagnostic.hint},
                {"text", diagnostic.text},
                {"file", diagnostic.file},
                {"line", integer(diagnostic.line)},
                {"column", integer(diagnostic.column)}};
  if (const sw_refusal* refusal = diagnostic.refusal) {
    fields.insert(fields.end(), {{"kind", word(words::refusals, refusal->kind)},
                                 {"reason", refusal->reason},
                                 {"effect", session.name_of(refusal->effect)},
                                 {"slot", session.name_of(refusal->slot)},
                                 {"instance", instance_or_nil(refusal->instance)}});
  }
  return fields;
}

Value record(Session& session, const sw_instance_info& info) {
  return Record{{"effect", session.name_of(info.effect)},
                {"label", info.modifier_count ? info.modifiers->label : session.describe(info.effect).label},
                {"phase", session.name_of(info.phase)},
                {"bearer", entity_or_nil(info.bearer)},
                {"source", entity_or_nil(info.source)},
                {"elapsed", to_units(info.elapsed)},
                {"remaining", to_units(info.remaining)},
                {"phase_remaining", to_units(info.phase_remaining)},
                {"stacks", integer(info.stacks)},
                {"max_stacks", count_or_nil(info.max_stacks)},
                {"charges", count_or_nil(info.charges)},
                {"active", info.active},
                {"rests_on_secret", info.rests_on_secret}};
}

Value record(Session& session, const sw_line& line) {
  std::unordered_set<const sw_line*> listed;
  return branch(session, line, listed);
}

Value record(Session& session, const sw_notice& notice) {
  const sw_declaration& subject = session.describe(notice.id);
  Record fields;
  const auto add = [&](const char* name, Value value) { fields.push_back({name, std::move(value)}); };
  add("kind", word(words::notices, std::countr_zero(notice.kind)));
  add("name", session.name_of(notice.id));
  add("time", to_units(notice.time));
  add("entity", entity_or_nil(notice.entity));
  add("instance", instance_or_nil(notice.instance));
  add("source", entity_or_nil(notice.source));
  add("cause", session.name_of(notice.cause));
  add("depth", integer(notice.depth));
  const auto add_change = [&](auto convert) {
    add("before", convert(notice.before));
    add("after", convert(notice.after));
  };
  const auto add_unless_zero = [&](const char* name, uint64_t number) {
    if (number) add(name, integer(static_cast<int64_t>(number)));
  };
  add_unless_zero("request", notice.request);
  add_unless_zero("user_data", notice.user_data);
  add_unless_zero("source_user_data", notice.source_user_data);
  add_unless_zero("instance_user_data", notice.instance_user_data);
  if (notice.foretold) add("foretold", word(words::notices, std::countr_zero(notice.foretold)));
  switch (notice.foretold ? notice.foretold : notice.kind) {
    case SW_NOTICE_ANSWERED: add("carried_out", notice.after != 0); break;
    case SW_NOTICE_STORED:
      if (subject.form == SW_POOL) add("asked", notice.asked);
      [[fallthrough]];
    case SW_NOTICE_CHANGED: add_change([&](double value) { return session.decode(subject, value); }); break;
    case SW_NOTICE_PHASE:
      add_change([&](double position) {
        const std::vector<sw_id>& phases = session.list(SW_PHASE, notice.id);
        const bool known = position >= 0 && position < static_cast<double>(phases.size());
        return session.name_of(known ? phases[static_cast<size_t>(position)] : 0);
      });
      break;
    case SW_NOTICE_RENEWED:
    case SW_NOTICE_OVERFLOW: add_change([](double count) { return integer(static_cast<int64_t>(count)); }); break;
    case SW_NOTICE_OVERFULL: add_change([](double room) { return Value(room); }); break;
    case SW_NOTICE_DESTROYED:
    case SW_NOTICE_ENDED: add("reason", word(words::end_reasons, notice.reason)); break;
    default: break;
  }
  if (notice.outcome) {
    add("args", session.decode(notice.outcome->args, notice.outcome->count));
    add("cancelled", notice.outcome->cancelled);
  }
  if (notice.fault) add("fault", record(session, *notice.fault));
  return fields;
}

Value record(Session& session, const sw_outcome& outcome) {
  return Record{{"args", session.decode(outcome.args, outcome.count)}, {"cancelled", outcome.cancelled}};
}

}  // namespace scripting
