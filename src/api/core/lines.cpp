#include "api/core/lines.h"

#include <unordered_set>

#include "base/printable.h"
#include "base/text.h"

namespace sw::api {
namespace {

// What several lines read is shared, and printed once: each time could take exponential room.
void print_tree(const sw_line& line, size_t depth, std::unordered_set<const sw_line*>& printed, std::string& out) {
  out.append(2 * depth, ' ') += printable(view(line.text));
  if (line.why_not.size > 0) out += join(" [", printable(view(line.why_not)), "]");
  if (line.line != 0) out += join("  (", printable(view(line.file)), ":", line.line, ")");
  out += '\n';
  if (!printed.insert(line.children).second) return;
  for (const sw_line* child = line.children; child; child = child->next) print_tree(*child, depth + 1, printed, out);
}

}  // namespace

void HeldLines::clear() {
  lines_.clear();
  texts_.clear();
  args_.clear();
}

sw_line& HeldLines::add(Link& link, sw_role role) {
  sw_line& line = lines_.emplace_back();
  line.role = role;
  line.op = SW_SET;
  line.name = line.label = line.formula = line.condition = line.parameters = line.why_not = line.shown = empty_string;
  line.text = line.file = empty_string;
  line.remaining = SW_NEVER;
  line.rank = -1;
  line.applied = true;
  *link = &line;
  link = &line.next;
  return line;
}

void HeldLines::place(sw_line& line, const Location& location) {
  line.file = keep(location.file);
  line.line = location.line;
}

}  // namespace sw::api

size_t sw_print(const sw_line* line, char* text, size_t capacity) {
  std::string whole;
  std::unordered_set<const sw_line*> printed;
  if (line) sw::api::print_tree(*line, 0, printed, whole);
  return sw::api::copy_out(whole, text, capacity);
}
