// All that a translator has to translate.
#pragma once

#include "analysis/pack_files.h"

namespace sw {

struct Message {
  std::string context;
  std::string text;
  std::string plural;               // May be empty.
  std::string note;                 // What it is, for the translator.
  std::vector<std::string> places;  // "items.csv:12", from the entry file's folder.
};

struct Strings {
  std::string pack;
  std::vector<Message> messages;  // The pack's and each variant's as they are written, and then the engine's.
};

// Nothing after an error.
std::optional<Strings> collect_strings(PackFiles& files, const PackAddress& address, Problems& problems);

}  // namespace sw
