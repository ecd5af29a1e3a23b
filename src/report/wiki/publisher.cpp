#include "report/wiki/publisher.h"

#include <algorithm>
#include <set>

#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/formats/escape.h"
#include "report/wiki/data_module.h"
#include "report/wiki/titles.h"

namespace sw {
namespace {

constexpr std::string_view infobox_style = "float: right; clear: right; margin: 0 0 1em 1em; max-width: 22em";

// `data_title`, `style` and `layouts` come before it.
constexpr std::string_view module_functions = R"lua(
local p = {}

-- A row for each figure of the group that the template's call gives.
function p.infobox(frame)
  local args = frame:getParent().args
  local box = mw.html.create("table"):addClass("wikitable"):addClass("statwright-infobox"):cssText(style)
  box:tag("tr"):tag("th"):attr("colspan", 2):wikitext(args.name or mw.title.getCurrentTitle().text)
  for _, row in ipairs(layouts[args.group] or {}) do
    local value = args[row.key]
    if value and value ~= "" then
      local line = box:tag("tr")
      line:tag("th"):attr("scope", "row"):css("text-align", "left"):wikitext(row.label)
      line:tag("td"):wikitext(value)
    end
  end
  return tostring(box)
end

-- One figure of an item or an enemy, by their names. A named argument, such as level=3, picks a row of its tables.
function p.value(frame)
  local data = mw.loadData(data_title)
  local name, key = mw.text.trim(frame.args[1] or ""), mw.text.trim(frame.args[2] or "")
  local entry = data.effects[name] or data.presets[name] or error("there is no item or enemy " .. name, 0)
  local figure = entry.figures[key]
  for parameter, text in pairs(frame.args) do
    if type(parameter) == "string" then
      local rows = entry.by[parameter] or error(name .. " has no table by " .. parameter, 0)
      local point = tonumber(text) or text
      if text == "true" or text == "false" then point = text == "true" end
      figure = (rows[point] or error(name .. " has no row for " .. parameter .. " " .. text, 0))[key] or figure
    end
  end
  return mw.text.nowiki((figure or error(name .. " has no figure " .. key, 0)).text)
end

return p
)lua";

std::string page_csv(const Page& page, const Document& body) {
  std::string out;
  std::string section;
  const auto add = [&](const std::string& text) {
    out += csv_record({csv_cell(page.name), csv_cell(page.title), csv_cell(section), csv_cell(text)});
  };
  for (const Document::Piece& piece : body.pieces) {
    if (piece.sort == Document::Heading) section = plain_text(piece.line);
    if (piece.sort != Document::Heading && !piece.line.empty()) add(plain_text(piece.line));
    for (size_t row = 1; row < piece.rows.size(); ++row) {
      std::string text;
      for (size_t i = 0; i < piece.rows[row].size(); ++i) {
        const std::string cell = plain_text(piece.rows[row][i]);
        if (!cell.empty()) text += join(text.empty() ? "" : "; ", plain_text(piece.rows[0][i]), ": ", cell);
      }
      add(text);
    }
  }
  return out;
}

// For formats in which nothing stands beside the text, the infobox is the table after the opening paragraphs.
Document with_infobox(const Rules& rules, PageContent content) {
  Rows rows = {{{rules.say("Figure")}, {rules.say("Value")}}};
  for (const Figure& figure : content.infobox) rows.push_back({figure.label, figure.text});
  std::vector<Document::Piece>& pieces = content.body.pieces;
  if (rows.size() > 1)
    pieces.insert(std::ranges::find(pieces, Document::Heading, &Document::Piece::sort),
                  {.sort = Document::Grid, .rows = std::move(rows)});
  return std::move(content.body);
}

std::string dump_text(std::string_view text) {
  std::string out;
  for (const char c : text) out += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
  return out;
}

// An import makes a revision current only if no later one is there. So with a date from before any wiki's edits, a
// page that people have written or edited stays theirs, and one that only imports have touched follows the rules.
std::string dump_page(const std::string& title, const std::string& text) {
  const bool is_module = title.starts_with("Module:");
  return join("  <page>\n    <title>", dump_text(title), "</title>\n    <revision>\n",
              "      <timestamp>2001-01-15T00:00:00Z</timestamp>\n",
              "      <contributor><username>Statwright</username></contributor>\n",
              "      <comment>Written from the rules</comment>\n      <model>", is_module ? "Scribunto" : "wikitext",
              "</model>\n      <format>", is_module ? "text/plain" : "text/x-wiki", "</format>\n",
              "      <text xml:space=\"preserve\">", dump_text(text), "</text>\n    </revision>\n  </page>\n");
}

bool has_data(const Page& page) { return page.sort == "effect" || page.sort == "preset"; }

}  // namespace

Publisher::Publisher(Reference& reference, WikiOptions options)
    : reference_(reference), options_(std::move(options)), titles_(wiki_titles(reference.pages(), options_.prefix)) {}

Line Publisher::with_titles(Line line) const {
  for (Span& span : line) {
    if (span.look == Span::Link) span.detail = titles_.at(span.detail);
  }
  return line;
}

Document Publisher::with_titles(Document document) const {
  document.each_line([&](Line& line) { line = with_titles(std::move(line)); });
  return document;
}

// The pack's title, or with a prefix that one, so that two versions of a game can share a wiki.
std::string Publisher::game() const {
  const std::string stem = options_.prefix.substr(0, options_.prefix.find_last_not_of(":/ -_") + 1);
  return wiki_title(stem.empty() ? reference_.pages()[0].title : stem);
}

std::string Publisher::category(const std::string& label) const {
  return join("Category:", options_.prefix.empty() ? "" : game() + "/", wiki_title(label));
}

std::string Publisher::infobox_call(const Page& page, const Figures& figures) const {
  std::string name = options_.template_name.empty() ? game() + " infobox" : options_.template_name;
  if (const size_t at = name.find("{group}"); at != std::string::npos)
    name.replace(at, std::string_view("{group}").size(), in_sentence(wiki_title(page.group)));
  std::string out = join("{{", name, "\n| name = ", wiki_text(page.title), "\n| group = ", wiki_text(page.group), "\n");
  for (const Figure& figure : figures)
    out += join("| ", figure.key, " = ", render_line(with_titles(figure.text), "wiki"), "\n");
  return out + "}}\n";
}

std::string Publisher::infobox_table(const Page& page, const Figures& figures) const {
  std::string out =
      join("{| class=\"wikitable\" style=\"", infobox_style, "\"\n! colspan=\"2\" | ", wiki_text(page.title), "\n");
  for (const Figure& figure : figures) {
    out += join("|-\n| ", render_line(with_titles(figure.label), "wiki"), " || ",
                render_line(with_titles(figure.text), "wiki"), "\n");
  }
  return out + "|}\n";
}

std::string Publisher::wiki_page(const Page& page, PageContent content, bool calls_template, bool math) const {
  std::string out;
  if (!content.infobox.empty())
    out = calls_template ? infobox_call(page, content.infobox) : infobox_table(page, content.infobox);
  if (!math) content.body.set_formulas_in_words();
  out += document_wiki(with_titles(std::move(content.body)), Links::Pages) + "\n";
  const std::string key = options_.prefix.empty() ? "" : "|" + wiki_title(page.title);
  for (const std::string& label : page.categories) out += join("[[", category(label), key, "]]\n");
  return page.categories.empty() ? join(out, "[[Category:", game(), key, "]]\n") : out;
}

std::string Publisher::pages(const std::vector<const Page*>& chosen, std::string_view format, const Style& style,
                             Links links) {
  if (format == "wiki" && links == Links::Pages) {
    std::string out;
    for (const Page* page : chosen)
      out += wiki_page(*page, reference_.content(*page), !options_.template_name.empty(), true);
    return out;
  }
  std::string records = csv_record({"page", "title", "section", "text"});
  Document whole;
  for (const Page* page : chosen) {
    const Document body = with_infobox(reference_.rules(), reference_.content(*page));
    if (format == "csv") records += page_csv(*page, body);
    whole.heading(1, page->title, links == Links::Inside ? page->name : "");
    whole.pieces.insert(whole.pieces.end(), body.pieces.begin(), body.pieces.end());
  }
  return format == "csv" ? records : render_document(whole, format, style, links);
}

std::string Publisher::part(Document document, std::string_view format, bool with_links) const {
  if (!with_links) document.each_line(drop_links);
  return render_document(format == "wiki" ? with_titles(std::move(document)) : document, format, {}, Links::Pages);
}

std::string Publisher::infobox(const Page& page, std::string_view format, bool with_links) {
  Figures figures = reference_.content(page).infobox;
  for (Figure& figure : figures) {
    if (!with_links) drop_links(figure.label);
    if (!with_links) drop_links(figure.text);
  }
  if (format != "wiki") return part(with_infobox(reference_.rules(), {.infobox = std::move(figures)}), format, true);
  return options_.template_name.empty() ? infobox_table(page, figures) : infobox_call(page, figures);
}

std::string Publisher::infobox_calls(const std::vector<const Page*>& chosen) {
  std::string out;
  for (const Page* page : chosen) {
    const bool is_family = page->sort == "effect" && reference_.rules().effects[page->subjects[0]].abstract;
    if (has_data(*page) && !is_family) add_to_list(out, infobox_call(*page, reference_.content(*page).infobox), "\n");
  }
  return out;
}

std::string Publisher::data_module(const std::vector<const Page*>& chosen) {
  DataModule data(reference_.rules());
  for (const Page* page : chosen) {
    if (has_data(*page)) data.add(*page, title_of(*page), reference_.content(*page));
  }
  return data.text();
}

std::string Publisher::dump(const std::vector<const Page*>& chosen, Problems& problems) {
  const Rules& rules = reference_.rules();
  std::vector<std::pair<std::string, std::string>> texts;
  std::set<std::string> categories;
  std::map<std::string, Figures> layouts;
  DataModule data(rules);
  const std::set<const Page*> wanted(chosen.begin(), chosen.end());
  // The modules serve every page, also when only a few are imported again.
  for (const Page& page : reference_.pages()) {
    if (!has_data(page) && !wanted.contains(&page)) continue;
    PageContent content = reference_.content(page);
    if (has_data(page)) data.add(page, title_of(page), content);
    for (const Figure& figure : content.infobox) {
      Figures& layout = layouts[wiki_text(page.group)];
      if (!find_figure(layout, figure.key)) layout.push_back(figure);
    }
    if (!wanted.contains(&page)) continue;
    texts.emplace_back(title_of(page), wiki_page(page, std::move(content), true, options_.math));
    for (const std::string& label : page.categories) categories.insert(category(label));
  }

  const std::string root = "Category:" + game();
  const Line index = {{reference_.pages()[0].title, Span::Link, title_of(reference_.pages()[0])}};
  categories.erase(root);
  texts.emplace_back(root, render_line(index, "wiki") + "\n");
  for (const std::string& title : categories) texts.emplace_back(title, join("[[", root, "]]\n"));

  const std::string module = "Module:" + game();
  std::string code = join("-- Written by `statwright docs`.\nlocal data_title = ", lua_string(module + "/data"),
                          "\nlocal style = ", lua_string(infobox_style), "\nlocal layouts = {\n");
  for (const auto& [group, figures] : layouts) {
    code += join("  [", lua_string(group), "] = {\n");
    for (const Figure& figure : figures) {
      code += join("    { key = ", lua_string(figure.key),
                   ", label = ", lua_string(render_line(with_titles(figure.label), "wiki")), " },\n");
    }
    code += "  },\n";
  }
  // What a page needs comes before it, since an import renders each as it goes.
  std::vector<std::pair<std::string, std::string>> all = data.modules(module + "/data");
  all.emplace_back(module, join(code, "}\n", module_functions));
  if (options_.template_name.empty())
    all.emplace_back(join("Template:", game(), " infobox"),
                     join("<includeonly>{{#invoke:", game(), "|infobox}}</includeonly>"));
  all.insert(all.end(), texts.begin(), texts.end());

  std::string out =
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<mediawiki xmlns=\"http://www.mediawiki.org/xml/export-0.11/\" version=\"0.11\" xml:lang=\"en\">\n";
  for (const auto& [title, text] : all) {
    constexpr size_t most_bytes = size_t{2048} * 1024;
    if (text.size() > most_bytes) {
      problems.warning(
          join("the page ", quote(title), " has ", text.size() / 1024, " KiB, and MediaWiki takes 2048 by default"),
          "raise `$wgMaxArticleSize` before the import");
    }
    out += dump_page(title, text);
  }
  return out + "</mediawiki>\n";
}

}  // namespace sw
