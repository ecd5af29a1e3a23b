#include "api/tools/refresh.h"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "api/tools/page_questions.h"
#include "base/limits.h"
#include "base/text.h"
#include "report/wiki/titles.h"
#include "syntax/encoding.h"

namespace sw {
namespace {

constexpr std::string_view chart_mark = "<!-- Drawn by statwright ";

// A chart carries a code for its own text, by which a later run knows that nobody has edited it.
std::string sealed_chart(const std::string& picture) {
  return join(picture, chart_mark, short_code(picture), " -->\n");
}

class PageRefresher {
 public:
  explicit PageRefresher(Call& call) : call_(call), only_checks_(call.flag("check")) {}

  void refresh(const std::string& path) {
    const std::optional<Markup> markup = markup_of(path);
    const std::optional<std::string> bytes = markup ? read_page(path) : std::nullopt;
    if (!bytes) return;
    const Source page(path, *bytes);
    const std::optional<PageQuestions> found = find_questions(page, *markup, call_.problems);
    if (!found) return;
    const auto& [questions, unasked] = *found;
    for (const Place& place : unasked) {
      call_.problems.warning("this question is not checked, since it is in code, a formula or another comment",
                             "move it out of that, unless it is only there to be shown", place);
    }
    if (questions.empty() && unasked.empty()) {
      call_.problems.warning(join(quote(path), " asks no questions"),
                             "write one as `<!-- statwright value: FORMULA -->`");
    }

    std::string text;
    size_t done = 0;
    size_t closed = 0;
    Json stale = Json::array();
    size_t failed = 0;
    for (const PageQuestion& question : questions) {
      const std::string_view old = page.text().substr(question.place.end, question.end - question.place.end);
      const std::optional<PageAnswer> answer = answer_question(call_, question, *markup);
      std::optional<std::string> fresh =
          answer ? place_answer(question, answer->answer, *markup, call_.problems) : std::nullopt;
      const std::optional<bool> redraws = fresh ? redraw(path, question, *answer) : std::nullopt;
      if (!redraws) fresh.reset();
      failed += !fresh;
      if (fresh && (*fresh != old || *redraws)) {
        stale.push_back(page.line_at(question.place.begin));
        if (only_checks_)
          call_.problems.error(old.empty() ? "this question has no answer yet" : "this answer is stale",
                               "`--refresh` writes it anew", question.place);
      }
      text += join(page.text().substr(done, question.place.end - done), fresh ? *fresh : old);
      done = question.end;
      closed += fresh || !old.empty();
    }
    text += page.text().substr(done);
    if (text != *bytes && !only_checks_ && reads_back(path, text, *markup, closed)) replace(path, bytes, text);

    call_.reply["pages"].push_back({{"name", path},
                                    {"questions", questions.size()},
                                    {"stale", stale},
                                    {"failed", failed},
                                    {"unchecked", unasked.size()}});
    call_.print(join(printable(path), ": ", counted(questions.size(), "question"), ", ", stale.size(),
                     only_checks_ ? " stale" : " refreshed", failed == 0 ? "" : join(", ", failed, " failed"),
                     unasked.empty() ? "" : join("; ", unasked.size(), " not checked"), "\n"));
  }

 private:
  std::optional<Markup> markup_of(const std::string& path) {
    const std::string ending = lower_case(path.substr(path.rfind('.') + 1));
    if (ending == "md" || ending == "markdown") return Markup::Markdown;
    if (ending == "wiki" || ending == "mediawiki" || ending == "wikitext" || ending == "txt") return Markup::Wiki;
    call_.problems.wrong_call(join("cannot tell whether ", quote(path), " is Markdown or wikitext"),
                              "end its name in `.md` or `.wiki`");
    return std::nullopt;
  }

  // Answers are UTF-8, and could not be mixed into any other text without harm to it.
  std::optional<std::string> read_page(const std::string& path) {
    std::string bytes;
    std::string problem;
    if (!call_.files.read({normal_path(path)}, bytes, problem)) {
      call_.problems.wrong_call(join("cannot read ", quote(path), ": ", problem));
    } else if (bytes.size() > limits::file_bytes) {
      call_.problems.error(join(quote(path), " is past the limit of ", limits::file_bytes >> 20, " MiB"));
    } else if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ||
               bytes.find('\0') != std::string::npos) {
      call_.problems.error(join(quote(path), " is UTF-16, or no text at all"), "save it as UTF-8");
    } else if (const syntax::DecodedText decoded = syntax::decode_text(bytes); decoded.first_bad) {
      const Source text(path, decoded.text);
      call_.problems.error("this is not UTF-8", "save the page as UTF-8",
                           {&text, *decoded.first_bad, *decoded.first_bad + 3});
    } else {
      return bytes;
    }
    return std::nullopt;
  }

  // Whether a chart's file has to change. Nothing if it may not.
  std::optional<bool> redraw(const std::string& page, const PageQuestion& question, const PageAnswer& answer) {
    if (answer.chart_file.empty()) return false;
    const std::string path = page.substr(0, page.find_last_of("/\\") + 1) + answer.chart_file;
    const std::string picture = sealed_chart(answer.chart);
    if (charts_.try_emplace(lower_case(normal_path(path)), picture).first->second != picture) {
      call_.problems.error(join("another chart goes to ", quote(path), " already"), "give each its own `file`",
                           question.place);
      return std::nullopt;
    }
    std::string bytes;
    std::string problem;
    const bool exists = call_.files.read({normal_path(path)}, bytes, problem);
    std::string lines = bytes;
    std::erase(lines, '\r');
    if (lines == picture) return false;
    if (exists && lines != sealed_chart(lines.substr(0, lines.rfind(chart_mark)))) {
      call_.problems.error(join(quote(path), " was not drawn by statwright, or has been edited since"),
                           "choose another `file`, or move that one away", question.place);
      return std::nullopt;
    }
    if (!only_checks_) replace(path, exists ? std::optional(bytes) : std::nullopt, picture);
    return true;
  }

  // A stray backtick or tag before a question may pair with one in its answer, and hide the markers from the next run.
  bool reads_back(const std::string& path, const std::string& text, Markup markup, size_t closed) {
    const Source page(path, text);
    Problems ignored;
    const auto questions = find_questions(page, markup, ignored);
    const auto is_closed = [](const PageQuestion& question) { return question.end != question.place.end; };
    if (questions && static_cast<size_t>(std::ranges::count_if(questions->asked, is_closed)) == closed) return true;
    return call_.problems.error(
        join(quote(path), " was left as it is, since its answers would become part of some code"),
        "look for a backtick, or a tag such as `<pre>`, that is never closed");
  }

  void replace(const std::string& path, const std::optional<std::string>& old, const std::string& text) {
    call_.reply["files"][path] = text;
    call_.reply["replaces"][path] = old ? Json(short_code(*old)) : Json();
  }

  Call& call_;
  bool only_checks_;
  std::map<std::string, std::string> charts_;
};

}  // namespace

Reference open_reference(Call& call, std::shared_ptr<const Pack> pack) {
  std::filesystem::path path(std::u8string(pack->entry.path.begin(), pack->entry.path.end()));
  std::error_code ignored;
  if (!call.has("files")) path = std::filesystem::absolute(path, ignored).lexically_normal();
  const std::u8string name = (path.stem() == "pack" ? path.parent_path().filename() : path.stem()).u8string();
  const std::string title =
      name.empty() ? pack->rules.say("Reference") : Named{.name = {name.begin(), name.end()}}.title();
  return {std::move(pack), call.setup().world, title};
}

WikiOptions wiki_options(Call& call) {
  WikiOptions options{call.text("prefix"), call.text("template"), call.flag("math")};
  if (const std::string problem = prefix_problem(options.prefix); !problem.empty())
    call.problems.wrong_call(join("--prefix cannot be ", quote(options.prefix), ": ", problem));
  std::string name = options.template_name;
  if (const size_t at = name.find("{group}"); at != std::string::npos)
    name.replace(at, std::string_view("{group}").size(), "x");
  if (const std::string problem = prefix_problem(name); !problem.empty())
    call.problems.wrong_call(join("--template cannot be ", quote(options.template_name), ": ", problem));
  return options;
}

void refresh_pages(Call& call) {
  call.reply["pages"] = Json::array();
  PageRefresher refresher(call);
  for (const std::string& path : call.texts("page")) refresher.refresh(path);
}

}  // namespace sw
