#include "analysis/strings.h"

#include <algorithm>

#include "analysis/engine_phrases.h"
#include "load/pack_texts.h"
#include "rules/model/translation.h"

namespace sw {
namespace {

// A text's place, which outlives its pack.
struct TextLine {
  size_t file = SIZE_MAX;  // In the order of reading. The standard layers and kinds have none.
  uint32_t line = 0;
  uint32_t offset = 0;

  friend auto operator<=>(const TextLine&, const TextLine&) = default;
};

struct PlacedText {
  TextLine at;
  PackText text;
};

std::string_view note_on(PackText::Role role) {
  switch (role) {
    case PackText::Label: return "Label";
    case PackText::MadeLabel: return "Label, made from the name";
    case PackText::Description: return "Description";
    case PackText::Reason: return "Why an effect or action is refused";
  }
  return {};
}

void add_texts(const Pack& pack, std::map<Translation::Key, std::vector<PlacedText>>& found) {
  std::map<const Source*, size_t> files;
  for (const Source& source : pack.sources) files.emplace(&source, files.size());
  for (const PackText& text : list_texts(pack)) {
    const Place& place = text.place;
    const auto file = files.find(place.source);
    const TextLine at =
        file == files.end() ? TextLine() : TextLine{file->second, place.source->line_at(place.begin), place.begin};
    std::vector<PlacedText>& uses = found[{text.context, text.words}];
    if (std::ranges::find(uses, at, &PlacedText::at) == uses.end())
      uses.push_back({at, {text.role, text.context, text.words}});
  }
}

void add_engine_phrases(std::vector<Message>& messages) {
  // What players read comes before what only a wiki's readers do.
  std::vector<EnginePhrase> phrases = engine_phrases();
  const auto is_for_players = [](const EnginePhrase& phrase) {
    return !phrase.file.starts_with("report/") && !phrase.file.starts_with("analysis/");
  };
  std::ranges::stable_partition(phrases, is_for_players);
  std::map<std::string_view, size_t> known;
  for (const EnginePhrase& phrase : phrases) {
    const auto [position, fresh] = known.try_emplace(phrase.one, messages.size());
    if (fresh) {
      std::string note = is_for_players(phrase) ? "The engine's words in a game" : "The engine's words in reports";
      const std::string_view file = phrase.file.substr(phrase.file.rfind('/') + 1);
      note += join(" (", file.substr(0, file.find('.')), ")");
      const size_t blanks = blanks_of(phrase.one).size();
      if (blanks > 0) note += ". Each {} is filled in";
      if (blanks > 1) note += "; to reorder them, write {0} for the first and {1} for the second";
      messages.push_back({.context = std::string(engine_context), .text = std::string(phrase.one), .note = note});
    }
    if (!phrase.many.empty()) messages[position->second].plural = phrase.many;
  }
}

}  // namespace

std::optional<Strings> collect_strings(PackFiles& files, const PackAddress& address, Problems& problems) {
  const std::shared_ptr<const Pack> pack = files.open(address, problems);
  if (!pack) return std::nullopt;
  std::map<Translation::Key, std::vector<PlacedText>> found;
  add_texts(*pack, found);
  for (const Variant& variant : pack->variants) {
    if (variant.applied) continue;
    Selection selection = address.selection;
    selection.variants.push_back(variant.name);
    if (const Loaded other = load(files, address.entry, selection); other.pack) {
      add_texts(*other.pack, found);
    } else {
      problems.warning(join(quote(selection.to_string()), " does not load, so the texts that it adds are left out"),
                       "`statwright check` with that selection says why", variant.place);
    }
  }

  std::vector<std::vector<PlacedText>> lists;
  for (auto& [key, uses] : found) std::ranges::sort(lists.emplace_back(std::move(uses)), {}, &PlacedText::at);
  std::ranges::stable_sort(lists, {}, [](const auto& uses) { return std::pair(uses[0].at, uses[0].text.role); });
  const std::string& entry = pack->sources.front().name();
  const std::string home = entry.substr(0, entry.rfind('/') + 1);
  Strings strings{pack->rules.name};
  for (const std::vector<PlacedText>& uses : lists) {
    const PackText& text = uses[0].text;
    Message& message = strings.messages.emplace_back(Message{text.context, text.words, {}, join(note_on(text.role))});
    for (const PlacedText& use : uses) {
      if (use.at.line == 0) continue;
      const std::string& file = pack->sources[use.at.file].name();
      const std::string place = join(file.substr(file.starts_with(home) ? home.size() : 0), ":", use.at.line);
      if (message.places.empty() || message.places.back() != place) message.places.push_back(place);
    }
  }
  add_engine_phrases(strings.messages);
  return strings;
}

}  // namespace sw
