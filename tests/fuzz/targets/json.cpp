// Any text as a request to the tools. It can read the bundled packs and its own `files`, and nothing on the disk.
#include <statwright/tools.h>

#include "fuzz.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  // Long work is cancelled, as a user would cancel it.
  int reports = 0;
  const auto patience = [](void* user, sw_string /*doing*/, double /*done*/, double /*total*/) {
    return ++*static_cast<int*>(user) < 8;
  };
  const sw_tools_options options{.size = sizeof options, .threads = 1, .progress = patience, .user = &reports};
  const std::unique_ptr<char, decltype(&sw_tools_free)> reply(
      sw_tools_call(fuzz::string_of(fuzz::text_of(data, size)), &options), sw_tools_free);
  fuzz::require(reply != nullptr, "every request gets a reply");
  const std::string_view text = reply.get();
  fuzz::trace(text);
  fuzz::require(text.find("\"exit_code\":") != std::string_view::npos, "a reply has its verdict");
  // The quotation marks matter: a reply may quote the request, but then escapes them.
  fuzz::require(text.find(R"("message":"the tools could not finish)") == std::string_view::npos,
                "no exception is passed off as an answer");
  return 0;
}
