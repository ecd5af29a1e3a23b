#include "server.h"

#include <algorithm>

#include "base/text.h"
#include "requests.h"
#include "terminal.h"
#include "transport.h"

namespace sw::cli::lsp {
namespace {

enum class ErrorCode : int32_t {
  Parse = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  RequestFailed = -32803,
  NotInitialized = -32002,
};

void send_error(const Json& id, ErrorCode code, const std::string& message) {
  send({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
}

class Server {
 public:
  explicit Server(std::vector<std::string> allowed) : project_(std::move(allowed)) {}

  int run() {
    // A keystroke's request for completion follows its change within this, and is answered first.
    constexpr std::chrono::milliseconds pause(10);
    for (Inbox inbox;;) {
      const bool is_idle = !unchecked_.empty() && inbox.stays_empty_for(pause);
      const std::optional<Json> message = is_idle ? std::optional(Json::object()) : inbox.take();
      if (!message) return is_shut_down_ ? 0 : 1;
      const bool is_request = message->is_object() && message->contains("id");
      try {
        is_idle ? check_next() : receive(*message);
      } catch (const std::exception& exception) {
        is_request ? send_error((*message)["id"], ErrorCode::InvalidParams, exception.what())
                   : print_problem(exception.what());
      }
    }
  }

 private:
  void receive(const Json& message) {
    if (message.is_discarded()) return send_error(nullptr, ErrorCode::Parse, "the message is not valid JSON");
    if (!message.is_object()) return send_error(nullptr, ErrorCode::InvalidRequest, "the message is not an object");
    if (!message.contains("method")) return;  // The editor's answer to a request of ours.
    const std::string method = message["method"];
    const Json params = message.value("params", Json::object());
    if (message.contains("id")) return respond(message["id"], method, params);
    if (client_.is_object() && !is_shut_down_) notice(method, params);
  }

  void respond(const Json& id, const std::string& method, const Json& params) {
    if (is_shut_down_) return send_error(id, ErrorCode::InvalidRequest, "the server has been shut down");
    if (method == "initialize") return send({{"id", id}, {"result", initialize(params)}});
    if (!client_.is_object()) return send_error(id, ErrorCode::NotInitialized, "`initialize` comes first");
    if (method == "shutdown") {
      is_shut_down_ = true;
      unchecked_.clear();
      return send({{"id", id}, {"result", nullptr}});
    }
    Request request{project_, params, client_};
    std::optional<Json> result = answer(method, request);
    if (!result) return send_error(id, ErrorCode::MethodNotFound, join("there is no method ", quote(method)));
    if (!request.refusal.empty()) return send_error(id, ErrorCode::RequestFailed, request.refusal);
    send({{"id", id}, {"result", std::move(*result)}});
  }

  Json initialize(const Json& params) {
    client_ = params.value("capabilities", Json::object());
    if (const Json root = params.value("rootUri", Json()); root.is_string())
      project_.folders.insert(path_of_uri(root.get<std::string>()));
    for (const Json& folder : params.value("workspaceFolders", Json())) project_.folders.insert(path_in(folder));
    return {{"capabilities", capabilities()},
            {"serverInfo", {{"name", "statwright"}, {"version", STATWRIGHT_VERSION_TEXT}}}};
  }

  static std::string path_in(const Json& named) { return path_of_uri(named.at("uri").get<std::string>()); }

  // A sheet is mostly saved by another program.
  void watch_files() const {
    if (!client_.value("/workspace/didChangeWatchedFiles/dynamicRegistration"_json_pointer, false)) return;
    const Json watchers = Json::array({Json{{"globPattern", "**/*.{stat,csv,tsv}"}}});
    const Json registration{
        {"id", "files"}, {"method", "workspace/didChangeWatchedFiles"}, {"registerOptions", {{"watchers", watchers}}}};
    send({{"id", "watch"},
          {"method", "client/registerCapability"},
          {"params", {{"registrations", Json::array({registration})}}}});
  }

  void notice(const std::string& method, const Json& params) {
    if (method == "initialized") return watch_files();
    const std::string path = params.contains("textDocument") ? path_in(params["textDocument"]) : "";
    if (method == "textDocument/didOpen") {
      project_.buffers[path] = {params["textDocument"]["uri"], params["textDocument"].at("text")};
    } else if (method == "textDocument/didChange") {
      for (const Json& change : params.at("contentChanges")) project_.buffers.at(path).text = change.at("text");
    } else if (method == "textDocument/didClose") {
      project_.buffers.erase(path);
      found_.erase(path);
      publish(path);
    } else if (method == "workspace/didChangeWorkspaceFolders") {
      for (const Json& folder : params.at("event").at("removed")) project_.folders.erase(path_in(folder));
      for (const Json& folder : params.at("event").at("added")) project_.folders.insert(path_in(folder));
    } else if (method != "textDocument/didSave" && method != "workspace/didChangeWatchedFiles") {
      return;
    }
    const auto comes_or_goes = [](const Json& change) { return change.at("type") != 2; };
    const Json changes = params.value("changes", Json::array());
    if (method == "textDocument/didOpen" || std::any_of(changes.begin(), changes.end(), comes_or_goes))
      project_.look_again();
    // Any open file may use the one that changed, which goes first.
    unchecked_.clear();
    for (const auto& [open, buffer] : project_.buffers)
      open == path ? unchecked_.push_front(open) : unchecked_.push_back(open);
  }

  void check_next() {
    const std::string path = std::move(unchecked_.front());
    unchecked_.pop_front();
    found_[path] = diagnostics_by_uri(project_, project_.ask({{"question", "problems"}}, path));
    publish(path);
  }

  // An open file speaks for itself. Of any other, all that the open ones found is shown.
  void publish(const std::string& checked) {
    std::map<std::string, Json> lists;
    for (const auto& [uri, list] : published_) lists[uri] = Json::array();
    for (const auto& [path, by_uri] : found_) {
      lists.try_emplace(project_.buffers.at(path).uri, Json::array());
      for (const auto& [uri, list] : by_uri) {
        if (const std::string about = path_of_uri(uri); about != path && found_.contains(about)) continue;
        Json& all = lists.try_emplace(uri, Json::array()).first->second;
        for (const Json& one : list) {
          if (std::find(all.begin(), all.end(), one) == all.end()) all.push_back(one);
        }
      }
    }
    for (auto& [uri, list] : lists) {
      // The editor may have moved or dropped the marks of a file that was edited, so it hears of those again.
      const auto before = published_.find(uri);
      if (before != published_.end() && before->second == list && path_of_uri(uri) != checked) continue;
      send({{"method", "textDocument/publishDiagnostics"}, {"params", {{"uri", uri}, {"diagnostics", list}}}});
    }
    published_ = std::move(lists);
  }

  Project project_;
  Json client_;  // Its capabilities, once it has told them.
  bool is_shut_down_ = false;
  std::deque<std::string> unchecked_;
  std::map<std::string, std::map<std::string, Json>> found_;  // By the path of an open file, and then by URI.
  std::map<std::string, Json> published_;
};

}  // namespace

int serve(std::vector<std::string> allowed) { return Server(std::move(allowed)).run(); }

}  // namespace sw::cli::lsp
