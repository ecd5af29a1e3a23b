// The tools' one call, for C.
#include <cstdlib>
#include <new>

#include "api/core/host_files.h"
#include "api/tools/tools.h"
#include "base/text.h"
#include "statwright/tools.h"

namespace sw::api {
namespace {

// The tools report and ask about cancelling apart. A C host has one callback for both.
class HostProgress {
 public:
  explicit HostProgress(const sw_tools_options& options) : options_(options) {}

  void report(std::string_view doing, double done, double total) {
    doing_ = doing;
    done_ = done;
    total_ = total;
    ask();
    just_asked_ = true;
  }

  bool cancelled() {
    if (!std::exchange(just_asked_, false)) ask();
    return cancelled_;
  }

 private:
  void ask() { cancelled_ = cancelled_ || !options_.progress(options_.user, lend(doing_), done_, total_); }

  const sw_tools_options& options_;
  std::string doing_;
  double done_ = 0;
  double total_ = 0;
  bool just_asked_ = false;
  bool cancelled_ = false;
};

std::string answer_host(sw_string request, const sw_tools_options* given) {
  sw_tools_options options;
  sw_load_options file_options;
  if (!read_options(given, options) || !read_load_options(options.files, file_options)) {
    return join(R"({"ok":false,"exit_code":2,"diagnostics":[{"severity":"error","message":")", bad_options,
                R"(","file":"","line":0,"column":0,"width":0,"hint":"","notes":[],"text":"error: )", bad_options,
                R"("}]})");
  }
  HostFiles files(file_options);
  HostProgress progress(options);
  ToolsHost host;
  host.files = options.files ? &files : nullptr;
  host.progress.threads = options.threads;
  if (options.progress) {
    host.progress.on_report = [&](std::string_view doing, double done, double total) {
      progress.report(doing, done, total);
    };
    host.progress.is_cancelled = [&] { return progress.cancelled(); };
  }
  return call_tools(view(request), host);
}

}  // namespace
}  // namespace sw::api

char* sw_tools_call(sw_string request, const sw_tools_options* options) {
  try {
    const std::string reply = sw::api::answer_host(request, options);
    void* copy = std::malloc(reply.size() + 1);
    return static_cast<char*>(copy ? std::memcpy(copy, reply.c_str(), reply.size() + 1) : nullptr);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void sw_tools_free(char* reply) { std::free(reply); }
