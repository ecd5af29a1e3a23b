// Loading: from files to an immutable pack that any number of worlds and threads can share.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compile/program.h"
#include "load/loader.h"
#include "rules/model/rules.h"

namespace sw {

namespace syntax {
struct Decl;
struct Store;
}  // namespace syntax

// The `@revision+variant` after a pack's name.
struct Selection {
  std::string revision;  // A name, a date or "base". Empty takes them all.
  std::vector<std::string> variants;

  // Takes the selection off the end of `text`: "demo@base+hard" leaves "demo".
  static Selection split(std::string& text);
  [[nodiscard]] std::string to_string() const;
  friend bool operator==(const Selection&, const Selection&) = default;
};

struct Revision : Named {
  std::string date;  // As written; may be empty.
  bool applied = false;
};

struct Variant : Named {
  bool applied = false;
};

struct Test {
  std::string name;
  Place place;
  std::optional<Selection> at;  // Load the same entry with this, and run the test of the same position there.
  const syntax::Decl* declaration = nullptr;
};

struct Pack {
  // How far loading got. Only Loaded::partial can be short of the last.
  enum Stage : uint8_t { Read, Checked, Compiled };

  Stage stage = Read;
  Rules rules;
  Program program;
  std::vector<Revision> revisions;  // Those of the packs that it uses come first.
  std::vector<Variant> variants;
  std::vector<Test> tests;     // Of the entry and what it includes by path. They are checked only when compiled.
  std::deque<Source> sources;  // Every rules file and sheet that was read, the entry first.
  std::shared_ptr<syntax::Store> syntax;

  // What it was loaded from.
  FileRequest entry;
  Selection selection;
  std::optional<Source> amendments;
  std::deque<Source> bundles;         // Whole. The files in them are among the sources.
  std::vector<const Source*> served;  // What the loader gave, in order.
};

struct Loaded {
  std::shared_ptr<const Pack> pack;  // Null if there is an error.
  std::vector<Diagnostic> diagnostics;
  std::shared_ptr<const Pack> partial;  // The same, errors or not. It is good only for checking tests and for editors.
};

Loaded load(Loader& loader, const FileRequest& entry, const Selection& selection = {},
            std::shared_ptr<const Translation> translation = {}, Mentions* mentions = nullptr);

// The same pack with more change lines after all of its own, such as `set crit = 3`. No file is read again.
Loaded amend(const Pack& pack, const std::string& name, std::string_view changes);

// The same files with another selection, and without any amendments. No file is read again.
Loaded reselect(const Pack& pack, const Selection& selection);

// Loads one text under the name `name`. What it includes comes from `loader`, if there is one.
Loaded load_text(std::string_view text, const std::string& name = "rules.stat", const Selection& selection = {},
                 Loader* loader = nullptr, std::shared_ptr<const Translation> translation = {});

}  // namespace sw
