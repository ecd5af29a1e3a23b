#include <algorithm>

#include "analysis/editor/answers.h"
#include "analysis/editor/index.h"
#include "base/text.h"
#include "syntax/lexer.h"
#include "syntax/parse.h"
#include "syntax/spelling.h"

namespace sw::editor {
namespace {

bool is_error(const Diagnostic& diagnostic) { return diagnostic.severity == Severity::Error; }

class Renamer {
 public:
  Renamer(Workspace& workspace, Problems& problems) : workspace_(workspace), index_(workspace), problems_(problems) {}

  Renaming run(const Span& at, const std::optional<std::string>& name) {
    workspace_.chosen_entry = PackAddress{workspace_.entry_for(at.file).entry};  // Each selection is read in any case.
    if (!find_target(at) || !name) return {word_};
    name_ = *name;
    if (!syntax::is_name(name_)) {
      refuse(join(quote(name_), syntax::is_reserved(name_) ? " is a reserved word" : " cannot be a name"), {},
             "a name has letters from a to z, digits and `_`, and starts with no digit");
      return {word_};
    }
    if (name_ == old_name_) return {word_};
    entries_ = workspace_.entries_around(at.file);
    read_everything(index_);
    if (!list_edits() || !leaves_nothing_in_doubt() || !keeps_meaning()) return {word_};
    Renaming out{word_};
    for (const auto& [span, text] : edits_) out.edits.push_back({span, text});
    return out;
  }

 private:
  bool refuse(std::string message, const Span& span, std::string hint = {}) {
    return problems_.error(std::move(message), std::move(hint),
                           span.file == no_id ? Place{} : Place{&workspace_[span.file].source, span.begin, span.end});
  }

  bool find_target(const Span& at) {
    index_.read_around(at);
    const std::vector<Use> uses = index_.uses_at(at);
    const std::optional<Span> itself = index_.declaration_at(at);
    const auto found = index_.declarations.find(uses.empty() ? itself.value_or(Span{}) : uses.back().declared);
    if (found == index_.declarations.end() || found->first.file == no_id || found->second.sort == "world")
      return refuse("there is nothing here that the rules declare", word_at(workspace_, at));
    target_ = found->first;
    word_ = uses.empty() ? target_ : uses.back().span;
    // On either side of a `rename` line it has a name of its own.
    old_name_ = found->second.name;
    for (const std::string& former : found->second.former_names) {
      if (index_.spells(word_, former)) old_name_ = former;
    }
    if (!workspace_[word_.file].is_sheet() && !index_.spells(word_, old_name_)) old_name_ = workspace_.text(word_);
    return can_edit(target_, index_.spells(target_, old_name_));
  }

  bool can_edit(const Span& span, bool is_edited) {
    const Document& document = workspace_[span.file];
    if (is_edited && document.origin != Origin::Host) {
      return refuse(join(quote(old_name_), " is part of a bundled pack, which cannot be edited"), word_,
                    join("write `rename ", old_name_, " to NAME` in your own rules"));
    }
    if (is_edited && document.in_code_page)
      return refuse("this sheet is in Windows-1252, which an edit could damage", span, "save it as \"CSV UTF-8\"");
    const auto declared = index_.declarations.find(span);
    if (!document.is_sheet() || declared == index_.declarations.end() || declared->second.name != old_name_ ||
        !declared->second.former_names.empty() || is_edited)
      return true;
    return refuse(join(quote(old_name_), " is made by its sheet's `name from` pattern"), span,
                  "change the pattern or the cell, or add a `rename` line");
  }

  // Variants that are chosen together must not come to clash either.
  void read_everything(Index& index) const {
    index.read_all(entries_, {old_name_, syntax::lower_case(old_name_), name_, syntax::lower_case(name_)});
    for (const PackAddress& entry : entries_) {
      const auto has_all = [&](const Index::Reading& reading) {
        return reading.address.entry.path == entry.entry.path &&
               std::ranges::all_of(reading.pack->variants, &Variant::applied);
      };
      if (std::ranges::any_of(index.readings, has_all)) continue;
      Selection all;
      for (const Variant& variant : index.read({entry.entry}).pack->variants) all.variants.push_back(variant.name);
      index.read({entry.entry, all});
    }
  }

  // A cell keeps its manner: `Iron Sword` becomes `Steel sword`.
  [[nodiscard]] std::string spelt_like(const Span& span) const {
    const std::string_view written = workspace_.text(span);
    const std::string words = Named{.name = name_}.title();
    const bool is_in_words = workspace_[span.file].is_sheet() && !syntax::is_name(written);
    return is_in_words && syntax::name_from(words) == name_ ? words : name_;
  }

  bool list_edits() {
    const std::set<Span> declared = index_.same_as({target_});
    for (const Span& span : declared) {
      const bool spelt = index_.spells(span, old_name_);
      if (!can_edit(span, spelt)) return false;
      if (spelt) edits_[span] = spelt_like(span);
    }
    for (const Use& use : index_.uses) {
      if (!declared.contains(use.declared) || !index_.spells(use.span, old_name_)) continue;
      // What a sheet calls by its label, it still can.
      const std::string& label = index_.declarations[use.declared].label;
      const bool by_label = use.in_sheet && workspace_.text(use.span) == label && label != old_name_ &&
                            !workspace_[use.declared.file].is_sheet();
      if (by_label) continue;
      if (!can_edit(use.span, true)) return false;
      edits_[use.span] = spelt_like(use.span);
    }
    return true;
  }

  // The same word in text that was never checked may or may not be this name.
  bool leaves_nothing_in_doubt() {
    std::set<Span> known;
    for (const Use& use : index_.uses) known.insert(use.span);
    std::set<Id> files;
    std::set<Span> in_formulas;
    bool has_errors = false;
    for (const Index::Reading& reading : index_.readings) {
      has_errors |= reading.address.selection.variants.size() < 2 && std::ranges::any_of(reading.diagnostics, is_error);
      for (size_t i = 0; i < reading.files.size(); ++i) {
        const Document& document = workspace_[reading.files[i]];
        if (document.origin != Origin::Host || document.is_sheet() ||
            document.source.text().find(old_name_) == std::string_view::npos || !files.insert(reading.files[i]).second)
          continue;
        for (const syntax::Expr& expr : reading.pack->syntax->exprs) {
          const bool is_name = expr.shape == syntax::Shape::Name || expr.shape == syntax::Shape::Dot;
          if (is_name && expr.name.text == old_name_ && expr.name.place.source == &reading.pack->sources[i])
            in_formulas.insert({reading.files[i], expr.name.place.begin, expr.name.place.end});
        }
      }
    }
    for (const Id file : files) {
      Diagnostics ignored;
      size_t total = 0;
      for (const syntax::Token& token : syntax::tokenize(syntax::all_of(workspace_[file].source), total, ignored)) {
        const Span span{file, token.place.begin, token.place.end};
        if (!token.is(old_name_) || known.contains(span) || index_.declarations.contains(span)) continue;
        if (has_errors)
          return refuse(join("cannot tell what this ", quote(old_name_), " stands for"), span, "mend the errors first");
        if (in_formulas.contains(span) && !built_in(old_name_) && old_name_ != "bonus" && old_name_ != "effect") {
          return refuse(join("cannot tell what this ", quote(old_name_), " stands for, since nothing uses its formula"),
                        span, "remove the formula, or use it");
        }
      }
    }
    return true;
  }

  // Where a place of the edited text was before.
  [[nodiscard]] Span before_edits(const Span& span) const {
    const auto moved = moves_.find(span.file);
    if (moved == moves_.end()) return span;
    const auto back = [&](uint32_t offset) {
      const auto& [now, then] = *std::prev(moved->second.upper_bound(offset));
      return then + (offset - now);
    };
    return {span.file, back(span.begin), back(span.end)};
  }

  void apply_edits(Workspace& copy) {
    for (auto edit = edits_.begin(); edit != edits_.end();) {
      const Id file = edit->first.file;
      const std::string_view old = workspace_[file].source.text();
      std::string text;
      uint32_t done = 0;
      moves_[file][0] = 0;
      for (; edit != edits_.end() && edit->first.file == file; ++edit) {
        text.append(old.substr(done, edit->first.begin - done)).append(edit->second);
        done = moves_[file][static_cast<uint32_t>(text.size())] = edit->first.end;
      }
      copy.edit(file, text.append(old.substr(done)));
    }
  }

  bool keeps_meaning() {
    Workspace copy = workspace_;
    apply_edits(copy);
    Index after(copy);
    read_everything(after);
    return has_no_new_error(after) && has_same_uses(after);
  }

  bool has_no_new_error(const Index& after) {
    std::map<std::pair<std::string, uint32_t>, int> errors;
    for (const Index::Reading& reading : index_.readings) {
      for (const Diagnostic& old : reading.diagnostics) errors[{old.location.file, old.location.line}] += is_error(old);
    }
    for (const Index::Reading& reading : after.readings) {
      for (Diagnostic found : reading.diagnostics) {
        if (!is_error(found) || errors[{found.location.file, found.location.line}]-- > 0) continue;
        found.message = join("with the name ", quote(name_), ", the rules would have an error: ", found.message);
        found.hint = "choose another name";
        return problems_.add(std::move(found));
      }
    }
    return true;
  }

  bool has_same_uses(const Index& after) {
    std::set<Use> moved;
    for (const Use& use : after.uses) moved.insert({before_edits(use.span), before_edits(use.declared), use.in_sheet});
    std::vector<Use> differing;
    std::ranges::set_symmetric_difference(index_.uses, moved, std::back_inserter(differing));
    if (differing.empty()) return true;
    const Span& span = differing[0].span;
    return refuse(join("with the name ", quote(name_), ", this ", quote(workspace_.text(span)),
                       " would stand for something else"),
                  span, "choose another name");
  }

  Workspace& workspace_;
  Index index_;
  Problems& problems_;
  std::vector<PackAddress> entries_;
  Span word_;
  Span target_;
  std::string old_name_;
  std::string name_;
  std::map<Span, std::string> edits_;
  std::map<Id, std::map<uint32_t, uint32_t>> moves_;  // For each file, from the end of each edit to where that was.
};

}  // namespace

Renaming rename(Workspace& workspace, const Span& at, const std::optional<std::string>& name, Problems& problems) {
  return Renamer(workspace, problems).run(at, name);
}

}  // namespace sw::editor
