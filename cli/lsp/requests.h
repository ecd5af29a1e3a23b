// The protocol's requests, each put to the tools and its answer put into the protocol's shapes.
#pragma once

#include <nlohmann/json.hpp>

#include "project.h"

namespace sw::cli::lsp {

struct Request {
  Project& project;
  const Json& params;
  const Json& client;   // Its capabilities.
  std::string refusal;  // Set in place of a result.
};

// Nothing if there is no such method.
std::optional<Json> answer(std::string_view method, Request& request);

Json capabilities();

// The protocol's diagnostics for a reply to `problems`, by URI.
std::map<std::string, Json> diagnostics_by_uri(Project& project, const Json& reply);

}  // namespace sw::cli::lsp
