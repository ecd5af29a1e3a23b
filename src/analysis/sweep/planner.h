// From the words of a request to a Sweep: what each axis changes, and in which order a case is set up.
#pragma once

#include "analysis/sweep/sweep.h"

namespace sw {

class SweepPlanner {
 public:
  SweepPlanner(Sandbox& sandbox, const SweepRequest& request, Sweep& sweep, Problems& problems)
      : sandbox_(sandbox), rules_(sandbox.pack().rules), request_(request), sweep_(sweep), problems_(problems) {}

  bool plan();

 private:
  using Task = Sweep::Task;

  // What an axis does with each of its points.
  struct Role {
    enum Does : uint8_t { Variable, Input, WorldInput, Assignment, Worn, Self };

    Does does = Variable;
    std::string values;
    bool read = false;
    Id variable = no_id;
    Id member = no_id;  // That it sets, if any.
    Domain domain;      // Of that member.
  };

  // planner.cpp
  Id bind(const std::string& name, Type type);
  std::shared_ptr<Snippet> compile(const std::string& text, const std::string& name, Problems& problems,
                                   SnippetRequest::Form form = SnippetRequest::Formula);
  bool add_statement(const std::string& text, const std::string& name, Problems& problems);
  void add_ready_steps();
  bool add_step(const std::string& text, Problems& problems);
  bool add_assignments();
  [[nodiscard]] size_t turn_to_assign(std::string_view target) const;
  bool add_wait();
  bool add_columns();

  // planner_axes.cpp
  bool add_axis(const std::string& text);
  void finish_reading(size_t index);
  bool settle_axes();
  bool find_target(size_t index);
  bool read_late(size_t index);
  [[nodiscard]] bool names_values(const std::string& name) const;
  [[nodiscard]] std::string nearest_input(const std::string& name, std::string_view otherwise) const;
  bool unknown_axis(const Axis& axis);
  bool check_fit(const Axis& axis, const Role& role);
  [[nodiscard]] bool is_used(const Role& role) const;
  bool check_axes_are_used();

  // planner_who.cpp
  bool find_who();
  bool add_who();
  [[nodiscard]] std::string who_text(const std::vector<const Point*>& chosen) const;
  bool add_worn_effects();
  bool add_for_each_effect(size_t index, std::string_view before, std::string_view after, SnippetRequest::Form form,
                           bool name_only);
  [[nodiscard]] bool is_member_of_who(const std::string& name) const;

  Sandbox& sandbox_;
  const Rules& rules_;
  const SweepRequest& request_;
  Sweep& sweep_;
  Problems& problems_;
  std::vector<Role> roles_;
  std::vector<std::string> waiting_;
  std::vector<bool> used_;  // By variable.
  std::shared_ptr<Snippet> who_;
};

}  // namespace sw
