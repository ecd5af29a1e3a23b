// Which declaration each name stands for, as the loader found it. Text inside a variant, or text that a revision
// replaces, has a meaning only in some selections, so an index gathers as many loads as a question needs.
#pragma once

#include <set>

#include "analysis/editor/outline.h"
#include "base/mentions.h"

namespace sw::editor {

struct Use {
  Span span;
  Span declared;
  bool in_sheet = false;  // Also a sheet's heading in its block.

  friend auto operator<=>(const Use&, const Use&) = default;
};

class Index {
 public:
  struct Reading {
    PackAddress address;
    std::shared_ptr<const Pack> pack;  // A partial one.
    std::vector<Diagnostic> diagnostics;
    std::vector<Id> files;
    std::vector<bool> checked_tests;
  };

  struct Offer {
    std::string word;
    Span declared;
  };

  explicit Index(Workspace& workspace) : workspace_(workspace) {}

  // Each address is loaded once. Of two loads that describe one declaration, the first counts.
  Reading& read(const PackAddress& address);
  // The selection in which the text at a place has its meaning, and the test that is there.
  void read_around(const Span& at);
  // Each revision and variant of each entry, and the tests in which one of `words` occurs.
  void read_all(const std::vector<PackAddress>& entries, const std::vector<std::string>& words);

  // By which rules may call a declaration.
  [[nodiscard]] std::vector<std::string> names_of(const Span& declared) const;

  [[nodiscard]] std::vector<Use> uses_at(const Span& at) const;
  [[nodiscard]] std::optional<Span> declaration_at(const Span& at) const;

  // What a `replace` or a `rename` ties together, or one name in a pipeline that two kinds use, is one thing.
  [[nodiscard]] std::set<Span> same_as(std::set<Span> declared) const;

  // Whether a use is the name, in any spelling, and not a sheet's label or key for it.
  [[nodiscard]] bool spells(const Span& span, std::string_view name) const;

  std::set<Use> uses;
  std::map<Span, Declaration> declarations;
  std::deque<Reading> readings;
  std::vector<Offer> offers;

 private:
  void check_test(Reading& reading, size_t position);
  void take(const Reading& reading, const Mentions& mentions);
  void add_outline(const std::vector<OutlineItem>& items);
  void add_selections(const Reading& reading);
  [[nodiscard]] Span narrowed(const Span& cell, const Span& declared) const;

  Workspace& workspace_;
  std::set<Id> outlined_;
  std::set<Span> described_;  // By the rules, which know more than an outline.
};

}  // namespace sw::editor
