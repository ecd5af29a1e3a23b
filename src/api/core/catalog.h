// A pack's declarations under their public ids.
//
// An id holds a fingerprint of all the names, a sort and a position. So one subtraction and one comparison both check
// an id and give the core's own, and an id kept across a reload is either still right or refused.
#pragma once

#include <array>
#include <deque>
#include <span>

#include "api/core/boundary.h"
#include "load/pack.h"

namespace sw::api {

class Catalog {
 public:
  struct Item {
    Type type{Type::Void};
    Id position =
        no_id;  // Of a parameter: its number, its field, its attribute, or stacks_field. Of an enum: its first field.
    Id first_part = 0;  // Its parameters, its members if it is an enum, or its phases if it is an effect.
    Id part_count = 0;
    Display display;
    const Named* named = nullptr;
    sw_declaration about{};
  };

  Catalog() = default;
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;

  void fill(const Pack& pack);

  [[nodiscard]] sw_id id(sw_sort sort, Id index) const {
    return index == no_id ? 0 : fingerprint_ | static_cast<sw_id>(sort) << sort_shift | index;
  }
  [[nodiscard]] Id count(sw_sort sort) const { return static_cast<Id>(items_[sort].size()); }
  [[nodiscard]] std::span<const Item> items(sw_sort sort) const { return items_[sort]; }
  [[nodiscard]] const Item& at(sw_sort sort, Id index) const { return items_[sort][index]; }

  // The core's id, or no_id if this is not one of that sort in these rules.
  [[nodiscard]] Id index(sw_sort sort, sw_id public_id) const {
    const sw_id offset = public_id - id(sort, 0);
    return offset < items_[sort].size() ? static_cast<Id>(offset) : no_id;
  }

  // Null if it is not an id of these rules.
  [[nodiscard]] const Item* item(sw_id public_id) const;

  [[nodiscard]] sw_id find(sw_sort sort, sw_id owner, std::string_view name) const;
  [[nodiscard]] std::vector<sw_id> list(sw_sort sort, sw_id owner) const;

  // Why an id will not do where `wanted`, such as "an effect", is needed.
  [[nodiscard]] Diagnostic misuse(sw_id public_id, std::string_view wanted) const;

 private:
  static constexpr int sort_shift = 24;
  static constexpr sw_sort last_sort = SW_VARIANT;

  Item& add(sw_sort sort, const Named& named, sw_id owner = 0);
  void add_parameters(Item& owner, const std::vector<Parameter>& parameters);
  void set_type(Item& item, const Domain& domain) const;
  void add_entities();
  void add_effects();
  void add_calls();
  void add_values();
  void stamp_fingerprint();

  [[nodiscard]] sw_id find_in_pack(sw_sort sort, std::string_view name) const;
  [[nodiscard]] sw_id find_member(Id kind, std::string_view name) const;
  [[nodiscard]] sw_id stacks_id() const { return id(SW_PARAMETER, static_cast<Id>(rules_->fields.size())); }

  const Rules* rules_ = nullptr;
  sw_id fingerprint_ = 0;
  std::array<std::vector<Item>, last_sort + 1> items_;
  std::deque<std::string> titles_;
  Named stacks_;
};

}  // namespace sw::api
