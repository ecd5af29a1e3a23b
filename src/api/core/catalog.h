// A pack's declarations under their public ids.
//
// An id is its sort and a hash of its name and owner, so it is the same in all rules that declare that. Notices and
// outcomes then still compare equal to the ids that a host looked up before a reload.
#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <span>

#include "api/core/boundary.h"
#include "load/pack.h"

namespace sw::api {

// From the public ids of one sort to the core's. It is a view, so that a world can keep one where a read needs it.
struct IdTable {
  struct Slot {
    sw_id id = 0;
    Id index = no_id;
  };
  static const Slot no_slots;

  const Slot* slots = &no_slots;  // At most a third are in use.
  size_t mask = 0;

  [[nodiscard]] size_t slot_of(sw_id id) const {
    size_t at = static_cast<size_t>(id) & mask;
    while (slots[at].id != id && slots[at].index != no_id) [[unlikely]]
      at = (at + 1) & mask;
    return at;
  }
  [[nodiscard]] Id find(sw_id id) const { return slots[slot_of(id)].index; }
};

inline constexpr IdTable::Slot IdTable::no_slots;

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
    bool is_internal = false;  // A parameter of an effect that the engine made for itself.
    sw_declaration about{};
  };

  Catalog() = default;
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;

  void fill(const Pack& pack);

  [[nodiscard]] sw_id id(sw_sort sort, Id index) const {
    return index < items_[sort].size() ? items_[sort][index].about.id : 0;
  }
  [[nodiscard]] Id count(sw_sort sort) const { return static_cast<Id>(items_[sort].size()); }
  [[nodiscard]] std::span<const Item> items(sw_sort sort) const { return items_[sort]; }
  [[nodiscard]] const Item& at(sw_sort sort, Id index) const { return items_[sort][index]; }

  // The core's id, or no_id if this is not one of that sort in these rules.
  [[nodiscard]] Id index(sw_sort sort, sw_id public_id) const { return tables_[sort].find(public_id); }
  [[nodiscard]] const IdTable& table(sw_sort sort) const { return tables_[sort]; }

  // Null if it is not an id of these rules.
  [[nodiscard]] const Item* item(sw_id public_id) const;

  [[nodiscard]] sw_id find(sw_sort sort, sw_id owner, std::string_view name) const;
  [[nodiscard]] std::vector<sw_id> list(sw_sort sort, sw_id owner) const;

  // Why an id will not do where `wanted`, such as "an effect", is needed. It may be of the `earlier` rules.
  [[nodiscard]] Diagnostic misuse(sw_id public_id, std::string_view wanted, const Catalog* earlier) const;

 private:
  static constexpr int sort_shift = 49;
  static constexpr sw_sort last_sort = SW_VARIANT;

  struct Miss {
    sw_sort sort;
    sw_id owner;
    std::string name;

    friend bool operator==(const Miss&, const Miss&) = default;
  };

  // Stands for an id until all are known.
  static sw_id pending(sw_sort sort, Id index) {
    return index == no_id ? 0 : static_cast<sw_id>(sort) << sort_shift | index;
  }

  Item& add(sw_sort sort, const Named& named, sw_id owner = 0);
  void add_parameters(Item& owner, const std::vector<Parameter>& parameters);
  void set_type(Item& item, const Domain& domain) const;
  void add_entities();
  void add_effects();
  void add_calls();
  void add_values();
  void assign_ids(sw_sort sort);
  [[nodiscard]] sw_id hash_name(const Item& named, std::string_view name) const;
  [[nodiscard]] sw_id resolved(sw_id pending_id) const;

  [[nodiscard]] sw_id look_up(sw_sort sort, sw_id owner, std::string_view name) const;
  [[nodiscard]] std::string describe_miss(const Miss& miss) const;
  template <typename Use>
  void with_misses(const Use& use) const;
  [[nodiscard]] sw_id find_in_pack(sw_sort sort, std::string_view name) const;
  [[nodiscard]] sw_id find_member(Id kind, std::string_view name) const;
  [[nodiscard]] sw_id stacks_id() const { return id(SW_PARAMETER, static_cast<Id>(rules_->fields.size())); }

  const Rules* rules_ = nullptr;
  std::array<std::vector<Item>, last_sort + 1> items_;
  std::deque<std::string> titles_;
  Named stacks_;
  std::array<std::vector<IdTable::Slot>, last_sort + 1> slots_;
  std::array<IdTable, last_sort + 1> tables_;

  // The latest look-ups that failed, for the message of the call that gets their 0. Any thread may look things up.
  mutable std::vector<Miss> misses_;
  mutable std::atomic<bool> misses_in_use_{false};
};

}  // namespace sw::api
