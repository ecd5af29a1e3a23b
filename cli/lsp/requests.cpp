#include "requests.h"

#include <algorithm>

#include "base/text.h"
#include "report/formats/escape.h"
#include "report/style.h"
#include "transport.h"

namespace sw::cli::lsp {
namespace {

// The protocol's CompletionItemKind and SymbolKind.
struct Icon {
  std::string_view sort;
  int completion;
  int symbol;
};

constexpr Icon icons[] = {{"keyword", 14, 20}, {"function", 3, 12}, {"fn", 3, 12},        {"table", 3, 18},
                          {"action", 2, 6},    {"scenario", 2, 6},  {"const", 21, 14},    {"enum", 13, 10},
                          {"member", 20, 22},  {"kind", 7, 5},      {"world", 7, 5},      {"effect", 22, 23},
                          {"effects", 22, 23}, {"preset", 4, 19},   {"presets", 4, 19},   {"event", 23, 24},
                          {"handler", 23, 24}, {"variable", 6, 13}, {"parameter", 6, 13}, {"let", 6, 13},
                          {"field", 5, 8},     {"step", 24, 25},    {"layer", 8, 11},     {"pipeline", 8, 11},
                          {"pack", 9, 4},      {"revision", 9, 2},  {"variant", 9, 2},    {"test", 2, 6}};

Icon icon_of(const Json& item) {
  const auto* found = std::ranges::find(icons, item["sort"].get<std::string>(), &Icon::sort);
  return found == std::end(icons) ? Icon{"property", 10, 7} : *found;
}

Json range_of(const Json& range) {
  const auto position = [&](const char* line, const char* column) {
    return Json{{"line", range[line].get<int>() - 1}, {"character", range[column].get<int>() - 1}};
  };
  return {{"start", position("line", "column")}, {"end", position("end_line", "end_column")}};
}

Json location_of(Project& project, const Json& range) {
  return {{"uri", project.uri_of(range)}, {"range", range_of(range)}};
}

Json text_edit(const Json& edit) { return {{"range", range_of(edit["range"])}, {"newText", edit["text"]}}; }

std::string with_hint(const Json& problem) {
  const std::string hint = problem["hint"];
  return problem["message"].get<std::string>() + (hint.empty() ? "" : "\nhint: " + hint);
}

// A key that a failed reply lacks reads as null.
Json ask(Request& request, std::string_view question, Json more = Json::object()) {
  more["question"] = question;
  if (const auto position = request.params.find("position"); position != request.params.end()) {
    more["line"] = position->at("line").get<uint64_t>() + 1;
    more["column"] = position->at("character").get<uint64_t>() + 1;
  }
  return request.project.ask(std::move(more),
                             path_of_uri(request.params.at("textDocument").at("uri").get<std::string>()));
}

Json complete(Request& request) {
  Json reply = ask(request, "completion");
  Json items = Json::array();
  for (const Json& item : reply["items"]) {
    std::string about = item["label"];
    add_to_list(about, item["doc"].get<std::string>(), "\n\n");
    items.push_back({{"label", item["name"]},
                     {"kind", icon_of(item).completion},
                     {"detail", item["signature"]},
                     {"documentation", about},
                     {"sortText", std::to_string(1'000'000 + items.size())}});
  }
  return items;
}

Json show_hover(Request& request) {
  Json reply = ask(request, "hover");
  const Json& item = reply["item"];
  if (item.is_null()) return nullptr;
  const Json formats = request.client.value("/textDocument/hover/contentFormat"_json_pointer, Json::array());
  const bool markdown = std::find(formats.begin(), formats.end(), "markdown") != formats.end();
  std::string text = item["signature"];
  std::ranges::replace(text, '\n', ' ');
  if (markdown) text = join("```stat\n", text, "\n```");
  std::string rest = join(item["label"].get<std::string>(), "\n", item["doc"].get<std::string>(), "\n");
  for (size_t end = 0; (end = rest.find('\n')) != std::string::npos; rest.erase(0, end + 1))
    add_to_list(text, markdown ? markdown_text(rest.substr(0, end)) : rest.substr(0, end), "\n\n");
  return {{"contents", {{"kind", markdown ? "markdown" : "plaintext"}, {"value", text}}},
          {"range", range_of(reply["range"])}};
}

Json locate(Request& request, std::string_view question) {
  const bool with_declarations = request.params.value("/context/includeDeclaration"_json_pointer, true);
  Json reply = ask(request, question);
  Json locations = Json::array();
  for (const Json& range : reply["ranges"]) {
    if (with_declarations || !range.value("declares", false)) locations.push_back(location_of(request.project, range));
  }
  return locations;
}

Json ask_to_rename(Request& request, Json more) {
  Json reply = ask(request, "rename", std::move(more));
  if (reply["ok"] == true) return reply;
  const Json& problem = reply["diagnostics"][0];
  const std::string file = problem["file"];
  if (problem["line"] != 0)
    request.refusal = join(file.substr(file.rfind('/') + 1), ":", problem["line"].get<int>(), ": ");
  request.refusal += with_hint(problem);
  return reply;
}

Json prepare_rename(Request& request) {
  Json reply = ask_to_rename(request, Json::object());
  return reply["ok"] == true ? range_of(reply["range"]) : Json();
}

Json rename_everywhere(Request& request) {
  Json reply = ask_to_rename(request, {{"to", request.params.at("newName")}});
  Json changes = Json::object();
  for (const Json& edit : reply["edits"]) changes[request.project.uri_of(edit["range"])].push_back(text_edit(edit));
  return {{"changes", std::move(changes)}};
}

Json nested_symbols(const Json& symbols) {
  Json list = Json::array();
  for (const Json& symbol : symbols) {
    std::string detail = symbol["sort"];
    add_to_list(detail, symbol["label"].get<std::string>(), ": ");
    list.push_back({{"name", symbol["name"]},
                    {"detail", detail},
                    {"kind", icon_of(symbol).symbol},
                    {"range", range_of(symbol["extent"])},
                    {"selectionRange", range_of(symbol["range"])},
                    {"children", nested_symbols(symbol["children"])}});
  }
  return list;
}

// Those whose names hold the letters of `query` in order.
void add_flat_symbols(Project& project, const Json& symbols, const Json& owner, const std::string& query, Json& list) {
  for (const Json& symbol : symbols) {
    size_t matched = 0;
    for (const char c : lower_case(symbol["name"].get<std::string>()))
      matched += matched < query.size() && query[matched] == c;
    if (matched == query.size()) {
      list.push_back({{"name", symbol["name"]},
                      {"kind", icon_of(symbol).symbol},
                      {"location", location_of(project, symbol["range"])},
                      {"containerName", owner}});
    }
    add_flat_symbols(project, symbol["children"], symbol["name"], query, list);
  }
}

Json list_symbols(Request& request) {
  Json reply = ask(request, "symbols");
  if (request.client.value("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"_json_pointer, false))
    return nested_symbols(reply["symbols"]);
  Json list = Json::array();
  add_flat_symbols(request.project, reply["symbols"], "", "", list);
  return list;
}

Json search_symbols(Request& request) {
  Project& project = request.project;
  const std::string query = lower_case(request.params.at("query").get<std::string>());
  Json list = Json::array();
  for (const std::string& path : project.rules_files())
    add_flat_symbols(project, project.ask({{"question", "symbols"}}, path)["symbols"], "", query, list);
  return list;
}

// A file with a mistake of syntax is left alone. Its diagnostics say why.
Json format_file(Request& request) {
  Json reply = ask(request, "formatting");
  Json edits = Json::array();
  for (const Json& edit : reply["edits"]) edits.push_back(text_edit(edit));
  return edits;
}

}  // namespace

std::optional<Json> answer(std::string_view method, Request& request) {
  if (method == "textDocument/completion") return complete(request);
  if (method == "textDocument/hover") return show_hover(request);
  if (method == "textDocument/definition") return locate(request, "definition");
  if (method == "textDocument/references") return locate(request, "references");
  if (method == "textDocument/prepareRename") return prepare_rename(request);
  if (method == "textDocument/rename") return rename_everywhere(request);
  if (method == "textDocument/documentSymbol") return list_symbols(request);
  if (method == "textDocument/formatting") return format_file(request);
  if (method == "workspace/symbol") return search_symbols(request);
  return std::nullopt;
}

Json capabilities() {
  constexpr int whole_text = 1;
  return {{"textDocumentSync", {{"openClose", true}, {"change", whole_text}, {"save", true}}},
          {"completionProvider", {{"triggerCharacters", Json::array({"."})}}},
          {"hoverProvider", true},
          {"definitionProvider", true},
          {"referencesProvider", true},
          {"renameProvider", {{"prepareProvider", true}}},
          {"documentSymbolProvider", true},
          {"documentFormattingProvider", true},
          {"workspaceSymbolProvider", true},
          {"workspace", {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}}};
}

std::map<std::string, Json> diagnostics_by_uri(Project& project, const Json& reply) {
  std::map<std::string, Json> lists;
  for (const Json& problem : reply.value("problems", Json::array())) {
    Json related = Json::array();
    for (const Json& note : problem["notes"]) {
      if (!note["range"].is_null())
        related.push_back({{"location", location_of(project, note["range"])}, {"message", note["message"]}});
    }
    lists[project.uri_of(problem["range"])].push_back({{"range", range_of(problem["range"])},
                                                       {"severity", problem["severity"] == "error" ? 1 : 2},
                                                       {"source", "statwright"},
                                                       {"message", with_hint(problem)},
                                                       {"relatedInformation", std::move(related)}});
  }
  return lists;
}

}  // namespace sw::cli::lsp
