// From what a user calls a pack, such as "mods/hard.stat" or "demo@base+hard", to the loaded pack.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "analysis/problems.h"
#include "load/pack.h"

namespace sw {

struct PackAddress {
  FileRequest entry;
  Selection selection;
  std::vector<std::string> settings;  // Each "NAME=VALUE" is changed after all of the pack's own changes.
};

// Reads bundled packs from the program itself, and other files from memory or else from the host.
class PackFiles : public Loader {
 public:
  using Texts = std::map<std::string, std::string>;

  // Without a `host`, nothing but bundled packs can be read.
  explicit PackFiles(Loader* host = nullptr) : host_(host) {}
  explicit PackFiles(const Texts& texts);

  bool read(const FileRequest& request, std::string& bytes, std::string& problem) override;
  std::vector<std::string> bundled_names() override;

  // A file wins over a folder, and a folder over a bundled pack. Finding none is a wrong call.
  std::optional<PackAddress> locate(const std::string& name, Problems& problems);

  // The last few packs are remembered while their files stay the same.
  Loaded load(const PackAddress& address);

  // Null after an error.
  std::shared_ptr<const Pack> open(const PackAddress& address, Problems& problems);
  std::shared_ptr<const Pack> open(const std::string& name, Problems& problems);

  // The same for rules as they once were, without warnings: nobody can mend those.
  std::shared_ptr<const Pack> open_past(const PackAddress& address, Problems& problems);

  // A file that a flag names. Finding none is a wrong call.
  std::optional<std::string> read_named(const FileRequest& request, Problems& problems);

  std::shared_ptr<const Translation> translation;  // For every pack that it opens. May be null.

 private:
  Loader* host_ = nullptr;
  Texts texts_;
};

}  // namespace sw
