// A client's end. Its state is the server's, with its own predictions on top in a journal that is never flushed. Each
// update undoes them, and those that are still unanswered then run again.
#pragma once

#include <deque>

#include "runtime/replication/mirror.h"

namespace sw {

class Replica {
 public:
  // Runs an action as one operation.
  using Runner = std::function<Status(const packet::Request&)>;

  Replica(Machine& machine, Runner run);

  Status read_update(std::string_view bytes);
  std::string write_reply();
  Status ask(packet::Request request, bool predict, uint64_t& number);

  // Empties the world, and has the server send everything. `change_rules` is called once nothing refers to the old
  // ones.
  Status start_over(const std::function<void()>& change_rules = {});

  // Each gives Hidden if the client may not know that (secrets.cpp).
  Status check_entity(Id entity);
  Status check_readable(Id entity, Id member);
  Status read_told(Id entity, Id row, Id member, Value& value);  // `nothing` if it can work the row out for itself.
  Status check_computable(Id entity, Id member);
  Status check_field(const Instance& of, Id field);
  Status check_tooltip(const Instance& of);
  Status check_function(const Function& function, std::span<const Value> arguments);
  Status rests_on_secret(const Named& what);
  [[nodiscard]] bool can_inspect(const Instance& of) const;  // Whether it is in force, and its most stacks.
  [[nodiscard]] bool can_explain(Id entity, Id member) const;
  [[nodiscard]] bool sees(Id entity) const { return mirror_.sight(entity) >= Sight::Seen; }

 private:
  struct Foretold {
    Notice notice;
    std::vector<Value> arguments;
    bool is_matched = false;
  };

  struct Asked {
    packet::Request request;
    bool is_predicted = false;
    uint32_t updates_waited = 0;
    std::vector<Foretold> told;
  };

  // What a seen number rests on is sent even of an entity that is not shown.
  [[nodiscard]] Sight sight_of(Id entity) const { return std::max(mirror_.sight(entity), Sight::Seen); }
  [[nodiscard]] bool can_compute(Id bearer, const Expr* formula) const;

  Status predict(const packet::Request& request);
  void undo_predictions();
  void tell(Notice notice, std::span<const Value> arguments = {});
  void tell_of_entities(std::span<Notice> notices);
  void hear(packet::Update::Item& item);
  void close_oldest(bool done);
  [[nodiscard]] uint64_t user_data_of(Value thing) const;

  Machine& machine_;
  State& state_;
  Runner run_;
  Mirror mirror_;
  uint64_t newest_ = 0;
  std::deque<std::pair<uint64_t, Ticks>> applied_;  // The updates that may be a baseline, with their clocks.
  uint64_t replies_ = 0;
  uint64_t requests_ = 0;
  std::deque<Asked> asked_;
};

}  // namespace sw
