// What a sw_rules is. Nothing but its count changes once it is loaded.
#pragma once

#include <atomic>

#include "api/core/catalog.h"

struct sw_rules {
  mutable std::atomic<uint32_t> shares{1};
  std::shared_ptr<const sw::Pack> pack;  // Null if loading failed.
  sw::api::Catalog catalog;

  sw::Diagnostic first_error;
  std::deque<sw::api::HeldDiagnostic> diagnostics;
  std::string report;
  std::vector<std::string> paths;
  std::vector<sw_string> files;
  sw_rules_info info{};
};
