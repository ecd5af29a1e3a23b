// One request on its way to a reply, as a command sees it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "analysis/command_limits.h"
#include "analysis/pack_files.h"
#include "analysis/session.h"
#include "api/tools/command.h"
#include "api/tools/tools.h"
#include "report/style.h"

namespace sw {

class Call {
 public:
  Call(const Json& request, const ToolsHost& host_in, Json& reply_in);

  // The request has been checked against the command's options, so these cannot fail.
  [[nodiscard]] bool has(std::string_view option) const;
  [[nodiscard]] bool flag(std::string_view option) const;
  [[nodiscard]] std::string text(std::string_view option, std::string_view otherwise = {}) const;
  [[nodiscard]] std::vector<std::string> texts(std::string_view option) const;
  [[nodiscard]] uint64_t count(std::string_view option, uint64_t otherwise = 0) const;
  [[nodiscard]] double number(std::string_view option, double otherwise = 0) const;
  [[nodiscard]] PackFiles::Texts file_texts(std::string_view option) const;

  // A request with those of these options that this one has.
  [[nodiscard]] Json request_with(std::initializer_list<std::string_view> options) const;

  // One of the command's formats, or empty if only data is wanted.
  [[nodiscard]] const std::string& format() const { return format_; }

  // Adds to the reply's `text`, if a format was asked for. The command line prints it even after a failure.
  void print(std::string_view rendered);

  // With what `set` changes. Nothing after an error.
  std::optional<PackAddress> locate(const std::string& name);

  // From `translation`, for every pack that `files` opens. False after an error.
  bool read_translation();

  // Each gives null after an error.
  std::shared_ptr<const Pack> open_pack();
  std::unique_ptr<Session> open_session(Session::Need need = Session::OneWay);

  // It has no bytes after an error.
  SaveFile read_save(const std::string& path);

  // From `let`, `do`, `who`, `after`, `seed` and `save`. A malformed `let` is a wrong call.
  Setup setup();

  Json& reply;  // An object. The dispatcher adds `ok`, `exit_code`, `text` and `diagnostics`.
  Problems problems;
  PackFiles files;
  CommandBudget budget;  // For every world that `setup` describes.
  Progress progress;     // With `threads` and the budget applied.
  Style style;
  const ToolsHost& host;

 private:
  const Json& request_;
  std::string format_;
};

}  // namespace sw
