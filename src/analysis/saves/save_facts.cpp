#include "analysis/saves/save_facts.h"

#include <fmt/format.h>

#include <map>

#include "analysis/saves/saved_world.h"
#include "base/dice.h"

namespace sw {
namespace {

using Thing = Image::Thing;

// The second of a name is "poison (2)".
std::string numbered(const std::string& name, size_t number) {
  return number == 1 ? name : join(name, " (", number, ")");
}

// The engine's own effects are saved under names that no other can have.
std::string instance_words(const Thing& thing) {
  if (thing.sort == Thing::Modifiers) return "the host's modifiers";
  if (const size_t dot = thing.name.find('.'); dot != std::string_view::npos)
    return join("place in ", thing.name.substr(dot + 1));
  if (thing.name.find(tether_word) != std::string_view::npos) return join("aura: ", thing.name);
  return thing.name.starts_with("kind ") ? join("modifiers of ", thing.name) : join(thing.name);
}

class FactWriter {
 public:
  FactWriter(const Image& image, const std::vector<SavedThing>& things) : image_(image), things_(things) {}

  std::vector<SaveFact> facts_of(const Thing& thing) {
    const bool is_entity = thing.sort == Thing::Entity;
    for (const Image::Slot& slot : thing.values)
      add(is_entity ? SaveFact::Member : SaveFact::Instance, join(slot.name), slot.datum);
    for (const Image::Slot& top : thing.tops) add(SaveFact::Member, join("last top of ", top.name), top.datum);
    if (!is_entity) add_instance(thing);
    add(is_entity ? SaveFact::Entity : SaveFact::Instance, "user data", join(thing.user_data));
    for (const Image::Memory& memory : thing.memories) {
      const std::string& written = memory.heading;
      if (memory.word == Image::Memory::Every) {
        add(SaveFact::Timer, join("time until `every ", written, "`"), exact_time(image_, memory.left));
      } else {
        const std::string_view word = memory.word == Image::Memory::Whenever ? "whenever " : "on change ";
        add(SaveFact::Timer, join("what `", word, written, "` last saw"), memory.seen);
      }
    }
    return std::move(facts_);
  }

 private:
  void add_instance(const Thing& thing) {
    add(SaveFact::Instance, "source", Image::Datum{Image::Datum::Reference, 0, thing.source});
    add(SaveFact::Instance, "stacks", join(thing.stacks));
    add(SaveFact::Instance, "phase", join(thing.phase + 1));
    add(SaveFact::Instance, "given by an aura", thing.given ? "true" : "false");
    for (const Image::Modifier& modifier : thing.modifiers) {
      std::string context;
      for (const Image::Slot& slot : modifier.context) context += join(", for ", slot.name, " = ", words(slot.datum));
      add(SaveFact::Instance, join("modifier of ", modifier.member),
          fmt::format("{} {} into {}, priority {}, \"{}\"{}", spelling(modifier.change), words(modifier.amount),
                      modifier.layer, modifier.priority, modifier.label, context));
    }
    add(SaveFact::Timer, "time left", exact_time(image_, thing.left));
    add(SaveFact::Timer, "time elapsed", exact_time(image_, thing.elapsed));
    for (size_t i = 0; i < thing.phase_ends.size(); ++i)
      add(SaveFact::Timer, join("time until phase ", i + 1, " ends"), exact_time(image_, thing.phase_ends[i]));
    for (const Image::Count& count : thing.counts)
      add(SaveFact::Timer, join("count of `", count.event, "` left"), join(count.left));
    if (!thing.paced) return;
    add(SaveFact::Timer, "pace", fmt::format("{}", thing.pace));
    add(SaveFact::Timer, "time at that pace", exact_time(image_, thing.paced_for));
  }

  [[nodiscard]] bool is_position(uint64_t position) const { return position >= 1 && position <= things_.size(); }

  [[nodiscard]] std::string words(const Image::Datum& datum) const {
    std::string names;
    for (const std::string_view name : datum.names) names += join(names.empty() ? "" : ", ", name);
    switch (datum.tag) {
      case Image::Datum::Number: return fmt::format("{}", datum.number);
      case Image::Datum::Bool: return datum.whole != 0 ? "true" : "false";
      case Image::Datum::Enum:
      case Image::Datum::Effect: return datum.names.empty() ? "none" : names;
      case Image::Datum::Set: return join("[", names, "]");
      case Image::Datum::Text: return join("\"", names, "\"");
      case Image::Datum::Reference: return is_position(datum.whole) ? things_[datum.whole - 1].name : "none";
      case Image::Datum::Unseen: return "nothing yet";
      case Image::Datum::Dice: break;
    }
    const auto packed = static_cast<double>(datum.whole);
    return Dice::is_packed(packed) ? Dice::unpack(packed).text() : join(datum.whole);
  }

  void add(SaveFact::About about, const std::string& name, std::string value) {
    facts_.push_back({about, numbered(name, ++seen_[name]), std::move(value)});
  }

  void add(SaveFact::About about, const std::string& name, const Image::Datum& datum) {
    add(about, name, words(datum));
    if (datum.tag == Image::Datum::Reference && is_position(datum.whole)) facts_.back().target = datum.whole;
  }

  const Image& image_;
  const std::vector<SavedThing>& things_;
  std::vector<SaveFact> facts_;
  std::map<std::string, size_t> seen_;
};

}  // namespace

std::string exact_time(const Image& image, Ticks ticks) {
  if (ticks == never) return "forever";
  // After some weeks, a double no longer tells one tick from the next.
  const double units = to_units(ticks);
  return fmt::format("{} {}{}{}", units, image.counts_turns ? "turn" : "second", units == 1 ? "" : "s",
                     to_ticks(units) == ticks ? "" : join(" (", ticks, " ticks)"));
}

std::vector<SavedThing> describe_things(const Image& image) {
  std::vector<SavedThing> things;
  std::map<std::pair<uint64_t, std::string_view>, size_t> counts;
  for (const Thing& thing : image.things) {
    const size_t number = ++counts[{thing.bearer, thing.name}];
    if (thing.sort != Thing::Entity) {
      things.push_back({numbered(instance_words(thing), number)});
    } else {
      things.push_back({thing.name == "world" ? "world" : saved_name(thing.name, number)});
    }
  }
  for (size_t i = 0; i < things.size(); ++i) things[i].facts = FactWriter(image, things).facts_of(image.things[i]);
  return things;
}

}  // namespace sw
