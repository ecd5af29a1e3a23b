#include "analysis/pack_files.h"

#include <algorithm>
#include <deque>
#include <mutex>

#include "analysis/bundled_files.h"
#include "analysis/setup/settings.h"
#include "base/text.h"
#include "rules/model/translation.h"

namespace sw {
namespace {

constexpr std::string_view entry_suffix = "/pack.stat";

// A loaded pack, with every byte that went into it.
struct RememberedPack {
  PackAddress address;
  std::vector<std::pair<FileRequest, std::string>> files;
  Loaded loaded;

  [[nodiscard]] bool speaks(const Translation* wanted) const {
    const Translation* known = loaded.pack->rules.translation.get();
    return known == wanted || (known && wanted && *known == *wanted);
  }

  [[nodiscard]] bool still_is(const PackAddress& wanted, Loader& loader) const {
    if (wanted.entry.path != address.entry.path || wanted.entry.bundled != address.entry.bundled ||
        wanted.selection != address.selection) {
      return false;
    }
    return std::all_of(files.begin(), files.end(), [&](const auto& file) {
      std::string bytes;
      std::string problem;
      return loader.read(file.first, bytes, problem) && bytes == file.second;
    });
  }
};

class RecordingLoader : public Loader {
 public:
  RecordingLoader(Loader& inner, RememberedPack& record) : inner_(inner), record_(record) {}

  bool read(const FileRequest& request, std::string& bytes, std::string& problem) override {
    const bool found = inner_.read(request, bytes, problem);
    if (!found) complete = false;
    if (found && !request.bundled) record_.files.emplace_back(request, bytes);
    return found;
  }
  std::vector<std::string> bundled_names() override { return inner_.bundled_names(); }

  bool complete = true;

 private:
  Loader& inner_;
  RememberedPack& record_;
};

// A page that follows a slider asks about the same pack many times a second.
class RecentPacks {
 public:
  Loaded load(PackFiles& loader, const PackAddress& address) {
    for (const auto& known : newest_first()) {
      if (known->speaks(loader.translation.get()) && known->still_is(address, loader)) return known->loaded;
    }
    auto fresh = std::make_shared<RememberedPack>();
    fresh->address = address;
    RecordingLoader recorder(loader, *fresh);
    fresh->loaded = sw::load(recorder, address.entry, address.selection, loader.translation);
    if (fresh->loaded.pack && recorder.complete) {
      const std::scoped_lock lock(mutex_);
      packs_.push_front(fresh);
      if (packs_.size() > most) packs_.pop_back();
    }
    return fresh->loaded;
  }

 private:
  static constexpr size_t most = 4;

  // A copy, so that no lock is held while the host's loader runs.
  std::deque<std::shared_ptr<const RememberedPack>> newest_first() {
    const std::scoped_lock lock(mutex_);
    return packs_;
  }

  std::mutex mutex_;
  std::deque<std::shared_ptr<const RememberedPack>> packs_;
};

}  // namespace

PackFiles::PackFiles(const Texts& texts) {
  for (const auto& [path, text] : texts) texts_[normal_path(path)] = text;
}

bool PackFiles::read(const FileRequest& request, std::string& bytes, std::string& problem) {
  if (request.bundled) {
    for (const BundledFile& file : bundled_files()) {
      if (file.path != request.path) continue;
      bytes = file.text;
      return true;
    }
    problem = "it is not bundled";
    return false;
  }
  if (host_) return host_->read(request, bytes, problem);
  const auto found = texts_.find(request.path);
  if (found == texts_.end()) {
    problem = texts_.empty() ? "this call was given no files" : "it is not among the files given";
    return false;
  }
  bytes = found->second;
  return true;
}

std::optional<std::string> PackFiles::read_named(const FileRequest& request, Problems& problems) {
  FileRequest normal = request;
  normal.path = normal_path(request.path);
  std::string bytes;
  std::string why;
  if (read(normal, bytes, why)) return bytes;
  problems.wrong_call(join("cannot read ", quote(request.path), ": ", why));
  return std::nullopt;
}

std::vector<std::string> PackFiles::bundled_names() {
  std::vector<std::string> names;
  for (const BundledFile& file : bundled_files()) {
    const std::string_view folder = file.path.substr(0, file.path.find('/'));
    if (file.path.substr(folder.size()) == entry_suffix) names.emplace_back(folder);
  }
  return names;
}

std::optional<PackAddress> PackFiles::locate(const std::string& name, Problems& problems) {
  std::string problem;
  const auto find_entry = [&](const std::string& path) -> std::optional<FileRequest> {
    if (path.empty()) return std::nullopt;
    std::string bytes;
    std::string why_not;
    FileRequest file{normal_path(path)};
    if (!file.path.empty() && read(file, bytes, why_not)) return file;
    problem = join("cannot read ", quote(path), ": ", why_not);
    FileRequest in_folder{normal_path(join(path, entry_suffix))};
    if (read(in_folder, bytes, why_not)) return in_folder;
    if (!path.ends_with(".stat")) problem = join("cannot read ", quote(in_folder.path), ": ", why_not);
    return std::nullopt;
  };

  // A file's own name may hold `+` or `@`.
  std::string path = name;
  const Selection selection = Selection::split(path);
  if (path != name) {
    if (const auto entry = find_entry(name)) return PackAddress{*entry, {}};
  }
  if (const auto entry = find_entry(path)) return PackAddress{*entry, selection};

  const std::vector<std::string> bundled = bundled_names();
  if (std::find(bundled.begin(), bundled.end(), path) != bundled.end()) {
    return PackAddress{{join(path, entry_suffix), true}, selection};
  }

  std::string bytes;
  std::string ignored;
  Suggestion suggestion(path);
  for (const std::string& candidate : bundled) suggestion.consider(candidate);
  const std::vector<std::string_view> names(bundled.begin(), bundled.end());
  const std::string hint = read({normal_path(path + ".stat")}, bytes, ignored)
                               ? join("did you mean ", quote(path + ".stat"), "?")
                               : suggestion.hint(join("a pack is a `.stat` file, a folder with a `pack.stat`, ",
                                                      "or one of ", list_names(names)));
  const bool is_path = path.find_first_of("/\\.") != std::string::npos && !problem.empty();
  problems.wrong_call(is_path ? problem : join("there is no pack ", quote(path)), hint);
  return std::nullopt;
}

Loaded PackFiles::load(const PackAddress& address) {
  static RecentPacks recent;
  return recent.load(*this, address);
}

std::shared_ptr<const Pack> PackFiles::open(const PackAddress& address, Problems& problems) {
  const Loaded loaded = load(address);
  problems.add(loaded.diagnostics);
  return with_settings(loaded.pack, address.settings, problems);
}

std::shared_ptr<const Pack> PackFiles::open_past(const PackAddress& address, Problems& problems) {
  Problems found;
  std::shared_ptr<const Pack> pack = open(address, found);
  if (!pack) problems.add(found.list());
  return pack;
}

std::shared_ptr<const Pack> PackFiles::open(const std::string& name, Problems& problems) {
  const std::optional<PackAddress> address = locate(name, problems);
  return address ? open(*address, problems) : nullptr;
}

}  // namespace sw
