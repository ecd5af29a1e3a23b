// The files that a request holds: each is its text, or {"base64": ...} for bytes that a JSON string cannot carry.
#pragma once

#include "analysis/pack_files.h"
#include "report/json.h"

namespace sw {

bool holds_files(const Json& value);

// The bytes of each file of a value that `holds_files`.
PackFiles::Texts given_files(const Json& value);

// One file, for a reply.
Json file_json(const std::string& bytes);

}  // namespace sw
