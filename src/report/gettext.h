// A pack's strings as a gettext template, and as data.
#pragma once

#include "analysis/strings.h"
#include "report/json.h"

namespace sw {

std::string gettext_template(const Strings& strings);
void add_strings(Json& reply, const Strings& strings);

}  // namespace sw
