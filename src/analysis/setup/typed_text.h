// The texts of a question: read by the language's own parser, and written out again by one printer.
#pragma once

#include <functional>
#include <optional>

#include "analysis/problems.h"
#include "rules/model/rules.h"
#include "syntax/parse.h"

namespace sw {

// Owns texts and their syntax, and so must outlive all that is compiled from them.
class TypedTexts {
 public:
  // `parser` is one of syntax/parse.h, and `origin` the file name in diagnostics. Nothing after an error.
  template <typename Syntax>
  std::optional<Syntax> parse(Syntax (*parser)(Place, syntax::Store&, Diagnostics&), std::string_view text,
                              std::string origin, Problems& problems) {
    Diagnostics diagnostics;
    const Place kept = keep(text, std::move(origin), diagnostics);
    Syntax parsed = parser(kept, store, diagnostics);
    return problems.add(diagnostics.sorted()) ? std::optional(std::move(parsed)) : std::nullopt;
  }

  syntax::Store store;

 private:
  Place keep(std::string_view text, std::string origin, Diagnostics& diagnostics);

  std::deque<Source> sources_;
};

// The two halves of a text that is just `let NAME = FORMULA`, even if the formula has a mistake in it.
struct TypedLet {
  std::string name;
  std::string formula;
};
std::optional<TypedLet> split_let(std::string_view text);

// The same rules text, with each name replaced by what `spelling` gives for it.
std::string respell(std::string_view text, const std::function<std::string_view(std::string_view)>& spelling);

// In quotes.
std::string text_literal(std::string_view text);

// A value as the language reads it back, to the last bit. It must not be a reference.
std::string literal(const Rules& rules, Type type, Value value);

// For one who has named a cell that this member does not have.
std::string cell_hint(const Rules& rules, const Member& member);

// A kind, a preset or an effect, with its arguments: `ring(might = 2)`.
struct CallText {
  struct Argument {
    std::string name;  // Empty when it goes by position.
    std::string value;
  };

  static CallText of(const syntax::Expr& call);
  [[nodiscard]] std::string text() const;

  std::string callee;
  std::vector<Argument> arguments;
  bool brackets = false;  // Even with nothing in them.
};

// A creation in pieces, so that it can be written again with other inputs and effects.
struct Who {
  static Who of(const syntax::Expr& creation);

  // Replaces an input's argument. `position` is the input's among those of its kind.
  void set(const Named& input, size_t position, double value);

  // Adds arguments that win over all before them, as in `hero(level = 1)(level = 2)`.
  void overrule(std::vector<CallText::Argument> arguments);

  [[nodiscard]] std::string text() const;

  CallText head;
  std::vector<std::string> effects;
};

}  // namespace sw
