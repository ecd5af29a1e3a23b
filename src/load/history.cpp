#include "load/history.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "rules/declare/build.h"

namespace sw {
namespace {

// Seconds since the year 0, in UTC. A date without a time is the day's start, or with `day_end` its last second.
std::optional<int64_t> parse_date(std::string_view text, bool day_end) {
  bool sound = true;
  const auto field = [&](char before, size_t digits, int most) {
    if (before != 0) sound &= text.starts_with(before) || (before == 'T' && text.starts_with(' '));
    text.remove_prefix(std::min<size_t>(before != 0, text.size()));
    int value = 0;
    for (size_t i = 0; i < digits; ++i) {
      sound &= i < text.size() && text[i] >= '0' && text[i] <= '9';
      value = sound ? value * 10 + (text[i] - '0') : 0;
    }
    text.remove_prefix(std::min(digits, text.size()));
    sound &= value <= most;
    return int64_t{value};
  };
  const int64_t year = field(0, 4, 9999);
  const int64_t month = field('-', 2, 12);
  const bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  const auto days_in = [&](int64_t number) {
    return number == 2 ? 28 + leap : 30 + static_cast<int>((number + number / 8) % 2);
  };
  const int64_t day = field('-', 2, days_in(month));
  int64_t days = year * 365 + (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400 + day;
  for (int64_t earlier = 1; earlier < month; ++earlier) days += days_in(earlier);
  int64_t seconds = day_end ? 86399 : 0;
  if (!text.empty()) {
    seconds = field('T', 2, 23) * 3600;
    seconds += field(':', 2, 59) * 60;
    if (text.starts_with(':')) seconds += field(':', 2, 60);
    if (text.starts_with('+') || text.starts_with('-')) {
      const int64_t sign = text[0] == '+' ? -1 : 1;
      seconds += sign * field(text[0], 2, 23) * 3600;
      seconds += sign * field(':', 2, 59) * 60;
    }
  }
  if (!sound || month == 0 || day == 0 || !(text.empty() || text == "Z")) return std::nullopt;
  return days * 86400 + seconds;
}

bool is_date(std::string_view revision) { return !revision.empty() && revision[0] >= '0' && revision[0] <= '9'; }

class History {
 public:
  History(const std::vector<const File*>& files, const Selection& selection, Draft& draft, Pack& pack,
          Diagnostics& diagnostics)
      : files_(files), selection_(selection), draft_(draft), pack_(pack), diagnostics_(diagnostics) {}

  bool apply() {
    for (const File* file : files_) {
      for (syntax::Decl* decl : file->declarations) list(*file, *decl);
    }
    const size_t errors = diagnostics_.errors();
    check_selection(selection_, {});
    for (const std::string& name : selection_.variants) find_or_report(pack_.variants, name, "variant", {});
    if (errors != diagnostics_.errors()) return false;
    for (const File* file : files_) check_use(*file);
    for (const Listed& variant : variants_) {
      for (const syntax::Name& parent : variant.decl->as<syntax::Changes>()->parents) {
        if (!diagnostics_.full()) find_or_report(pack_.variants, parent.text, "variant", parent.place);
      }
    }
    for (const File* file : files_) {
      for (const std::string& name : file->selection.variants) choose(name, file->used_at);
    }
    for (const std::string& name : selection_.variants) choose(name, {});
    // The rules may count on what a change that was not found would have declared.
    pack_.syntax->gaps.any_name |= lacks_changes_;
    for (const File* file : files_) {
      if (file->is_pack) apply_pack(*file);
    }
    return true;
  }

 private:
  struct Listed {
    const File* pack;
    const syntax::Decl* decl;
    int64_t date = 0;
    bool being_chosen = false;
  };

  void list(const File& file, const syntax::Decl& decl) {
    if (const auto* test = decl.as<syntax::Test>(); test && file.has_own_tests) {
      std::string at = join("pack", test->at.starts_with('+') || test->at.starts_with('@') ? "" : "@", test->at);
      pack_.tests.push_back(
          {decl.label, decl.name.place, test->at.empty() ? std::nullopt : std::optional(Selection::split(at)), &decl});
    }
    if (decl.as<syntax::PackLine>() && draft_.pack_line && draft_.pack_line->name.place.source == file.source) {
      diagnostics_.error(decl.name.place, "this file already names its pack");
    }
    if (decl.as<syntax::PackLine>()) draft_.pack_line = &decl;
    if (decl.as<syntax::ClockLine>()) set_clock(file, decl);
    const auto* changes = decl.as<syntax::Changes>();
    if (!changes) return;
    const bool variant = decl.keyword.text == "variant";
    if ((variant ? variants_ : revisions_).size() == limits::revisions) {
      diagnostics_.error({}, join("the pack is past the limit of ", limits::revisions, " ", decl.keyword.text, "s"));
      return;
    }
    const Id earlier =
        variant ? find_named(pack_.variants, decl.name.text) : find_named(pack_.revisions, decl.name.text);
    if (earlier != no_id || (!variant && decl.name.text == "base")) {
      diagnostics_.error(decl.name.place,
                         join("there is already a ", decl.keyword.text, " named ", quote(decl.name.text)));
    }
    if (variant) {
      pack_.variants.push_back({named_from(decl)});
      variants_.push_back({file.pack, &decl});
      return;
    }
    // A revision without a date counts as coming with the one before it.
    const int64_t previous = !revisions_.empty() && revisions_.back().pack == file.pack ? revisions_.back().date : 0;
    const std::optional<int64_t> date = changes->date.empty() ? previous : parse_date(changes->date, false);
    if (!date) {
      diagnostics_.error(decl.name.place, join("cannot read ", quote(changes->date), " as a date"),
                         "write \"2024-05-05\" or \"2024-05-05T19:34:05Z\"");
    } else if (*date / 86400 < previous / 86400) {
      diagnostics_.error(decl.name.place, "this revision is dated before the one above it",
                         "revisions apply in written order, so put the oldest first");
    }
    pack_.revisions.push_back({named_from(decl), changes->date});
    revisions_.push_back({file.pack, &decl, date.value_or(0)});
  }

  void set_clock(const File& file, const syntax::Decl& line) {
    const bool turns = line.name.text == "turns";
    // A pack that was used and named no clock counts seconds.
    const bool used_seconds =
        !clock_line_ && turns && files_.front()->pack != file.pack && files_.front()->request.bundled;
    if (used_seconds || (clock_line_ && turns != draft_.counts_turns)) {
      Diagnostic& error =
          diagnostics_.error(line.name.place, join("the clock already counts ", turns ? "seconds" : "turns"),
                             "a file takes the clock of the pack that it uses");
      if (clock_line_) error.note(clock_line_->name.place, "it is set here");
    }
    clock_line_ = &line;
    draft_.counts_turns = turns;
  }

  template <typename List>
  Id find_or_report(const List& list, std::string_view name, std::string_view word, const Place& place) {
    const Id id = find_named(list, name);
    if (id != no_id && place.text() == name) diagnostics_.mention(place, list[id].place);
    if (id != no_id) return id;
    lacks_changes_ |= place.text() != name;
    Suggestion suggestion(name, diagnostics_.mentions);
    std::vector<std::string_view> names;
    if (word == "revision") suggestion.consider(names.emplace_back("base"));
    for (const Named& known : list) suggestion.consider(names.emplace_back(known.name), &known.place);
    diagnostics_.error(place, join("there is no ", word, " named ", quote(name)),
                       suggestion.hint(names.empty() ? "this pack has none" : join("choose ", list_names(names))));
    return no_id;
  }

  void check_selection(const Selection& selection, const Place& place) {
    const std::string& revision = selection.revision;
    if (is_date(revision) && !parse_date(revision, true)) {
      diagnostics_.error(place, join("cannot read ", quote(revision), " as a date"), "write `@2024-04-30`");
    } else if (!is_date(revision) && !revision.empty() && revision != "base") {
      find_or_report(pack_.revisions, revision, "revision", place);
    }
  }

  // A `use` line chooses only among its own pack's revisions.
  void check_use(const File& file) {
    check_selection(file.selection, file.used_at);
    const Id id = find_named(pack_.revisions, file.selection.revision);
    if (id == no_id || revisions_[id].pack == &file) return;
    diagnostics_.error(file.used_at, join(quote(file.selection.revision), " is a revision of another pack"),
                       "choose it in a `use` line for that pack");
  }

  // Puts a variant in line after those that it builds on.
  void choose(std::string_view name, const Place& place) {
    const Id id = diagnostics_.full() ? no_id : find_or_report(pack_.variants, name, "variant", place);
    if (id == no_id || pack_.variants[id].applied) return;
    if (variants_[id].being_chosen || depth_ > limits::inheritance_depth) {
      diagnostics_.error(place, join(quote(name), " builds on itself, or on more than ", limits::inheritance_depth,
                                     " other variants"));
      return;
    }
    variants_[id].being_chosen = true;
    ++depth_;
    for (const syntax::Name& parent : variants_[id].decl->as<syntax::Changes>()->parents)
      choose(parent.text, parent.place);
    --depth_;
    pack_.variants[id].applied = true;
    chosen_.push_back(id);
  }

  // The loader's choice wins over a `use` line's, unless it names a revision of a later pack.
  bool applies(Id revision) {
    const Listed& listed = revisions_[revision];
    const Id named = find_named(pack_.revisions, selection_.revision);
    const bool overridden =
        !selection_.revision.empty() && (named == no_id || named < revision || revisions_[named].pack == listed.pack);
    const std::string& wanted = overridden ? selection_.revision : listed.pack->selection.revision;
    if (is_date(wanted)) return listed.date <= parse_date(wanted, true).value_or(0);
    return wanted.empty() || (wanted != "base" && revision <= find_named(pack_.revisions, wanted));
  }

  void apply_changes(const syntax::Decl& changes) {
    for (syntax::Decl* line : changes.as<syntax::Changes>()->body) {
      if (!is_bookkeeping(*line)) {
        line->from_change = true;
        draft_.take(*line);
        continue;
      }
      diagnostics_.error(line->keyword.place, join(quote(line->keyword.text), " belongs at the top level of a file"),
                         line->as<syntax::Test>() ? "write `test \"...\" at NAME { ... }` there" : "");
    }
  }

  static bool is_bookkeeping(const syntax::Decl& decl) {
    return decl.as<syntax::PackLine>() || decl.as<syntax::ClockLine>() || decl.as<syntax::SheetsLine>() ||
           decl.as<syntax::Use>() || decl.as<syntax::Test>() || decl.as<syntax::Changes>();
  }

  // First what its files declare, then file by file their changes and revisions, and last its variants.
  void apply_pack(const File& pack) {
    const auto is_change = [](const syntax::Decl& decl) { return decl.as<syntax::Edit>() || decl.owner; };
    for (const bool changes : {false, true}) {
      for (const File* file : files_) {
        if (file->pack != &pack) continue;
        for (syntax::Decl* decl : file->declarations) {
          if (!is_bookkeeping(*decl) && is_change(*decl) == changes) draft_.take(*decl);
        }
        for (Id id = 0; changes && id < revisions_.size(); ++id) {
          if (revisions_[id].decl->name.place.source != file->source || !applies(id)) continue;
          pack_.revisions[id].applied = true;
          apply_changes(*revisions_[id].decl);
        }
      }
    }
    for (const Id id : chosen_) {
      if (variants_[id].pack == &pack) apply_changes(*variants_[id].decl);
    }
  }

  const std::vector<const File*>& files_;
  const Selection& selection_;
  Draft& draft_;
  Pack& pack_;
  Diagnostics& diagnostics_;
  std::vector<Listed> revisions_;
  std::vector<Listed> variants_;
  std::vector<Id> chosen_;
  const syntax::Decl* clock_line_ = nullptr;
  size_t depth_ = 0;
  bool lacks_changes_ = false;
};

}  // namespace

Selection Selection::split(std::string& text) {
  // A folder may have these signs in its name, so only the last part of a path counts.
  const size_t name = text.find_last_of("/\\") + 1;
  size_t start = text.find_first_of("@+", name);
  if (const size_t ending = text.rfind(".stat"); ending != std::string::npos && ending >= name)
    start = text.find_first_of("@+", ending);
  Selection selection;
  for (size_t at = start; at < text.size();) {
    const size_t end = std::min(text.find_first_of("@+", at + 1), text.size());
    std::string part = text.substr(at + 1, end - at - 1);
    // What cannot be meant keeps its sign, and so is reported as an unknown name.
    if (part.empty() || (text[at] == '@' && !selection.revision.empty()))
      part = selection.revision + text.substr(at, end - at);
    (text[at] == '@' ? selection.revision : selection.variants.emplace_back()) = part;
    at = end;
  }
  text.resize(std::min(start, text.size()));
  return selection;
}

std::string Selection::to_string() const {
  std::string text = revision.empty() ? "" : "@" + revision;
  for (const std::string& variant : variants) text += "+" + variant;
  return text;
}

bool apply_history(const std::vector<const File*>& files, const Selection& selection, Draft& draft, Pack& pack,
                   Diagnostics& diagnostics) {
  return History(files, selection, draft, pack, diagnostics).apply();
}

}  // namespace sw
