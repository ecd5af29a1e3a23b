#include "load/catalogue.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/limits.h"
#include "base/ranges.h"
#include "base/text.h"
#include "syntax/encoding.h"

namespace sw {
namespace {

std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

// A byte that is no UTF-8 sends us to the header. Not before, since editors change the bytes and leave the header.
syntax::DecodedText decode_catalogue(std::string_view bytes) {
  syntax::DecodedText decoded = syntax::decode_text(bytes, syntax::Encoding::Utf8, syntax::Spaces::Kept);
  const size_t at = bytes.find("charset=");
  if (!decoded.first_bad || at == std::string_view::npos) return decoded;
  const std::string_view rest = bytes.substr(at + std::string_view("charset=").size());
  const std::string charset = in_lower_case(rest.substr(0, rest.find_first_of("\\\" \r\n")));
  const bool is_western = charset == "iso-8859-1" || charset == "cp1252" || charset == "windows-1252";
  return is_western ? syntax::decode_text(bytes, syntax::Encoding::Windows1252, syntax::Spaces::Kept) : decoded;
}

class CatalogueReader {
 public:
  CatalogueReader(const Source& source, Diagnostics& diagnostics)
      : source_(source), text_(source.text()), diagnostics_(diagnostics) {}

  // Stops at the first mistake, after which it is not clear where entries begin.
  bool read(Translation& translation) {
    std::vector<Entry> entries;
    for (skip_comments(); at_ < text_.size();) {
      if (!read_entry(entries.emplace_back())) return false;
    }
    const auto header = ranges::find(entries, Translation::Key(), &Entry::key);
    if (header != entries.end() && !read_header(*header, translation)) return false;
    return ranges::all_of(entries, [&](const Entry& entry) { return keep(entry, translation); });
  }

 private:
  struct Entry {
    Translation::Key key;
    std::vector<std::string> forms;
    bool fuzzy = false;
    bool counted = false;
    Place place;  // Of its first `msgstr`.
  };

  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }
  [[nodiscard]] std::string_view line() const { return rest().substr(0, rest().find('\n')); }
  [[nodiscard]] Place here(size_t size) const {
    return {&source_, static_cast<uint32_t>(at_), static_cast<uint32_t>(at_ + size)};
  }

  bool fail(const Place& place, std::string message, std::string hint = {}) {
    diagnostics_.error(place, std::move(message), std::move(hint));
    return false;
  }

  bool take(std::string_view wanted) {
    if (!rest().starts_with(wanted)) return false;
    at_ += wanted.size();
    return true;
  }

  // A pasted text may bring a no-break or a wide space along.
  void skip_spaces() {
    while (take(" ") || take("\t") || take("\n") || take("\xC2\xA0") || take("\xE3\x80\x80") || take("\xE2\x80\x8B")) {
    }
  }

  void skip_comments() {
    for (skip_spaces(); rest().starts_with('#'); skip_spaces()) {
      if (line().starts_with("#,") && line().find("fuzzy") != std::string_view::npos) fuzzy_ = true;
      // The flags above an obsolete entry are its own.
      if (line().starts_with("#~")) fuzzy_ = false;
      at_ += line().size();
    }
  }

  [[nodiscard]] std::string_view word() const {
    return rest().substr(0, rest().find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789[]"));
  }

  bool read_entry(Entry& entry) {
    entry.fuzzy = std::exchange(fuzzy_, false);
    if (word() == "msgctxt" && !read_field("msgctxt", entry.key.first)) return false;
    if (!read_field("msgid", entry.key.second)) return false;
    // The rules' own texts have had their spaces evened out.
    entry.key.second = syntax::decode_text(entry.key.second).text;
    entry.counted = word() == "msgid_plural";
    if (std::string many; entry.counted && !read_field("msgid_plural", many)) return false;
    entry.place = here(line().size());
    do {
      const std::string name = entry.counted ? join("msgstr[", entry.forms.size(), "]") : "msgstr";
      if (!read_field(name, entry.forms.emplace_back())) return false;
    } while (entry.counted && word().starts_with("msgstr["));
    return true;
  }

  bool read_field(std::string_view name, std::string& value) {
    if (word() != name) {
      return fail(here(line().size()), join("expected ", quote(name), at_ == text_.size() ? ", but the file ends" : ""),
                  "an entry is `msgctxt \"...\"`, `msgid \"...\"` and `msgstr \"...\"`; a comment starts with `#`");
    }
    const Place place = here(name.size());
    take(name);
    skip_spaces();
    if (!rest().starts_with('"'))
      return fail(place, join(quote(name), " needs a text"), "put it in straight double quotes: \"...\"");
    while (rest().starts_with('"')) {
      if (!read_quoted(value)) return false;
      const size_t end = at_;
      skip_comments();
      const bool same_line = text_.substr(end, at_ - end).find('\n') == std::string_view::npos;
      if (same_line && at_ < text_.size() && !rest().starts_with('"') && !word().starts_with("msg"))
        return fail(here(line().size()), "this follows the text's closing quote",
                    "inside a text, write a quote as \\\"");
    }
    if (value.starts_with('\xFF') || value.starts_with('\xFE') || syntax::decode_text(value).first_bad)
      return fail(place, "the escapes in this text do not make UTF-8", "write the characters themselves");
    return true;
  }

  bool read_quoted(std::string& value) {
    const Place opening = here(1);
    for (++at_; at_ < text_.size() && text_[at_] != '\n';) {
      if (take("\"")) return true;
      if (text_[at_] != '\\') {
        value += text_[at_++];
      } else if (!read_escape(value)) {
        return false;
      }
    }
    return fail(opening, "this text has no closing quote", "each of its lines starts and ends with `\"`");
  }

  bool read_escape(std::string& value) {
    constexpr std::string_view letters = "ntrabfv\\\"'?";
    constexpr std::string_view meanings = "\n\t\r\a\b\f\v\\\"'?";
    const Place place = here(1);
    ++at_;
    if (const size_t known = at_ < text_.size() ? letters.find(text_[at_]) : letters.size(); known < letters.size()) {
      value += meanings[known];
      return ++at_, true;
    }
    const bool hex = take("x");
    const std::string_view digits = hex ? "0123456789abcdef" : "01234567";
    const std::string written = in_lower_case(rest().substr(0, hex ? 2 : 3));
    const size_t count = std::min(written.find_first_not_of(digits), written.size());
    if (count == 0)
      return fail(place, "this `\\` starts no escape", R"(write \\ for a backslash, or \n for a new line)");
    size_t byte = 0;
    for (size_t i = 0; i < count; ++i) byte = byte * digits.size() + digits.find(written[i]);
    value += static_cast<char>(byte);
    at_ += count;
    return true;
  }

  bool read_header(const Entry& header, Translation& translation) {
    const std::string fields = "\n" + header.forms[0];
    const auto field = [&](std::string_view name) {
      const size_t at = in_lower_case(fields).find(join("\n", name, ":"));
      if (at == std::string::npos) return std::string();
      const size_t start = std::min(fields.find_first_not_of(' ', at + name.size() + 2), fields.size());
      return fields.substr(start, fields.find('\n', start) - start);
    };
    translation.language = field("language");
    const std::string plural = field("plural-forms");
    // A template that nobody filled in has these words.
    if (plural.empty() || plural.find("INTEGER") != std::string::npos) return true;
    const std::optional<PluralRule> rule = PluralRule::read(plural);
    if (rule) translation.plural = *rule;
    if (rule) return true;
    at_ = header.place.begin;
    if (const size_t written = rest().find("Plural-Forms"); written != std::string_view::npos) at_ += written;
    return fail(here(line().size()), "this is no rule that gives each number one of its `nplurals` forms",
                "English has `Plural-Forms: nplurals=2; plural=(n != 1);`");
  }

  bool keep(const Entry& entry, Translation& translation) {
    const auto is_blank = [](const std::string& form) { return form.find_first_not_of(' ') == std::string::npos; };
    if (entry.fuzzy || entry.key.second.empty()) return true;
    const size_t wanted = entry.counted ? translation.plural.forms() : 1;
    // A template's second form may be left empty in a language that has one.
    std::vector<std::string> forms = entry.forms;
    while (forms.size() > wanted && is_blank(forms.back())) forms.pop_back();
    if (ranges::any_of(forms, is_blank)) return true;
    if (forms.size() != wanted) {
      return fail(entry.place,
                  join("the number of plural forms is ", forms.size(), " here, and ", wanted, " in the header"),
                  "give a `msgstr[N]` for each, or mend `Plural-Forms`");
    }
    if (!ranges::all_of(forms, [&](const std::string& form) { return check_form(entry, form); })) return false;
    const auto [kept, fresh] = translation.entries.try_emplace(entry.key, forms);
    return fresh || kept->second == forms ||
           fail(entry.place, join(quote(entry.key.second), " has another translation above"), "remove one of the two");
  }

  bool check_form(const Entry& entry, const std::string& form) {
    // A label is copied into each of a member's cells, so it must have some limit.
    const size_t longest = 4 * std::max(limits::text_bytes, entry.key.second.size());
    if (form.size() > longest)
      return fail(entry.place, join("this translation is past the limit of ", longest, " bytes"));
    if (!entry.key.first.empty() && entry.key.first != engine_context) return true;
    const auto parts_of = [&](std::string_view phrase) {
      // The number may be a word: "one second left".
      std::set<size_t> parts;
      if (entry.counted) parts.insert(0);
      for (const Blank& blank : blanks_of(phrase)) parts.insert(blank.part);
      return parts;
    };
    return parts_of(form) == parts_of(entry.key.second) ||
           fail(entry.place, join("this translation does not have the same `{}` as ", quote(entry.key.second)),
                "each stands for a value; to change their order, write `{0}` for the first and `{1}` for the second");
  }

  const Source& source_;
  std::string_view text_;
  Diagnostics& diagnostics_;
  size_t at_ = 0;
  bool fuzzy_ = false;  // The next entry is.
};

}  // namespace

std::shared_ptr<const Translation> read_catalogue(std::string name, std::string_view bytes, Diagnostics& diagnostics) {
  if (bytes.starts_with("\xDE\x12\x04\x95") || bytes.starts_with("\x95\x04\x12\xDE")) {
    diagnostics.error({}, join(quote(name), " is a compiled .mo file"), "give the .po file that it was made from");
    return nullptr;
  }
  if (bytes.size() > limits::pack_bytes) {
    diagnostics.error({}, join(quote(name), " is past the limit of ", limits::pack_bytes >> 20, " MiB"));
    return nullptr;
  }
  syntax::DecodedText decoded = decode_catalogue(bytes);
  const Source source(std::move(name), std::move(decoded.text));
  if (decoded.first_bad) {
    diagnostics.error({&source, *decoded.first_bad, *decoded.first_bad + 3}, "this byte is not text in UTF-8",
                      "save the catalogue as UTF-8, or convert it with `msgconv --to-code=UTF-8`");
    return nullptr;
  }
  auto translation = std::make_shared<Translation>();
  return CatalogueReader(source, diagnostics).read(*translation) ? translation : nullptr;
}

}  // namespace sw
