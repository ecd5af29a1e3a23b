// The Language Server Protocol's messages on standard input and output, and its names for files.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <thread>

#include "report/json.h"

namespace sw::cli::lsp {

// Reads on a thread of its own, so that the server can tell when it has nothing to answer. That ends at `exit`.
class Inbox {
 public:
  Inbox() : reader_([this] { read_all(); }) {}
  Inbox(const Inbox&) = delete;
  Inbox& operator=(const Inbox&) = delete;
  ~Inbox() { reader_.join(); }

  // Nothing once the input has ended. What is no JSON comes as a discarded value.
  std::optional<Json> take();
  bool stays_empty_for(std::chrono::milliseconds time);

 private:
  void read_all();

  std::mutex mutex_;
  std::condition_variable filled_;
  std::deque<std::optional<Json>> messages_;
  std::thread reader_;
};

void send(Json message);

// A buffer that is no file gets a path that leads nowhere.
std::string path_of_uri(std::string_view uri);
std::string uri_of_path(std::string_view path);

}  // namespace sw::cli::lsp
