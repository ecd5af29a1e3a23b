// `docs --refresh` and `docs --check`.
#pragma once

#include "api/tools/call.h"
#include "report/wiki/publisher.h"

namespace sw {

// Answers the questions in the request's pages. The reply's `files` are those that should change, and `replaces` has
// the `short_code` of what each held.
void refresh_pages(Call& call);

// From `prefix`, `template` and `math`. A bad one is a wrong call.
WikiOptions wiki_options(Call& call);

}  // namespace sw
