// `docs --refresh` and `docs --check`.
#pragma once

#include "api/tools/call.h"
#include "report/wiki/publisher.h"

namespace sw {

// Answers the questions in the request's pages. The reply's `files` are those that should change, and `replaces` has
// the `short_code` of what each held.
void refresh_pages(Call& call);

// A pack without a `pack` line goes by the name of its file, or for a `pack.stat` of its folder.
Reference open_reference(Call& call, std::shared_ptr<const Pack> pack);

// From `prefix`, `template` and `math`. A bad one is a wrong call.
WikiOptions wiki_options(Call& call);

}  // namespace sw
