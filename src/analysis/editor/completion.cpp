// A word that names nothing is put at the cursor, and the line is finished just enough to be read. The parser and the
// checker then say what they would have taken there.
#include <algorithm>

#include "analysis/editor/answers.h"
#include "analysis/editor/index.h"
#include "base/text.h"
#include "syntax/lexer.h"
#include "syntax/parse.h"

namespace sw::editor {
namespace {

// The file's text around the word at the cursor.
struct HalfTyped {
  HalfTyped(std::string_view text, const Span& word)
      : before(text.substr(0, word.begin)), after(text.substr(word.end)) {
    rest_of_line = after.substr(0, after.find('\n'));
    after.remove_prefix(rest_of_line.size());
    // A try reads only from one unindented declaration to the next, so that it costs the same in a long file.
    const auto starts_declaration = [&](size_t at) { return syntax::is_name(text.substr(at, 1)); };
    size_t start = before.rfind('\n') + 1;
    while (start > 0 && !starts_declaration(start)) start = before.substr(0, start - 1).rfind('\n') + 1;
    near_before = before.substr(start);
    size_t end = 0;
    while (end < after.size() && !starts_declaration(text.size() - after.size() + end + 1))
      end = std::min(after.find('\n', end + 1), after.size());
    near_after = after.substr(0, end);
  }

  // Those of its line that are still open.
  [[nodiscard]] std::string closers() const {
    const Source line({}, std::string(before.substr(before.rfind('\n') + 1)));
    std::string open;
    for (const syntax::Token& token : syntax::parsed_tokens(line)) {
      if (token.is("(") || token.is("[")) open.insert(0, 1, token.is("(") ? ')' : ']');
      if ((token.is(")") || token.is("]")) && !open.empty()) open.erase(0, 1);
    }
    return open;
  }

  std::string_view before;
  std::string_view rest_of_line;
  std::string_view after;
  std::string_view near_before;
  std::string_view near_after;
};

class Completer {
 public:
  Completer(Workspace& workspace, const Span& word)
      : workspace_(workspace), word_(word), typed_(workspace[word.file].source.text(), word) {}

  std::vector<Declaration> items() {
    if (workspace_[word_.file].is_sheet()) {
      ask_checker(typed_.rest_of_line);
    } else {
      complete_rules();
    }
    // Where an enum is wanted, the checker offers its members first.
    const auto first = std::ranges::find_if(items_, [](const Declaration& item) { return item.sort != "keyword"; });
    const std::string wanted = first != items_.end() && first->sort == "member" ? first->type : "";
    std::ranges::stable_sort(items_, {}, [&](const Declaration& item) {
      return std::pair(item.sort == "member" && item.type == wanted ? 0 : rank(item.sort), item.name);
    });
    return std::move(items_);
  }

 private:
  static size_t rank(std::string_view sort) {
    constexpr std::string_view nearest[] = {"variable parameter let field step", "input stat roll pool link slot"};
    for (size_t i = 0; i < std::size(nearest); ++i) {
      if (nearest[i].find(sort) != std::string_view::npos) return 1 + i;
    }
    return sort == "keyword" ? 5 : (sort == "function" || sort == "property" || sort == "member" ? 4 : 3);
  }

  void complete_rules() {
    const std::string_view before = typed_.before.substr(0, typed_.before.find_last_not_of(" \t\n") + 1);
    // An argument may be a value, or a parameter's name.
    if (before.ends_with('(') || before.ends_with(',')) {
      if (const std::optional<std::string> ending = readable_ending({" = 0"})) ask_checker(*ending);
    }
    if (const std::optional<std::string> ending = readable_ending({"", " += 0", " = 0", ": 0"})) ask_checker(*ending);
    for (const Mentions::Offer& offer : keywords_.offers) add({.name = offer.word, .sort = "keyword"});
  }

  // What can follow the cursor up to the end of its line.
  std::optional<std::string> readable_ending(std::initializer_list<std::string_view> sequels) {
    for (const std::string_view sequel : sequels) {
      if (std::string ending = join(sequel, typed_.rest_of_line); can_be_read(ending)) return ending;
    }
    const std::string closers = typed_.closers();
    for (const std::string_view sequel : sequels) {
      for (const std::string_view tail : {"", " {}", " then 0 else 0", " else 0", " = 0", " += 0"}) {
        if (std::string ending = join(sequel, closers, tail); can_be_read(ending)) return ending;
      }
    }
    return std::nullopt;
  }

  bool can_be_read(std::string_view ending) {
    const Source source({}, join(typed_.near_before, Mentions::cursor, ending, typed_.near_after));
    const std::vector<syntax::Token> tokens = syntax::parsed_tokens(source, &keywords_);
    const auto cursor = std::ranges::find(tokens, Mentions::cursor, &syntax::Token::text);
    return cursor != tokens.end() && cursor->role != syntax::Token::Lost;
  }

  void ask_checker(std::string_view ending) {
    Workspace copy = workspace_;
    copy.chosen_entry = workspace_.entry_for(word_.file);
    copy.edit(word_.file, join(typed_.before, Mentions::cursor, ending, typed_.after));
    Index index(copy);
    index.read_around({word_.file, word_.begin, word_.begin});
    for (const Index::Offer& offer : index.offers) {
      if (const auto declared = index.declarations.find(offer.declared);
          declared != index.declarations.end() && offer.declared.file != no_id) {
        if (declared->second.name == offer.word) add(declared->second);
      } else if (offer.declared.file == no_id || built_in(offer.word)) {
        add(built_in(offer.word).value_or(Declaration{.name = offer.word, .sort = "keyword"}));
      }
    }
  }

  void add(Declaration item) {
    const bool is_word = syntax::is_name(item.name) || syntax::is_reserved(item.name);
    if (is_word && item.name != Mentions::cursor && seen_.insert(item.name).second) items_.push_back(std::move(item));
  }

  Workspace& workspace_;
  Span word_;
  HalfTyped typed_;
  Mentions keywords_;
  std::vector<Declaration> items_;
  std::set<std::string> seen_;
};

}  // namespace

Completion completion(Workspace& workspace, const Span& at) {
  const Span word = word_at(workspace, at);
  const std::string_view typed = workspace.text(word);
  if (!typed.empty() && typed[0] <= '9') return {word};
  return {word, Completer(workspace, word).items()};
}

}  // namespace sw::editor
