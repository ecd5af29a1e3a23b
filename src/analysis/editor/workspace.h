// The files that an editor asks about: their texts, places in them, and which pack each is part of.
#pragma once

#include <compare>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/pack_files.h"

namespace sw::editor {

// Both count from 1, and the column counts UTF-16 units, as editors do.
struct Position {
  uint32_t line = 0;
  uint32_t column = 0;
};

// Like a Place, but the same in every load of a file.
struct Span {
  Id file = no_id;
  uint32_t begin = 0;
  uint32_t end = 0;

  [[nodiscard]] bool touches(const Span& at) const { return file == at.file && begin <= at.begin && at.end <= end; }
  friend auto operator<=>(const Span&, const Span&) = default;
};

enum class Origin : uint8_t {
  Host,
  Bundled,  // One of the program's own packs.
  Packed,   // A part of a file that `bundle` made. No editor can open it.
};

struct OutlineItem;

struct Document {
  Document(std::string path_in, Origin origin_in, std::string_view bytes);

  [[nodiscard]] Position position(uint32_t offset) const;
  // What lies past the end of a line or of the text counts as at it.
  [[nodiscard]] uint32_t offset(Position position) const;
  [[nodiscard]] bool is_sheet() const;

  std::string path;
  Origin origin;
  Source source;
  std::vector<uint32_t> unseen;  // Where decoding dropped a character of no width, which an editor counts.
  mutable std::shared_ptr<const std::vector<OutlineItem>> outline;  // Kept by `outline_of`.
  bool in_code_page = false;
  bool edited = false;  // Loading then takes `source` in place of the file.
};

// A copy may be edited, to try a change. It knows each file by the same id.
class Workspace : public Loader {
 public:
  // `others` are rules files that may `use` the one that is asked about.
  Workspace(PackFiles& files, std::vector<std::string> others);

  bool read(const FileRequest& request, std::string& bytes, std::string& problem) override;
  std::vector<std::string> bundled_names() override { return files_->bundled_names(); }

  // no_id if it cannot be read.
  Id open(const FileRequest& request, std::string& problem);
  Id file_of(const Source& loaded);
  Id file_named(const std::string& path);
  void edit(Id file, std::string text);

  [[nodiscard]] const Document& operator[](Id file) const { return documents_[file]; }
  [[nodiscard]] std::string_view text(const Span& span) const;
  [[nodiscard]] PackFiles& files() const { return *files_; }

  // The entry file that gives this file its meaning.
  PackAddress entry_for(Id file);
  // That, and the others that share a file with it, such as its mods.
  std::vector<PackAddress> entries_around(Id file);

  std::optional<PackAddress> chosen_entry;

 private:
  // What a rules file shows of itself without being loaded.
  struct Includes {
    std::vector<std::string> paths;
    bool is_pack = false;
    bool has_changes = false;
  };

  const Includes& includes_of(const std::string& path);
  std::vector<std::string> users_of(const std::string& path);

  PackFiles* files_;
  std::vector<std::string> others_;
  std::deque<Document> documents_;
  std::map<std::pair<std::string, Origin>, Id> ids_;
  std::map<std::string, Includes> includes_;
};

// The path that `written` stands for in the file `user`.
std::string path_beside(const std::string& user, const std::string& written);

}  // namespace sw::editor
