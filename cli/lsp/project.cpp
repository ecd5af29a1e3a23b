#include "project.h"

#include <algorithm>

#include "analysis/bundled_files.h"
#include "api/tools/tools.h"
#include "arguments.h"
#include "base/text.h"
#include "output.h"
#include "rules_files.h"
#include "system.h"
#include "transport.h"

namespace sw::cli::lsp {
namespace {

class BufferLoader : public FolderLoader {
 public:
  BufferLoader(const std::map<std::string, Project::Buffer>& buffers, std::vector<std::string> folders)
      : FolderLoader(std::move(folders), std::string(allow_advice)), buffers_(buffers) {}

  bool read(const FileRequest& request, std::string& bytes, std::string& problem) override {
    const auto buffer = buffers_.find(request.path);
    if (buffer == buffers_.end()) return FolderLoader::read(request, bytes, problem);
    // Whatever the file is saved in, the editor has decoded it.
    bytes = "\xEF\xBB\xBF" + buffer->second.text;
    return true;
  }

 private:
  const std::map<std::string, Project::Buffer>& buffers_;
};

std::string cache_folder() {
  for (const char* name : {"XDG_CACHE_HOME", "LOCALAPPDATA"}) {
    if (std::string folder = environment(name); !folder.empty()) return folder;
  }
  return environment("HOME") + "/.cache";
}

}  // namespace

const std::vector<std::string>& Project::listed_in(const std::string& folder) {
  const auto [listed, fresh] = listed_.try_emplace(folder);
  if (fresh) listed->second = rules_files_in(folder);
  return listed->second;
}

std::set<std::string> Project::rules_files() {
  std::set<std::string> all;
  for (const std::string& folder : folders) std::ranges::copy(listed_in(folder), std::inserter(all, all.end()));
  for (const auto& [path, buffer] : buffers) all.insert(path);
  return all;
}

Json Project::ask(Json request, const std::string& path) {
  const std::string question = request["question"];
  if (question == "rename" && request.contains("to")) look_again();
  std::set<std::string> beside;
  if (question != "formatting" && !(question == "symbols" && path.ends_with(".stat"))) {
    const std::string pack_folder = pack_folder_of(path);
    // Mods may be anywhere, and so may the user of a file that is in no pack's folder.
    if (question == "references" || question == "rename" || pack_folder.empty()) beside = rules_files();
    std::ranges::copy(pack_folder.empty() ? rules_files_near(path) : listed_in(pack_folder),
                      std::inserter(beside, beside.end()));
    for (const auto& [open, buffer] : buffers) beside.insert(open);
  }
  request["command"] = "editor";
  request["file"] = path;
  request["beside"] = beside;
  std::vector<std::string> readable = allowed_;
  readable.insert(readable.end(), folders.begin(), folders.end());
  BufferLoader loader(buffers, std::move(readable));
  return answer_request(request, {&loader});
}

std::string Project::uri_of(const Json& range) {
  std::string path = range["file"];
  if (range["bundled"] == true) {
    if (bundled_copy_.empty()) {
      bundled_copy_ = normal_path(cache_folder() + "/statwright/packs-" STATWRIGHT_VERSION_TEXT);
      std::map<std::string, std::string> files;
      for (const BundledFile& file : bundled_files()) files[join(bundled_copy_, "/", file.path)] = file.text;
      Problems problems;
      if (!write_files(bundled_copy_, files, Owner::Program, problems))
        send({{"method", "window/showMessage"}, {"params", {{"type", 2}, {"message", problems.list()[0].message}}}});
    }
    path = join(bundled_copy_, "/", path);
  }
  const auto buffer = buffers.find(path);
  return buffer == buffers.end() ? uri_of_path(path) : buffer->second.uri;
}

}  // namespace sw::cli::lsp
