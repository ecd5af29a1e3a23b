#include <nlohmann/json.hpp>

#include "api/tools/call.h"
#include "api/tools/refresh.h"
#include "base/text.h"
#include "report/formats/escape.h"

namespace sw {
namespace {

std::vector<const Page*> choose_pages(Call& call, const Rules& rules, const std::vector<Page>& pages) {
  std::vector<const Page*> chosen;
  for (const std::string& wanted : call.texts("page")) {
    Suggestion suggestion(wanted);
    const auto found = std::ranges::find(pages, lower_case(wanted), &Page::name);
    if (found != pages.end()) {
      chosen.push_back(&*found);
      continue;
    }
    for (const Page& page : pages) suggestion.consider(page.name);
    const bool is_file = wanted.find('.') != std::string::npos;
    call.problems.wrong_call(join(rules.name.empty() ? "the pack" : quote(rules.name), " has no page ", quote(wanted)),
                             is_file ? "for a page of your own, add `--refresh` or `--check`"
                                     : suggestion.hint("name a stat, an effect, a preset, or `index`"));
  }
  for (size_t i = 0; call.texts("page").empty() && i < pages.size(); ++i) chosen.push_back(&pages[i]);
  return chosen;
}

// The formats that put all pages into one file, and that file's name.
std::pair<std::string, std::string> whole_file(Call& call, Publisher& publisher,
                                               const std::vector<const Page*>& chosen) {
  if (call.format() == "wiki-xml") return {"pages.xml", publisher.dump(chosen, call.problems)};
  if (call.format() == "lua") return {"data.lua", publisher.data_module(chosen)};
  if (call.format() == "infobox") return {"infoboxes.wiki", publisher.infobox_calls(chosen)};
  return {};
}

void write_reference(Call& call, std::shared_ptr<const Pack> pack, WikiOptions options) {
  Reference reference = open_reference(call, std::move(pack));
  const std::vector<const Page*> chosen = choose_pages(call, reference.rules(), reference.pages());
  if (call.problems.failed()) return;
  Publisher publisher(reference, std::move(options));

  const std::string format = call.format().empty() ? "markdown" : call.format();
  const std::string extension = format == "markdown" ? "md" : format == "text" ? "txt" : format;
  std::string folder = call.text("out");
  if (!folder.ends_with('/')) folder += '/';
  const auto [whole_name, whole] = whole_file(call, publisher, chosen);
  call.reply["pages"] = Json::array();
  for (const Page* page : chosen) {
    Json& entry = call.reply["pages"].emplace_back(Json{
        {"name", page->name}, {"title", page->title}, {"wiki_title", publisher.title_of(*page)}, {"sort", page->sort}});
    if (!whole_name.empty()) continue;
    std::string text = printable_report(publisher.pages({page}, format, {}, Links::Pages), {});
    if (format == "csv") text = csv_file(std::move(text));
    entry["text"] = text;
    // A title may hold what a file's name cannot.
    if (format == "wiki") text.insert(0, join("<!-- Title: ", publisher.title_of(*page), " -->\n"));
    if (call.has("out")) call.reply["files"][join(folder, page->name, ".", extension)] = text;
  }
  if (call.has("out")) {
    if (!whole_name.empty()) call.reply["files"][folder + whole_name] = printable_report(whole, {});
    call.print(join("Wrote ", whole_name.empty() ? counted(chosen.size(), "page") : whole_name, " to ",
                    printable(folder), "\n"));
  } else if (!whole_name.empty()) {
    call.print(whole);
  } else if (!call.format().empty()) {
    call.print(publisher.pages(chosen, format, call.style, call.texts("page").empty() ? Links::Inside : Links::Pages));
  }
}

void run_docs(Call& call) {
  const bool refreshes = call.flag("refresh") || call.flag("check");
  if (call.has("out") && call.text("out").empty()) call.problems.wrong_call("--out needs a folder");
  if (refreshes && call.has("out"))
    call.problems.wrong_call("--refresh and --check work on pages where they are, and take no --out");
  if (refreshes && call.texts("page").empty())
    call.problems.wrong_call("name the pages", "as in `--refresh armor.wiki`");
  WikiOptions options = wiki_options(call);
  std::shared_ptr<const Pack> pack = call.problems.failed() ? nullptr : call.open_pack();
  if (pack && refreshes) refresh_pages(call);
  if (pack && !refreshes) write_reference(call, std::move(pack), std::move(options));
}

}  // namespace

Command docs_command() {
  return {
      .name = "docs",
      .summary = "Write a pack's wiki pages, or keep your own current",
      .example =
          "statwright docs mygame --out manual\nstatwright docs mygame --format wiki-xml > dump.xml\n"
          "statwright docs mygame --refresh armor.wiki",
      .options = {options::pack,
                  {"page", Option::Texts, "PAGE",
                   "Only these stats, effects or presets; with --refresh or --check, your files",
                   Option::OptionalArgument},
                  {"out", Option::Text, "FOLDER",
                   "Write a file for each page; only its own earlier pages are replaced"},
                  {"refresh", Option::Flag, "", "Answer the questions in your own pages, and touch nothing else"},
                  {"check", Option::Flag, "", "Write nothing, and fail if an answer in your own pages is stale"},
                  {"prefix", Option::Text, "TEXT", "Start each title on the wiki with this, such as 'Rules:' or 'v2/'"},
                  {"template", Option::Text, "NAME", "Call the wiki's own infobox, such as 'Infobox {group}'"},
                  {"math", Option::Flag, "", "Let a dump use <math>, which needs the wiki's Math extension"}},
      .formats = {"markdown", "wiki", "wiki-xml", "lua", "infobox", "text", "csv"},
      .run = run_docs};
}

}  // namespace sw
