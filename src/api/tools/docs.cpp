#include <nlohmann/json.hpp>

#include "api/tools/call.h"
#include "base/text.h"
#include "report/formats/escape.h"
#include "report/reference/reference.h"

namespace sw {
namespace {

std::vector<const Page*> choose_pages(Call& call, const Rules& rules, const std::vector<Page>& pages) {
  const std::string wanted = call.text("page");
  std::vector<const Page*> chosen;
  Suggestion suggestion(wanted);
  for (const Page& page : pages) {
    if (wanted.empty() || page.name == wanted) chosen.push_back(&page);
    suggestion.consider(page.name);
  }
  if (chosen.empty()) {
    call.problems.wrong_call(join(rules.name.empty() ? "the pack" : quote(rules.name), " has no page ", quote(wanted)),
                             suggestion.hint("name a stat, an effect, or `index`"));
  }
  return chosen;
}

void run_docs(Call& call) {
  if (call.has("out") && call.text("out").empty()) call.problems.wrong_call("--out needs a folder");
  const std::shared_ptr<const Pack> pack = call.problems.failed() ? nullptr : call.open_pack();
  if (!pack) return;
  const std::vector<Page> pages = reference_pages(pack->rules);
  const std::vector<const Page*> chosen = choose_pages(call, pack->rules, pages);
  if (chosen.empty()) return;

  const std::string format = call.format().empty() ? "markdown" : call.format();
  const std::string extension = format == "markdown" ? "md" : format == "text" ? "txt" : format;
  std::string folder = call.text("out");
  if (!folder.ends_with('/')) folder += '/';
  call.reply["pages"] = Json::array();
  for (const Page* page : chosen) {
    std::string text = printable_report(render_pages({page}, format, {}, Links::Pages), {});
    if (format == "csv") text = csv_file(std::move(text));
    call.reply["pages"].push_back({{"name", page->name}, {"title", page->title}, {"sort", page->sort}, {"text", text}});
    if (call.has("out")) call.reply["files"][join(folder, page->name, ".", extension)] = text;
  }
  if (call.has("out")) {
    call.print(join("Wrote ", counted(chosen.size(), "page"), " to ", printable(folder), "\n"));
  } else if (!call.format().empty()) {
    call.print(render_pages(chosen, format, call.style, call.has("page") ? Links::Pages : Links::Inside));
  }
}

}  // namespace

Command docs_command() {
  return {.name = "docs",
          .summary = "Write reference pages for a pack's stats and effects",
          .example = "statwright docs mygame --out manual\nstatwright docs mygame evasion --format wiki",
          .options = {options::pack,
                      {"page", Option::Text, "PAGE", "Only this stat, effect, enum or table, or `index`",
                       Option::OptionalArgument},
                      {"out", Option::Text, "FOLDER",
                       "Write a file for each page; only its own earlier pages are replaced"}},
          .formats = {"markdown", "wiki", "text", "csv"},
          .run = run_docs};
}

}  // namespace sw
