#include "output.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <optional>
#include <random>
#include <sstream>
#include <utility>

#include "base/text.h"
#include "load/bundle.h"
#include "report/wiki/markers.h"
#include "syntax/encoding.h"
#include "system.h"

namespace sw::cli {
namespace {

// The record lies beside the files, so that it is moved, copied and committed with them.
constexpr std::string_view record_name = ".statwright-written";
constexpr std::string_view record_heading = "# What statwright wrote here. It replaces only files that still match.";

// Git may have changed the line ends, which is no edit.
std::string with_plain_line_ends(std::string text) {
  std::erase(text, '\r');
  return text;
}

// FNV-1a. It tells of edits, and need not stand up to forgery.
std::string fingerprint(const std::string& text) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3;
  return fmt::format("{:016x}", hash);
}

std::optional<std::string> read_bytes(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  return std::string(std::istreambuf_iterator<char>(file), {});
}

std::optional<std::string> read_lines(const fs::path& path) {
  const std::optional<std::string> bytes = read_bytes(path);
  return bytes ? std::optional(with_plain_line_ends(*bytes)) : std::nullopt;
}

class FolderUpdate {
 public:
  FolderUpdate(const std::string& folder, Owner owner, Problems& problems)
      : folder_(to_path(folder)), owner_(owner), problems_(problems) {
    while (folder_.has_relative_path() && folder_.has_parent_path() &&
           (!folder_.has_filename() || folder_.filename() == ".")) {
      folder_ = folder_.parent_path();
    }
  }

  bool plan(const std::map<std::string, std::string>& files) {
    if (!is_no_link(folder_)) return false;
    if (owner_ == Owner::Program && !read_record()) return false;
    for (const auto& [path, text] : files) plan_file(to_path(path), text);
    if (obstacles_ > most_told) problems_.error(join("and ", obstacles_ - most_told, " more files are in the way"));
    if (owner_ == Owner::Program) plan_record();
    return obstacles_ == 0;
  }

  // All is written aside and then renamed. So a full disk leaves no half of a file, and a hard link is not followed.
  bool carry_out() {
    if (changes_.empty()) return true;
    const fs::path aside = folder_ / fmt::format(".statwright-{:08x}", std::random_device()());
    std::error_code error;
    fs::create_directories(folder_, error);
    if (error || !fs::create_directory(aside, error)) return cannot_write(changes_[0].path, error);
    const bool done = write_into(aside) && move_from(aside);
    fs::remove_all(aside, error);
    return done;
  }

 private:
  static constexpr size_t most_told = 10;

  struct Change {
    fs::path path;
    std::string text;
  };

  bool refuse(const fs::path& path, std::string_view why, std::string hint = "choose another folder") {
    if (++obstacles_ > most_told) return false;
    return problems_.error(join(quote(path_text(path)), " ", why, ", so nothing was written"), std::move(hint));
  }

  bool cannot_write(const fs::path& path, std::error_code error) {
    return problems_.error(join("cannot write ", quote(path_text(path)), ": ", error.message()));
  }

  bool is_no_link(const fs::path& path) {
    return !is_link(path) || refuse(path, "is a link", "remove it, or name the real folder");
  }

  bool read_record() {
    const fs::path path = folder_ / record_name;
    std::error_code ignored;
    if (!is_no_link(path)) return false;
    if (!fs::exists(path, ignored)) return true;
    if (fs::is_regular_file(path, ignored)) old_record_ = read_lines(path).value_or("");
    if (!old_record_.starts_with(record_heading)) return refuse(path, "was not written by statwright");
    std::istringstream lines(old_record_.substr(record_heading.size()));
    for (std::string hash, name; lines >> hash >> std::ws && std::getline(lines, name);) record_[name] = hash;
    return true;
  }

  void plan_file(const fs::path& path, const std::string& text) {
    const fs::path inner = path.lexically_relative(folder_);
    fs::path step = folder_;
    for (const fs::path& part : inner) {
      if (!is_no_link(step /= part)) return;
    }
    const std::string lines = with_plain_line_ends(text);
    const std::string written = std::exchange(record_[path_text(inner)], fingerprint(lines));
    std::error_code ignored;
    if (!fs::exists(path, ignored)) return changes_.push_back({path, text});

    const std::optional<std::string> found = fs::is_regular_file(path, ignored) ? read_lines(path) : std::nullopt;
    if (found == lines) return;
    if (found && fingerprint(*found) == written) return changes_.push_back({path, text});
    if (owner_ == Owner::Bundler) {
      if (found && is_bundle(syntax::decode_text(*found).text)) return changes_.push_back({path, text});
      refuse(path, "is already there, and is no bundle", "choose another name, or move that file away");
    } else if (owner_ == Owner::User) {
      refuse(path, "is already there");
    } else {
      refuse(path, written.empty() ? "was not written by statwright" : "has been edited since statwright wrote it",
             "choose another folder, or move that file away");
    }
  }

  void plan_record() {
    std::string text = join(record_heading, "\n");
    for (const auto& [name, hash] : record_) text += join(hash, " ", name, "\n");
    if (text != old_record_) changes_.push_back({folder_ / record_name, text});
  }

  bool write_into(const fs::path& aside) {
    for (size_t i = 0; i < changes_.size(); ++i) {
      std::ofstream file(aside / std::to_string(i), std::ios::binary);
      file << changes_[i].text;
      file.close();
      if (!file) return cannot_write(changes_[i].path, {errno, std::generic_category()});
    }
    return true;
  }

  bool move_from(const fs::path& aside) {
    for (size_t i = 0; i < changes_.size(); ++i) {
      const fs::path& path = changes_[i].path;
      std::error_code error;
      fs::create_directories(path.parent_path(), error);
      if (!error) fs::rename(aside / std::to_string(i), path, error);
      if (error) return cannot_write(path, error);
    }
    return true;
  }

  fs::path folder_;
  Owner owner_;
  Problems& problems_;
  std::string old_record_;
  std::map<std::string, std::string> record_;  // Name to fingerprint.
  std::vector<Change> changes_;
  size_t obstacles_ = 0;
};

}  // namespace

bool write_files(const std::string& folder, const std::map<std::string, std::string>& files, Owner owner,
                 Problems& problems) {
  FolderUpdate update(folder, owner, problems);
  return update.plan(files) && update.carry_out();
}

bool write_bundle_file(const std::string& path, const std::string& text, Problems& problems) {
  const fs::path file = to_path(path).has_parent_path() ? to_path(path) : "." / to_path(path);
  if (!file.has_filename())
    return problems.wrong_call(join("--out takes a file's name, and ", quote(path), " is a folder's"));
  return write_files(path_text(file.parent_path()), {{path_text(file), text}}, Owner::Bundler, problems);
}

bool replace_file(const std::string& path, const std::string& text, const std::optional<std::string>& was,
                  Problems& problems) {
  // A link stays a link, to the file that was read.
  std::error_code error;
  const fs::path target = was ? fs::canonical(to_path(path), error) : to_path(path);
  const fs::file_status status = fs::symlink_status(target, error);
  const std::optional<std::string> found = was ? read_bytes(target) : std::nullopt;
  if (was ? !found || short_code(*found) != *was : fs::exists(status))
    return problems.error(
        join(quote(path), was ? " has changed meanwhile" : " is in the way", ", so it was left as it is"));
  if (was && (status.permissions() & fs::perms::owner_write) == fs::perms::none)
    return problems.error(join(quote(path), " is read-only, so it was left as it is"));

  // Written aside and then renamed, so that a full disk leaves no half of a page.
  const fs::path aside = target.parent_path() / fmt::format(".statwright-{:08x}", std::random_device()());
  std::ofstream file(aside, std::ios::binary);
  if (file && was) fs::permissions(aside, status.permissions(), error);
  file << text;
  file.close();
  error = file ? std::error_code() : std::error_code(errno, std::generic_category());
  if (!error) fs::rename(aside, target, error);
  if (!error) return true;
  std::error_code ignored;
  fs::remove(aside, ignored);
  return problems.error(join("cannot write ", quote(path), ": ", error.message()));
}

}  // namespace sw::cli
