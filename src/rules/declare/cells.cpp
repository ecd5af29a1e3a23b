// Members that hold more than one value: those with an index, and lists.
#include <algorithm>

#include "base/limits.h"
#include "rules/declare/builder.h"
#include "rules/model/constants.h"
#include "rules/model/describe.h"

namespace sw {

void Builder::add_cells(Id id) {
  Member& member = rules_.members[id];
  if (member.context.empty() || member.form == Form::Roll || member.type.tag == Type::Error) return;
  size_t count = 1;
  for (const Parameter& parameter : member.context) {
    const Domain& domain = parameter.local->domain;
    const size_t values = rules_.index_range(domain).first;
    count = std::min(count * std::min(values, limits::cells + 1), limits::cells + 1);
    if (values > 0 || !member.stores_cells() || domain.type.tag == Type::Error) continue;
    diagnostics_.error(
        parameter.place,
        join(quote(parameter.name), " cannot be an index, as ", quote(member.name), " stores a value for each"),
        "an index is an enum that is never `none`, a bool, or an `int` with both ends, as in `circle: int in 1..9`");
  }
  if (count > limits::cells && member.stores_cells())
    diagnostics_.error(member.place, join(quote(member.name), " is past the limit of ", limits::cells, " cells"));
  const size_t kinds = rules_.kinds[member.kind].last_descendant - member.kind + 1;
  if (count == 0 || count > (member.stores_cells() ? limits::cells : limits::stat_cells) ||
      !spend(count * (8 + 4 * kinds), member.place))
    return;
  member.first_cell = static_cast<Id>(rules_.members.size() + rules_.cells.size());
  member.cell_count = static_cast<Id>(count);
  for (size_t offset = 0; offset < count; ++offset) {
    Member cell{{.place = member.place, .origin = member.origin, .display = member.display},
                member.kind,
                member.form,
                member.type};
    cell.position = member.position;
    cell.indexed = id;
    size_t stride = count;
    for (const Parameter& parameter : member.context) {
      const Domain& domain = parameter.local->domain;
      const auto [values, first] = rules_.index_range(domain);
      const size_t position = offset / (stride /= values) % values;
      const std::string text =
          format_value(rules_, domain.type, cell.arguments.emplace_back(first + static_cast<Value>(position)));
      cell.name += join(cell.name.empty() ? member.name + "(" : ", ", text);
    }
    cell.name += ')';
    cell.label = cell_label(rules_, cell);
    rules_.cells.push_back(std::move(cell));
  }
}

void Builder::complete_cell_defaults(Definition& definition) {
  const Member& member = rules_.members[definition.member];
  std::vector<KnownLocal> index(member.context.size());
  for (Id cell = member.first_cell; cell - member.first_cell < member.cell_count; ++cell) {
    for (size_t i = 0; i < index.size(); ++i) index[i] = {member.context[i].local, rules_.member(cell).arguments[i]};
    std::optional<Value> value = constant_value(rules_, *definition.base, &diagnostics_, "an input's default", index);
    if (!value || !spend(definition.base->size / 8, definition.place)) return;
    if (!definition.domain.admit(*value)) {
      diagnostics_.error(definition.base->place, describe_misfit(rules_.member(cell).name, definition.domain, *value));
      return;
    }
    definition.cell_defaults.push_back(*value);
  }
}

void Builder::complete_list(Id id, const syntax::Member& written) {
  Member& list = rules_.members[id];
  list.type.tag = Type::List;
  const Id link = written.by ? checker().find_member(list.type.of, written.by) : no_id;
  if (link == no_id) {
    if (written.by) list.type = {};
    return;
  }
  require(Need::Member, link, 0, written.by.place);
  const Member& back = rules_.members[list.reverses = link];
  if (back.form != Form::Link) {
    diagnostics_.error(written.by.place, join(quote(back.name), " is not a single link"),
                       join("after `by` comes the link by which each leads here, as in `link ",
                            rules_.kinds[list.kind].name, ": ", rules_.kinds[list.kind].name, "`"));
    list.type = {};
  } else if (back.type.tag == Type::Entity && !rules_.is_a(list.kind, back.type.of) &&
             !rules_.is_a(back.type.of, list.kind)) {
    diagnostics_.error(written.by.place, join(quote(back.name), " leads to ", describe_type(rules_, back.type),
                                              ", and never to ", describe_type(rules_, {Type::Entity, list.kind})));
  }
}

}  // namespace sw
