// What an editor has open, and the tools' answers about it.
#pragma once

#include <map>
#include <set>

#include "load/loader.h"
#include "report/json.h"

namespace sw::cli::lsp {

class Project {
 public:
  struct Buffer {
    std::string uri;
    std::string text;
  };

  // The rules may read in `allowed`, and in the editor's own folders.
  explicit Project(std::vector<std::string> allowed) : allowed_(std::move(allowed)) {}

  // Files may have come or gone.
  void look_again() { listed_.clear(); }
  std::set<std::string> rules_files();

  // Completes a request for the `editor` command, and gives the reply.
  Json ask(Json request, const std::string& path);

  // Of a range in a reply. A bundled pack is copied to the user's cache, so that the editor can open it.
  std::string uri_of(const Json& range);

  std::map<std::string, Buffer> buffers;
  std::set<std::string> folders;

 private:
  const std::vector<std::string>& listed_in(const std::string& folder);

  std::vector<std::string> allowed_;
  std::map<std::string, std::vector<std::string>> listed_;  // A game's folder is too large to list at each keystroke.
  std::string bundled_copy_;
};

}  // namespace sw::cli::lsp
