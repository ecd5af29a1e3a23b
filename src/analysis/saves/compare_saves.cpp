#include "analysis/saves/compare_saves.h"

#include <fmt/format.h>

#include <map>

#include "analysis/saves/pairing.h"
#include "syntax/spelling.h"

namespace sw {
namespace {

// The generator adds one odd number at each step, so dividing by that, modulo 2^64, counts the steps.
uint64_t steps_between(uint64_t from, uint64_t to) {
  Generator probe(0);
  probe.chance(1);
  uint64_t inverse = 1;
  for (int round = 0; round < 6; ++round) inverse *= 2 - probe.state() * inverse;
  return (to - from) * inverse;
}

// Things are known by their positions, from 1 as in a save. 0 is none.
class SaveComparison {
 public:
  explicit SaveComparison(const std::array<Image, 2>& images) : sides_{Side(images[0]), Side(images[1])} {}

  std::vector<SaveDifference> run() {
    const auto& [first, second] = sides_;
    pair_entities();
    entities_paired_ = true;
    for (const size_t entity : first.borne[0]) {
      if (const size_t other = first.partner[entity]; other != 0)
        pair_by_name(first.borne[entity], second.borne[other]);
    }
    instances_paired_ = true;

    note({SaveFact::Fingerprint, {}, {}, "the rules' fingerprint"}, fmt::format("{:016x}", first.image.fingerprint),
         fmt::format("{:016x}", second.image.fingerprint));
    note({SaveFact::Clock, {}, {}, "the clock"}, exact_time(first.image, first.image.now),
         exact_time(second.image, second.image.now));
    compare_borne({0, 0});
    compare_ages();
    compare_generators();
    return std::move(found_);
  }

 private:
  using Pair = std::array<size_t, 2>;

  struct Side {
    explicit Side(const Image& of)
        : image(of), things(describe_things(of)), partner(things.size() + 1), borne(things.size() + 1) {
      for (size_t at = 1; at <= things.size(); ++at) borne[thing(at).bearer].push_back(at);
    }

    [[nodiscard]] const Image::Thing& thing(size_t at) const { return image.things[at - 1]; }
    [[nodiscard]] const SavedThing& words(size_t at) const { return things[at - 1]; }

    const Image& image;
    std::vector<SavedThing> things;
    std::vector<size_t> partner;             // In the other save.
    std::vector<std::vector<size_t>> borne;  // The instances of each entity; at 0, the entities.
  };

  void pair(Pair two) {
    sides_[0].partner[two[0]] = two[1];
    sides_[1].partner[two[1]] = two[0];
  }

  // User data that one entity of a kind has in each save is taken for the game's own id.
  void pair_entities() {
    std::map<std::pair<std::string_view, uint64_t>, std::array<std::vector<size_t>, 2>> by_id;
    for (size_t side = 0; side < 2; ++side) {
      for (const size_t at : sides_[side].borne[0])
        by_id[{sides_[side].thing(at).name, sides_[side].thing(at).user_data}][side].push_back(at);
    }
    for (const auto& [id, holders] : by_id) {
      if (id.second != 0 && holders[0].size() == 1 && holders[1].size() == 1) pair({holders[0][0], holders[1][0]});
    }
    pair_by_name(sides_[0].borne[0], sides_[1].borne[0]);
  }

  void pair_by_name(const std::vector<size_t>& first, const std::vector<size_t>& second) {
    std::map<std::string_view, std::array<std::vector<size_t>, 2>> groups;
    for (size_t side = 0; side < 2; ++side) {
      for (const size_t at : side == 0 ? first : second) {
        if (sides_[side].partner[at] == 0) groups[sides_[side].thing(at).name][side].push_back(at);
      }
    }
    for (const auto& group : groups) {
      const auto& lists = group.second;
      const auto unlike = [&](size_t i, size_t j) { return distance({lists[0][i], lists[1][j]}); };
      for (const auto& [i, j] : pair_in_order(lists[0].size(), lists[1].size(), unlike))
        pair({lists[0][i], lists[1][j]});
    }
  }

  [[nodiscard]] double distance(Pair two) const {
    const std::vector<SaveFact>& first = sides_[0].words(two[0]).facts;
    const std::vector<SaveFact>& second = sides_[1].words(two[1]).facts;
    // An entity's effects tell it from its twins too.
    const size_t facts = std::max(first.size(), second.size()) + 1;
    size_t unlike = facts - (sides_[0].borne[two[0]].size() == sides_[1].borne[two[1]].size());
    for (size_t i = 0; i < std::min(first.size(), second.size()); ++i) unlike -= is_same(first[i], second[i]);
    return unlike == 0 ? 0 : 0.5 + 0.5 * static_cast<double>(unlike) / static_cast<double>(facts);
  }

  // References are the same if they lead to partners, whatever those are called.
  [[nodiscard]] bool is_same(const SaveFact& first, const SaveFact& second) const {
    if (first.target == 0 || second.target == 0) return first.value == second.value && first.target == second.target;
    const bool is_known = sides_[0].thing(first.target).bearer == 0 ? entities_paired_ : instances_paired_;
    return !is_known || sides_[0].partner[first.target] == second.target;
  }

  [[nodiscard]] SaveDifference place_of(Pair two, SaveFact::About about) const {
    SaveDifference place{about};
    const size_t known = two[0] != 0 ? 0 : 1;
    if (const size_t bearer = sides_[known].thing(two[known]).bearer; bearer != 0) {
      place.instance = sides_[known].words(two[known]).name;
      two[known] = bearer;
      two[1 - known] = sides_[known].partner[bearer];
    }
    for (size_t side = 0; side < 2; ++side)
      place.entity[side] = two[side] != 0 ? sides_[side].words(two[side]).name : "";
    return place;
  }

  void note(SaveDifference place, std::optional<std::string> first, std::optional<std::string> second) {
    place.values = {std::move(first), std::move(second)};
    if (place.values[0] != place.values[1]) found_.push_back(std::move(place));
  }

  void note_alone(Pair two) {
    const size_t side = two[0] != 0 ? 0 : 1;
    const Image::Thing& thing = sides_[side].thing(two[side]);
    SaveDifference& difference =
        found_.emplace_back(place_of(two, thing.bearer == 0 ? SaveFact::Entity : SaveFact::Instance));
    std::string words = "there";
    if (thing.user_data != 0) words += join(", with user data ", thing.user_data);
    if (thing.source != 0) words += join(", from ", sides_[side].words(thing.source).name);
    difference.values[side] = words;
  }

  void compare_borne(Pair bearers) {
    for (const size_t at : sides_[0].borne[bearers[0]]) {
      const Pair two{at, sides_[0].partner[at]};
      if (two[1] == 0) note_alone(two);
      if (two[1] == 0) continue;
      compare_facts(two);
      compare_borne(two);
    }
    for (const size_t at : sides_[1].borne[bearers[1]]) {
      if (sides_[1].partner[at] == 0) note_alone({0, at});
    }
  }

  void compare_facts(Pair two) {
    const auto add = [&](const SaveFact* first, const SaveFact* second) {
      const SaveFact& either = first ? *first : *second;
      SaveDifference& difference = found_.emplace_back(place_of(two, either.about));
      difference.what = either.name;
      if (first) difference.values[0] = first->value;
      if (second) difference.values[1] = second->value;
      if (difference.values[0] == difference.values[1]) difference.values[1] = "another " + either.value;
    };
    std::map<std::string_view, const SaveFact*> others;
    for (const SaveFact& fact : sides_[1].words(two[1]).facts) others[fact.name] = &fact;
    for (const SaveFact& fact : sides_[0].words(two[0]).facts) {
      const auto other = others.extract(fact.name);
      if (!other || !is_same(fact, *other.mapped())) add(&fact, other ? other.mapped() : nullptr);
    }
    for (const SaveFact& fact : sides_[1].words(two[1]).facts) {
      if (others.contains(fact.name)) add(nullptr, &fact);
    }
  }

  // Age decides the order of modifiers, timers and queries.
  void compare_ages() {
    const Side& first = sides_[0];
    for (size_t at = 1, before = 0; at <= first.things.size(); ++at) {
      if (first.partner[at] == 0) continue;
      if (first.partner[at] < first.partner[before]) {
        const size_t bearer = first.thing(before).bearer;
        SaveDifference place = place_of({at, first.partner[at]}, SaveFact::Order);
        place.what =
            join("age beside ", first.words(before).name, bearer != 0 ? " on " + first.words(bearer).name : "");
        note(std::move(place), "younger", "older");
      }
      before = at;
    }
  }

  void compare_generators() {
    const std::array states{sides_[0].image.generator, sides_[1].image.generator};
    std::array<std::string, 2> words;
    for (size_t side = 0; side < 2; ++side) {
      // Two seeds are this close together by one chance in billions.
      constexpr uint64_t most_told = 1'000'000'000;
      const uint64_t ahead = steps_between(states[1 - side], states[side]);
      words[side] = fmt::format("{:016x}", states[side]);
      if (ahead > 0 && ahead <= most_told) words[side] += join(" (", ahead, ahead == 1 ? " step" : " steps", " ahead)");
    }
    note({SaveFact::Generator, {}, {}, "the random generator"}, words[0], words[1]);
  }

  std::array<Side, 2> sides_;
  bool entities_paired_ = false;
  bool instances_paired_ = false;
  std::vector<SaveDifference> found_;
};

// The layout of a heading is no part of the state, so each takes the first that was met.
void even_out_headings(std::array<Image, 2>& images) {
  std::map<std::string, std::string> by_tokens;
  std::map<std::string, std::string> by_text;
  for (Image& image : images) {
    for (Image::Thing& thing : image.things) {
      for (Image::Memory& memory : thing.memories) {
        const auto [known, fresh] = by_text.try_emplace(memory.heading);
        if (fresh)
          known->second = by_tokens.try_emplace(syntax::token_spelling(memory.heading), memory.heading).first->second;
        memory.heading = known->second;
      }
    }
  }
}

}  // namespace

std::optional<std::vector<SaveDifference>> compare_saves(const std::array<SaveFile, 2>& files, Problems& problems) {
  std::array<Image, 2> images;
  for (size_t side = 0; side < 2; ++side) {
    const std::string problem = read_image(files[side].bytes, images[side]);
    if (!problem.empty()) problems.wrong_call(join("cannot read ", quote(files[side].name), ": ", problem));
  }
  if (!problems.failed() && images[0].whole_world != images[1].whole_world) {
    problems.wrong_call(join(quote(files[images[0].whole_world ? 0 : 1].name), " is of a whole world, and ",
                             quote(files[images[0].whole_world ? 1 : 0].name), " of one entity"));
  }
  if (problems.failed()) return std::nullopt;
  even_out_headings(images);
  // Format 1 does not say what its rules were.
  if (images[0].fingerprint == 0 || images[1].fingerprint == 0) images[0].fingerprint = images[1].fingerprint = 0;
  std::vector<SaveDifference> found = SaveComparison(images).run();
  // Saves are never called the same on the word of the facts alone.
  if (found.empty() && write_image(images[0]) != write_image(images[1]))
    found.push_back({SaveFact::Other, {}, {}, "the order of what the rules declare", {"one", "another"}});
  return found;
}

}  // namespace sw
