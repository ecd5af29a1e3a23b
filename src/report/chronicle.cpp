#include "report/chronicle.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "report/character_sheet.h"
#include "report/text_table.h"
#include "report/values.h"

namespace sw {
namespace {

// A happening in words.
struct Telling {
  std::string_view what;
  const Named* subject = nullptr;
  std::string text;
  std::string why;
  Ink ink = Ink::Plain;
};

std::string actor_or_value(const Rules& rules, const Timeline& timeline, Type type, Value value, Display display = {}) {
  for (const Timeline::Actor& actor : timeline.actors) {
    if (bits_of(actor.entity) == bits_of(value)) return actor.name;
  }
  return brief_value(rules, type, value, display);
}

std::string actor_name(const Timeline& timeline, const Timeline::Happening& happening) {
  return happening.actor == Timeline::nobody ? "" : timeline.actors[happening.actor].name;
}

std::string with_state(const Rules& rules, const Timeline& timeline, std::string text, const EffectReading& effect) {
  if (effect.info.effect == no_id) return text;
  std::string state = effect_state(Voice(rules), effect, false);
  if (effect.given)
    add_to_list(state,
                "from " + actor_or_value(rules, timeline,
                                         {Type::Entity, effect.source_kind == no_id ? root_kind : effect.source_kind},
                                         effect.info.source));
  add_to_list(text, state, ": ");
  return text;
}

std::string event_text(const Rules& rules, const Timeline& timeline, const Timeline::Happening& happening) {
  const Event& event = rules.events[happening.notice.id];
  std::string arguments;
  for (size_t i = 0; i < happening.arguments.size(); ++i) {
    const Parameter& parameter = event.parameters[i];
    add_to_list(arguments, join(parameter.name, " = ",
                                actor_or_value(rules, timeline, parameter.local->domain.type, happening.arguments[i],
                                               parameter.display)));
  }
  std::string text = join(event.title(), happening.notice.after != 0 ? " is cancelled" : "");
  add_to_list(text, arguments, ": ");
  return text;
}

Telling tell_of_effect(const Rules& rules, const Timeline& timeline, const Timeline::Happening& happening) {
  const Notice& notice = happening.notice;
  const Effect& effect = rules.effects[notice.id];
  const std::string title = effect.title();
  const std::string cause = happening.cause == effect.name ? "" : happening.cause;
  switch (notice.kind) {
    case NoticeKind::Started:
      return {"started", &effect, with_state(rules, timeline, title + " starts", happening.effect), cause, Ink::Good};
    case NoticeKind::Renewed:
      return {"renewed", &effect, with_state(rules, timeline, title + " is applied again", happening.effect),
              happening.cause, Ink::Good};
    case NoticeKind::NewPhase:
      return {"phase", &effect, join(title, " enters ", phase_label(rules, effect, static_cast<size_t>(notice.after))),
              "", Ink::Accent};
    case NoticeKind::Handled:
      return {"handled", &effect, title + (happening.cause.starts_with("every") ? " ticks" : " reacts"),
              happening.cause};
    default: break;
  }
  constexpr std::array<std::string_view, 5> reasons{"it was removed", "its time ran out",
                                                    "its `lasts while` stopped holding", "it was used up",
                                                    "its bearer was destroyed"};
  const bool by_statement = notice.reason == EndReason::Removed && !happening.cause.empty();
  return {"ended", &effect, title + " ends",
          by_statement ? happening.cause : std::string(reasons[static_cast<size_t>(notice.reason)]), Ink::Warning};
}

Type item_type(const Member& member) {
  return member.form == Form::List ? Type{Type::Entity, member.type.of} : member.type;
}

// A stat that can be named bare goes by that name for the cell of its defaults.
const Member& named_for_scripts(const Rules& rules, const Timeline::Happening& happening) {
  const Member& cell = rules.member(happening.notice.id);
  const Member& whole = rules.members[rules.whole_member(happening.notice.id)];
  const auto is_default = [](Value index, const Parameter& of) { return of.initial && of.initial->value == index; };
  const bool is_bare = !whole.stores_cells() && std::ranges::equal(cell.arguments, whole.context, is_default);
  return is_bare || happening.cells > 1 ? whole : cell;
}

Telling tell_of_change(const Rules& rules, const Timeline& timeline, const Timeline::Happening& happening) {
  const Notice& notice = happening.notice;
  const Member& member = rules.member(notice.id);
  const Member& named = named_for_scripts(rules, happening);
  const auto shown = [&](Value value) {
    return actor_or_value(rules, timeline, item_type(member), value, member.display);
  };
  if (member.form == Form::List) {
    const bool comes = is_reference(notice.after);
    return {"changed", &named, join(member.title(), comes ? " + " : " - ", shown(comes ? notice.after : notice.before)),
            happening.cause};
  }
  const std::string title =
      happening.cells > 1 ? join(named.title(), " (", happening.cells, " cells)") : member.title();
  return {"changed", &named, join(title, " ", shown(notice.before), " → ", shown(notice.after)),
          happening.course.empty() ? happening.cause : "as time passes"};
}

Telling tell(const Rules& rules, const Timeline& timeline, const Timeline::Happening& happening) {
  const Notice& notice = happening.notice;
  if (is_about_effect(notice)) return tell_of_effect(rules, timeline, happening);
  if (notice.kind == NoticeKind::Fault) {
    std::string text = "A fault is undone";
    add_to_list(text, happening.cause, ": ");
    return {"fault", nullptr, text, happening.context, Ink::Bad};
  }
  const Kind& kind = rules.kinds[timeline.actors[happening.actor].first_seen.kind];
  switch (notice.kind) {
    case NoticeKind::Created: return {"created", &kind, "is created", happening.cause, Ink::Bold};
    case NoticeKind::Destroyed: return {"destroyed", &kind, "is destroyed", happening.cause, Ink::Bold};
    case NoticeKind::Handled:
      return {"handled", &kind, happening.cause.starts_with("every") ? "ticks" : "reacts", happening.cause};
    case NoticeKind::Event:
      return {"event", &rules.events[notice.id], event_text(rules, timeline, happening), "", Ink::Accent};
    default: break;
  }
  return tell_of_change(rules, timeline, happening);
}

// Turns as they are. Seconds as "2.5s", or on a long timeline as "1:05:00".
std::string clock_text(const Rules& rules, Ticks time, Ticks end) {
  constexpr Ticks minute = 60 * ticks_per_unit;
  if (rules.counts_turns) return "turn " + brief_number(to_units(time));
  if (end < 2 * minute) return brief_number(to_units(time)) + "s";
  const Ticks minutes = time / minute;
  const double seconds = to_units(time % minute);
  std::string text = join(minutes % 60, seconds < 10 ? ":0" : ":", brief_number(seconds));
  return end < 60 * minute ? text : join(minutes / 60, minutes % 60 < 10 ? ":0" : ":", text);
}

// Long statements would push the places off the screen.
std::string shortened(const std::string& text) {
  const std::vector<std::string> lines = wrap_words(text, 48);
  return lines.size() > 1 ? lines[0] + " …" : text;
}

Json actor_json(const Rules& rules, const Timeline& timeline, const Timeline::Actor& actor) {
  Json effects = Json::array();
  for (const EffectReading& effect : actor.first_seen.effects) {
    const auto known = std::find_if(timeline.instances.begin(), timeline.instances.end(),
                                    [&](Value instance) { return bits_of(instance) == bits_of(effect.instance); });
    effects.push_back(effect_json(rules, effect));
    effects.back()["instance"] = known - timeline.instances.begin() + 1;
  }
  return {{"name", actor.name},
          {"kind", rules.kinds[actor.first_seen.kind].name},
          {"stats", stats_json(rules, actor.first_seen)},
          {"effects", std::move(effects)}};
}

Json happening_json(const Rules& rules, const Timeline& timeline, const Timeline::Happening& happening) {
  const Notice& notice = happening.notice;
  const Telling telling = tell(rules, timeline, happening);
  Json object{{"time", time_json(notice.time)},
              {"what", telling.what},
              {"entity", actor_name(timeline, happening)},
              {"name", telling.subject ? telling.subject->name : ""},
              {"label", telling.subject ? telling.subject->title() : ""},
              {"text", telling.text},
              {"why", telling.why}};
  add_location(object, happening.location);
  if (happening.cells > 1) object["cells"] = happening.cells;
  if (happening.instance != 0) object["instance"] = happening.instance;
  if (notice.kind == NoticeKind::Changed || notice.kind == NoticeKind::Renewed || notice.kind == NoticeKind::NewPhase) {
    const Type type = notice.kind == NoticeKind::Changed ? item_type(rules.member(notice.id)) : number_type;
    object["before"] = value_json(rules, type, notice.before);
    object["after"] = value_json(rules, type, notice.after);
    if (notice.kind == NoticeKind::Changed && rules.member(notice.id).form == Form::List)
      object["item"] = actor_or_value(rules, timeline, type, is_reference(notice.after) ? notice.after : notice.before);
    for (const Timeline::Sample& sample : happening.course)
      object["course"].push_back({{"time", time_json(sample.time)}, {"value", value_json(rules, type, sample.value)}});
  }
  return object;
}

}  // namespace

std::string timeline_text(const Rules& rules, const Timeline& timeline, Type result, const Style& style) {
  TextTable table("r");
  Ticks last_shown = never;
  const auto time_cell = [&](Ticks time) {
    const bool is_new = time != last_shown;
    last_shown = time;
    return TextTable::Cell{is_new ? clock_text(rules, time, timeline.end) : "", Ink::Bold};
  };

  for (const Timeline::Actor& actor : timeline.actors) {
    if (!actor.was_there) continue;
    for (const EffectReading& effect : actor.first_seen.effects) {
      const std::string text = with_state(rules, timeline, "has " + rules.effects[effect.info.effect].title(), effect);
      table.row({time_cell(actor.first_seen.time), {actor.name}, {text}});
    }
  }
  for (const Timeline::Happening& happening : timeline.happenings) {
    const Telling telling = tell(rules, timeline, happening);
    const bool is_change = happening.notice.kind == NoticeKind::Changed;
    table.row({time_cell(happening.notice.time),
               {actor_name(timeline, happening)},
               {join(is_change ? "  " : "", telling.text), telling.ink},
               {shortened(telling.why), Ink::Dim},
               {brief_location(happening.location), Ink::Dim}});
  }

  std::string ending = timeline.finished ? "Ended" : "Stopped";
  if (timeline.end > 0) ending += " after " + format_duration(rules, to_units(timeline.end));
  if (timeline.finished && result.tag != Type::Void) {
    ending += ". Result: " + actor_or_value(rules, timeline, result, timeline.value);
  }
  return join(table.render(style), table.empty() ? "" : "\n", style.paint(Ink::Bold, ending), "\n");
}

void add_timeline(Json& object, const Rules& rules, const Timeline& timeline, Type result) {
  object["value"] = timeline.finished ? value_json(rules, result, timeline.value) : Json();
  object["time"] = time_json(timeline.end);
  Json& entities = object["entities"] = Json::array();
  for (const Timeline::Actor& actor : timeline.actors) entities.push_back(actor_json(rules, timeline, actor));
  Json& lines = object["timeline"] = Json::array();
  for (const Timeline::Happening& happening : timeline.happenings) {
    lines.push_back(happening_json(rules, timeline, happening));
  }
}

}  // namespace sw
