// What an editor asks about a place in a rules file or a sheet. The rules need not load.
#pragma once

#include "analysis/editor/outline.h"

namespace sw::editor {

struct Finding {
  Diagnostic diagnostic;
  Span span;
  std::vector<Span> notes;
};

// What `check` says of the file's pack, and what is wrong inside the file's own revisions and variants.
std::vector<Finding> findings(Workspace& workspace, Id file);

struct Hover {
  Span span;
  Declaration declaration;
};

std::optional<Hover> hover(Workspace& workspace, const Span& at);

// A file's name leads to the start of that file.
std::vector<Span> definitions(Workspace& workspace, const Span& at);

struct Reference {
  Span span;
  bool declares = false;
};

std::vector<Reference> references(Workspace& workspace, const Span& at);

// A sheet's are its rows.
std::vector<OutlineItem> symbols(Workspace& workspace, Id file);

// completion.cpp
struct Completion {
  Span word;                       // What an item replaces.
  std::vector<Declaration> items;  // The likeliest first.
};

Completion completion(Workspace& workspace, const Span& at);

// rename.cpp
struct Edit {
  Span span;
  std::string text;
};

struct Renaming {
  Span word;
  std::vector<Edit> edits;  // None if there is a problem, or if no new name was given.
};

// Tries the edits on a copy, and refuses unless every name there stands for what it did.
Renaming rename(Workspace& workspace, const Span& at, const std::optional<std::string>& name, Problems& problems);

// The run of letters, digits and `_` around a place.
Span word_at(const Workspace& workspace, const Span& at);

}  // namespace sw::editor
