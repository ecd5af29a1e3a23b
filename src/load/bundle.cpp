#include "load/bundle.h"

#include <algorithm>
#include <charconv>

#include "base/ranges.h"
#include "base/text.h"

namespace sw {
namespace {

constexpr std::string_view bundle_signature = "statwright bundle ";
constexpr size_t bundle_format = 1;

bool take_words(std::string_view& text, std::string_view wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(wanted.size());
  return true;
}

bool take_whole(std::string_view& text, size_t& whole) {
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), whole);
  text.remove_prefix(static_cast<size_t>(end - text.data()));
  return problem == std::errc();
}

// A host may have pasted the bundle into its own source.
std::string_view from_first_word(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\n"), text.size()));
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line.substr(0, line.find_last_not_of(" \t") + 1);
}

// `file 120 reads 1 2: pack.stat`. Lines are counted, not bytes, since git and editors change line ends.
bool read_part(std::string_view heading, std::string_view& rest, BundlePart& part) {
  size_t lines = 0;
  part.named = take_words(heading, "named ");
  if (!take_words(heading, "file ") || !take_whole(heading, lines)) return false;
  const bool reads = take_words(heading, " reads");
  while (reads && take_words(heading, " ")) {
    if (!take_whole(heading, part.reads.emplace_back())) return false;
  }
  if (!take_words(heading, ": ")) return false;
  part.name = heading;
  const std::string_view start = rest;
  for (; lines > 0 && !rest.empty(); --lines) take_line(rest);
  part.text = start.substr(0, start.size() - rest.size());
  return true;
}

}  // namespace

bool is_bundle(std::string_view text) { return from_first_word(text).starts_with(bundle_signature); }

std::optional<std::vector<BundlePart>> read_bundle(const Source& source, Diagnostics& diagnostics) {
  std::string_view rest = from_first_word(source.text());
  std::string_view line = take_line(rest);
  const auto fail = [&](std::string message, std::string hint = "make it again with `statwright bundle`") {
    const auto begin = static_cast<uint32_t>(line.data() - source.text().data());
    diagnostics.error({&source, begin, begin + static_cast<uint32_t>(line.size())}, std::move(message),
                      std::move(hint));
    return std::nullopt;
  };
  if (line != join(bundle_signature, bundle_format)) {
    return fail(join("this version of Statwright reads only bundles of format ", bundle_format),
                "load it with the version that made it, or make it again with this one");
  }
  std::vector<BundlePart> parts;
  while ((line = take_line(rest)) != "end") {
    if (rest.empty()) return fail("the bundle is cut short");
    if (!read_part(line, rest, parts.emplace_back()))
      return fail("the bundle is damaged: a file's heading belongs here");
  }
  const auto reads_nothing = [&](const BundlePart& part) {
    return ranges::any_of(part.reads, [&](size_t position) { return position >= parts.size(); });
  };
  if (parts.empty() || ranges::any_of(parts, reads_nothing)) return fail("the bundle is damaged: it lacks a file");
  if (!from_first_word(rest).empty())
    return fail("nothing can follow the end of a bundle", "to change its rules, `use` it from another file");
  return parts;
}

std::string write_bundle(std::span<const BundlePart> parts) {
  std::string out = join(bundle_signature, bundle_format, "\n");
  for (const BundlePart& part : parts) {
    const std::string lines = join(part.text, part.text.empty() || part.text.ends_with('\n') ? "" : "\n");
    out += join(part.named ? "named " : "", "file ", ranges::count(lines, '\n'), part.reads.empty() ? "" : " reads");
    for (const size_t position : part.reads) out += join(" ", position);
    out += join(": ", part.name, "\n", lines);
  }
  return out + "end\n";
}

}  // namespace sw
