#include "transport.h"

#include <fmt/format.h>

#include <charconv>
#include <iostream>

#include "base/text.h"
#include "load/loader.h"
#include "report/style.h"
#include "terminal.h"

namespace sw::cli::lsp {
namespace {

// Copying and freeing JSON recurse.
constexpr int deepest_message = 64;

std::optional<Json> read_message() {
  constexpr std::string_view length_field = "content-length:";
  std::optional<size_t> length;
  for (std::string line; std::getline(std::cin, line);) {
    if (length && (line.empty() || line == "\r")) break;
    if (!lower_case(line).starts_with(length_field)) continue;
    const size_t digits = std::min(line.find_first_not_of(' ', length_field.size()), line.size());
    std::from_chars(line.data() + digits, line.data() + line.size(), length.emplace());
  }
  std::string body;
  for (std::array<char, 16384> block{}; std::cin && body.size() < *length;) {
    std::cin.read(block.data(), static_cast<std::streamsize>(std::min(block.size(), *length - body.size())));
    body.append(block.data(), static_cast<size_t>(std::cin.gcount()));
  }
  if (!std::cin) return std::nullopt;
  return Json::parse(body, [](int depth, Json::parse_event_t, Json&) { return depth <= deepest_message; }, false);
}

bool has_drive(std::string_view path) { return path.size() > 1 && path[1] == ':'; }

}  // namespace

void Inbox::read_all() {
  std::cin.tie(nullptr);
  for (bool more = true; more;) {
    std::optional<Json> message = read_message();
    more = message && !(message->is_object() && message->value("method", Json()) == "exit");
    const std::scoped_lock lock(mutex_);
    messages_.push_back(more ? std::move(message) : std::nullopt);
    filled_.notify_one();
  }
}

std::optional<Json> Inbox::take() {
  std::unique_lock lock(mutex_);
  filled_.wait(lock, [&] { return !messages_.empty(); });
  std::optional<Json> message = std::move(messages_.front());
  messages_.pop_front();
  return message;
}

bool Inbox::stays_empty_for(std::chrono::milliseconds time) {
  std::unique_lock lock(mutex_);
  return !filled_.wait_for(lock, time, [&] { return !messages_.empty(); });
}

void send(Json message) {
  message["jsonrpc"] = "2.0";
  const std::string body = dump(message);
  print_result(join("Content-Length: ", body.size(), "\r\n\r\n", body));
}

std::string path_of_uri(std::string_view uri) {
  if (!uri.starts_with("file:")) return fmt::format("/<unsaved>/{:x}.stat", std::hash<std::string_view>()(uri));
  uri.remove_prefix(uri.starts_with("file://localhost/") ? 16 : (uri.starts_with("file:///") ? 7 : 5));
  std::string path;
  for (size_t i = 0; i < uri.size(); ++i) {
    unsigned byte = 0;
    const char* const digits = uri.data() + i + 1;
    const bool escaped =
        uri[i] == '%' && i + 2 < uri.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    path += escaped ? static_cast<char>(byte) : uri[i];
    i += escaped ? 2 : 0;
  }
  if (path.starts_with('/') && has_drive(path.substr(1))) {
    // Editors do not agree on the case of a drive's letter, even with themselves.
    path = lower_case(path.substr(1, 1)) + path.substr(2);
  }
  return normal_path(path);
}

std::string uri_of_path(std::string_view path) {
  std::string uri = path.starts_with("//") ? "file:" : (has_drive(path) ? "file:///" : "file://");
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/:";
  for (const char c : path)
    uri +=
        plain.find(c) != std::string_view::npos ? std::string(1, c) : fmt::format("%{:02X}", static_cast<uint8_t>(c));
  return uri;
}

}  // namespace sw::cli::lsp
