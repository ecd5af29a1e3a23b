#include "load/pack.h"

#include "load/history.h"
#include "load/pack_texts.h"
#include "rules/declare/build.h"
#include "rules/model/fingerprint.h"
#include "syntax/parse.h"

namespace sw {
namespace {

// Serves one text as the entry file.
class TextLoader : public Loader {
 public:
  TextLoader(std::string_view text, Loader* others) : text_(text), others_(others) {}

  bool read(const FileRequest& request, std::string& bytes, std::string& problem) override {
    if (!served_) {
      served_ = true;
      bytes = text_;
      return true;
    }
    if (others_) return others_->read(request, bytes, problem);
    problem = "these rules were loaded from a text, with no way to reach other files";
    return false;
  }

  std::vector<std::string> bundled_names() override {
    return others_ ? others_->bundled_names() : Loader::bundled_names();
  }

 private:
  std::string_view text_;
  Loader* others_;
  bool served_ = false;
};

// Serves a pack's own files again. Loading asks for them in the same order each time.
class ReplayLoader : public Loader {
 public:
  explicit ReplayLoader(const Pack& pack) : next_(pack.served.begin()) {}

  bool read(const FileRequest&, std::string& bytes, std::string&) override {
    bytes = "\xEF\xBB\xBF";  // Whatever the file was in, its text is UTF-8 now.
    bytes += (*next_++)->text();
    return true;
  }

 private:
  std::vector<const Source*>::const_iterator next_;
};

Loaded load_amended(Loader& loader, const FileRequest& entry, const Selection& selection,
                    std::shared_ptr<const Translation> translation, std::optional<Source> amendments,
                    Mentions* mentions = nullptr) {
  auto pack = std::make_shared<Pack>();
  pack->entry = entry;
  pack->selection = selection;
  pack->rules.translation = std::move(translation);
  pack->amendments = std::move(amendments);
  pack->syntax = std::make_shared<syntax::Store>();
  Diagnostics diagnostics;
  FileSet files(loader, *pack, diagnostics);
  Draft draft(*pack->syntax, diagnostics);

  diagnostics.mentions = mentions;
  files.read(entry);
  std::vector<syntax::Decl*> changes;
  if (pack->amendments) changes = syntax::parse_file(*pack->amendments, *pack->syntax, diagnostics);

  // Each stage goes on with what those before it could make sense of. The gaps keep one mistake from being many.
  diagnostics.gaps = &pack->syntax->gaps;
  if (files.is_within_limits() && apply_history(files.order, selection, draft, *pack, diagnostics)) {
    for (syntax::Decl* line : changes) draft.take(*line);
    if (draft.is_within_limits() && build_rules(draft, pack->rules, diagnostics)) pack->stage = Pack::Checked;
  }
  // Every name has been resolved by now.
  if (mentions) return {nullptr, diagnostics.sorted(), pack};
  if (!diagnostics.failed() && pack->rules.translation) translate_texts(*pack, diagnostics);
  if (!diagnostics.failed()) compile(pack->rules, pack->program, diagnostics);
  if (!diagnostics.failed()) pack->rules.fingerprint = fingerprint_of(pack->rules);
  if (!diagnostics.failed()) pack->stage = Pack::Compiled;
  return {diagnostics.failed() ? nullptr : pack, diagnostics.sorted(), pack};
}

}  // namespace

Loaded load(Loader& loader, const FileRequest& entry, const Selection& selection,
            std::shared_ptr<const Translation> translation, Mentions* mentions) {
  return load_amended(loader, entry, selection, std::move(translation), std::nullopt, mentions);
}

Loaded amend(const Pack& pack, const std::string& name, std::string_view changes) {
  ReplayLoader files(pack);
  const std::string earlier = pack.amendments ? std::string(pack.amendments->text()) + "\n" : "";
  return load_amended(files, pack.entry, pack.selection, pack.rules.translation,
                      Source(name, earlier + std::string(changes)));
}

Loaded reselect(const Pack& pack, const Selection& selection) {
  ReplayLoader files(pack);
  return load(files, pack.entry, selection, pack.rules.translation);
}

Loaded load_text(std::string_view text, const std::string& name, const Selection& selection, Loader* loader,
                 std::shared_ptr<const Translation> translation) {
  TextLoader entry(text, loader);
  return load(entry, {name}, selection, std::move(translation));
}

}  // namespace sw
