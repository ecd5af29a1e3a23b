#include "analysis/editor/index.h"

#include <algorithm>

#include "base/text.h"
#include "load/snippet.h"
#include "syntax/lexer.h"
#include "syntax/parse.h"
#include "syntax/spelling.h"

namespace sw::editor {
namespace {

// The sources of one load, as the workspace's files.
class SpanMaker {
 public:
  explicit SpanMaker(const Index::Reading& reading) {
    for (size_t i = 0; i < reading.files.size(); ++i) files_[&reading.pack->sources[i]] = reading.files[i];
  }

  Span operator()(const Place& place) const {
    const auto file = files_.find(place.source);
    return file == files_.end() ? Span{} : Span{file->second, place.begin, place.end};
  }

 private:
  std::map<const Source*, Id> files_;
};

bool is_in_word(char c) {
  return c == '_' || static_cast<uint8_t>(c) >= 0x80 || !syntax::any_spelling({&c, 1}).empty();
}

}  // namespace

Index::Reading& Index::read(const PackAddress& address) {
  for (Reading& earlier : readings) {
    const FileRequest& entry = earlier.address.entry;
    if (entry.path == address.entry.path && entry.bundled == address.entry.bundled &&
        earlier.address.selection == address.selection)
      return earlier;
  }
  Mentions mentions;
  Loaded loaded = load(workspace_, address.entry, address.selection, nullptr, &mentions);
  Reading& reading = readings.emplace_back(Reading{address, loaded.partial, std::move(loaded.diagnostics)});
  const Pack& pack = *reading.pack;
  reading.checked_tests.resize(pack.tests.size());
  for (const Source& source : pack.sources) reading.files.push_back(workspace_.file_of(source));
  const SpanMaker span_of(reading);
  if (pack.stage != Pack::Read) {
    for_each_declaration(pack.rules, [&](const Place& place, Declaration declaration) {
      if (described_.insert(span_of(place)).second) declarations[span_of(place)] = std::move(declaration);
    });
  }
  for (const Id file : reading.files) {
    if (outlined_.insert(file).second) add_outline(outline_of(workspace_, file));
  }
  if (address.selection == Selection{} || readings.size() == 1) add_selections(reading);
  take(reading, mentions);
  return reading;
}

void Index::add_outline(const std::vector<OutlineItem>& items) {
  for (const OutlineItem& item : items) {
    if (item.declares) declarations.try_emplace(item.name, item.declaration);
    add_outline(item.children);
  }
}

// The revisions and variants after `use NAME` and `test "..." at`, which the loader takes as one text.
void Index::add_selections(const Reading& reading) {
  const Pack& pack = *reading.pack;
  const SpanMaker span_of(reading);
  for (const syntax::Decl& decl : pack.syntax->decls) {
    const auto* test = decl.as<syntax::Test>();
    const auto* use = decl.as<syntax::Use>();
    if (test ? test->at.empty() : !use || use->selection.empty()) continue;
    const Place& extent = decl.extent;
    const size_t line_end = extent.text().find('\n', decl.name.place.end - extent.begin);
    const Place heading{extent.source, extent.begin,
                        extent.begin + static_cast<uint32_t>(std::min(line_end, extent.text().size()))};
    Diagnostics ignored;
    size_t total = 0;
    const std::vector<syntax::Token> tokens = syntax::tokenize(heading, total, ignored);
    for (size_t i = 3; i < tokens.size() && !tokens[i].is("{"); ++i) {
      const auto look_in = [&](const auto& list) {
        for (const Named& named : list) {
          if (tokens[i].is(Mentions::cursor)) offers.push_back({named.name, span_of(named.place)});
          if (tokens[i].is(named.name)) uses.insert({span_of(tokens[i].place), span_of(named.place)});
        }
      };
      tokens[i - 1].is("+") ? look_in(pack.variants) : look_in(pack.revisions);
    }
  }
}

void Index::take(const Reading& reading, const Mentions& mentions) {
  const SpanMaker span_of(reading);
  for (const Mentions::Variable& variable : mentions.variables) {
    const std::string signature = join(variable.name, variable.type.empty() ? "" : ": ", variable.type);
    declarations.try_emplace(span_of(variable.declared),
                             Declaration{variable.name, "variable", signature, {}, {}, variable.type});
  }
  for (const Mentions::Use& mention : mentions.uses) {
    Use use{span_of(mention.place), span_of(mention.declared)};
    if (use.span.file == no_id || use.declared.file == no_id) continue;
    use.in_sheet = workspace_[use.span.file].is_sheet() || !syntax::is_name(mention.place.text());
    if (use.in_sheet) use.span = narrowed(use.span, use.declared);
    if (use.span != use.declared) uses.insert(use);
  }
  for (const Mentions::Offer& offer : mentions.offers) offers.push_back({offer.word, span_of(offer.declared)});
}

// The part of a cell such as `Fire, Cold` or `Resist (fire)` that names a declaration, or else all of it.
Span Index::narrowed(const Span& cell, const Span& declared) const {
  const auto found = declarations.find(declared);
  const std::string_view text = workspace_.text(cell);
  if (found == declarations.end() || spells(cell, found->second.name)) return cell;
  std::vector<Span> words;
  for (uint32_t i = 0; i < text.size(); ++i) {
    if (!is_in_word(text[i])) continue;
    if (words.empty() || words.back().end != cell.begin + i) words.push_back({cell.file, cell.begin + i});
    words.back().end = cell.begin + i + 1;
  }
  const auto is_whole_item = [&](const Span& part) {
    const size_t before = text.substr(0, part.begin - cell.begin).find_last_not_of(' ');
    const size_t after = text.find_first_not_of(' ', part.end - cell.begin);
    return (before == std::string_view::npos || !is_in_word(text[before])) &&
           (after == std::string_view::npos || !is_in_word(text[after]));
  };
  constexpr size_t most_words = 8;
  std::vector<std::string> names = found->second.former_names;
  names.insert(names.begin(), {found->second.name, found->second.label});
  // In `Cold fire, Fire`, the second is `fire`.
  for (const bool whole : {true, false}) {
    for (const std::string& name : names) {
      for (size_t first = 0; first < words.size() && !name.empty(); ++first) {
        for (size_t last = first; last < std::min(words.size(), first + most_words); ++last) {
          const Span part{cell.file, words[first].begin, words[last].end};
          if (spells(part, name) && (!whole || is_whole_item(part))) return part;
        }
      }
    }
  }
  return cell;
}

bool Index::spells(const Span& span, std::string_view name) const {
  return syntax::any_spelling(workspace_.text(span)) == syntax::any_spelling(name);
}

void Index::check_test(Reading& reading, size_t position) {
  if (position >= reading.checked_tests.size() || reading.checked_tests[position]) return;
  reading.checked_tests[position] = true;
  Mentions mentions;
  const CompiledSnippet test = compile_test(*reading.pack, reading.pack->tests[position], &mentions);
  reading.diagnostics.insert(reading.diagnostics.end(), test.diagnostics.begin(), test.diagnostics.end());
  take(reading, mentions);
}

void Index::read_around(const Span& at) {
  PackAddress address = workspace_.entry_for(at.file);
  Span test;
  for (const OutlineItem& item : outline_of(workspace_, at.file)) {
    if (!item.extent.touches(at)) continue;
    if (item.selection) address.selection = *item.selection;
    if (item.declaration.sort == "test") test = item.name;
  }
  const size_t offered = offers.size();
  Reading* reading = &read(address);
  // The selection itself may be what is wrong.
  if (reading->pack->stage == Pack::Read) reading = &read({address.entry});
  const SpanMaker span_of(*reading);
  for (size_t i = 0; i < reading->pack->tests.size(); ++i) {
    if (span_of(reading->pack->tests[i].place) == test) check_test(*reading, i);
  }
  const bool is_known = !uses_at(at).empty() || declaration_at(at) || offers.size() > offered;
  if (!is_known && address.selection == Selection{} && !reading->pack->revisions.empty())
    read({address.entry, {"base"}});
}

void Index::read_all(const std::vector<PackAddress>& entries, const std::vector<std::string>& words) {
  for (const PackAddress& entry : entries) {
    read(entry);
    const std::shared_ptr<const Pack> pack = read({entry.entry}).pack;
    for (size_t i = 0; i < pack->tests.size(); ++i) {
      const Test& test = pack->tests[i];
      const auto occurs = [&](const std::string& word) {
        return test.declaration->extent.text().find(word) != std::string_view::npos;
      };
      if (std::ranges::any_of(words, occurs)) check_test(read({entry.entry, test.at.value_or(Selection{})}), i);
    }
    if (!pack->revisions.empty()) read({entry.entry, {"base"}});
    // The last one is the rules as they stand, unless a `use` line has chosen another.
    for (const Revision& revision : pack->revisions) {
      if (&revision != &pack->revisions.back() || !revision.applied) read({entry.entry, {revision.name}});
    }
    for (const Variant& variant : pack->variants) read({entry.entry, {{}, {variant.name}}});
  }
}

std::vector<std::string> Index::names_of(const Span& declared) const {
  const auto found = declarations.find(declared);
  if (found == declarations.end()) return {std::string(workspace_.text(declared))};
  std::vector<std::string> names = found->second.former_names;
  names.insert(names.end(), {found->second.name, syntax::lower_case(found->second.name)});
  return names;
}

std::vector<Use> Index::uses_at(const Span& at) const {
  std::vector<Use> found;
  for (auto use = uses.lower_bound({{at.file}, {0}}); use != uses.end() && use->span.file == at.file; ++use) {
    if (use->span.touches(at)) found.push_back(*use);
  }
  return found;
}

std::optional<Span> Index::declaration_at(const Span& at) const {
  const auto next = declarations.upper_bound({at.file, at.begin, UINT32_MAX});
  if (next == declarations.begin() || !std::prev(next)->first.touches(at)) return std::nullopt;
  return std::prev(next)->first;
}

std::set<Span> Index::same_as(std::set<Span> declared) const {
  std::set<Span> written = declared;
  for (size_t count = 0; count != written.size() + declared.size();) {
    count = written.size() + declared.size();
    for (const Use& use : uses) {
      if (use.in_sheet || (!declared.contains(use.declared) && !written.contains(use.span))) continue;
      written.insert({use.span, use.declared});
      declared.insert(use.declared);
      if (declarations.contains(use.span)) declared.insert(use.span);
    }
  }
  return declared;
}

}  // namespace sw::editor
