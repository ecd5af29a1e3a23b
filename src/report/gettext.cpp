#include "report/gettext.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/printable.h"

namespace sw {
namespace {

std::string gettext_quoted(std::string_view text) {
  std::string out = "\"";
  for (size_t at = 0, size = 0; at < text.size(); at += size) {
    for (size = 1; at + size < text.size() && (text[at + size] & 0xC0) == 0x80;) ++size;
    const std::string_view character = text.substr(at, size);
    if (character == "\n") {
      out += at + 1 < text.size() ? "\\n\"\n\"" : "\\n";
    } else if (character == "\t") {
      out += "\\t";
    } else if (printable(character) != character) {
      for (const char byte : character) out += fmt::format("\\{:03o}", static_cast<uint8_t>(byte));
    } else {
      out += join(character == "\"" || character == "\\" ? "\\" : "", character);
    }
  }
  return out + '"';
}

// A text of several lines starts on a line of its own.
std::string gettext_field(std::string_view name, std::string_view text) {
  return join(name, text.find('\n') == std::string_view::npos ? " " : " \"\"\n", gettext_quoted(text), "\n");
}

}  // namespace

// It has no date, so that the same rules always give the same file.
std::string gettext_template(const Strings& strings) {
  std::string out =
      gettext_field("msgid", "") +
      gettext_field("msgstr", join("Project-Id-Version: ", strings.pack.empty() ? "rules" : strings.pack,
                                   "\nPO-Revision-Date: \nLast-Translator: \nLanguage-Team: \nLanguage: \n"
                                   "MIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\n"
                                   "Content-Transfer-Encoding: 8bit\n"
                                   "Plural-Forms: nplurals=2; plural=(n != 1);\n"));
  for (const Message& message : strings.messages) {
    out += join("\n#. ", message.note, "\n");
    for (const std::string& place : message.places) out += join("#: ", printable(place), "\n");
    out += gettext_field("msgctxt", message.context) + gettext_field("msgid", message.text);
    out += message.plural.empty() ? "msgstr \"\"\n"
                                  : gettext_field("msgid_plural", message.plural) + "msgstr[0] \"\"\nmsgstr[1] \"\"\n";
  }
  return out;
}

void add_strings(Json& reply, const Strings& strings) {
  Json& list = reply["strings"] = Json::array();
  for (const Message& message : strings.messages) {
    list.push_back({{"context", message.context},
                    {"text", message.text},
                    {"plural", message.plural.empty() ? Json() : Json(message.plural)},
                    {"note", message.note},
                    {"places", message.places}});
  }
}

}  // namespace sw
