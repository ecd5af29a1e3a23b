// A pack's names as source code, so that the host's compiler checks them.
#pragma once

#include <span>
#include <string>

#include "report/bindings/interface.h"

namespace sw {

// `name_space` is the parts of its name. With none, it is named after the pack.
std::string cpp_bindings(const HostInterface& offered, std::span<const std::string> name_space);
std::string csharp_bindings(const HostInterface& offered, std::span<const std::string> name_space);

std::string typescript_bindings(const HostInterface& offered);

}  // namespace sw
