// From the words of a request to a Sweep: what each axis runs through, and what it changes.
#pragma once

#include "analysis/sweep/sweep.h"

namespace sw {

class SweepPlanner {
 public:
  SweepPlanner(Sandbox& sandbox, const SweepRequest& request, Sweep& sweep, Problems& problems)
      : sandbox_(sandbox), request_(request), sweep_(sweep), problems_(problems) {}

  bool plan();

 private:
  using Role = Sweep::Role;

  bool parse_axis(const std::string& text);
  bool set_fixed_constants();
  bool read_axis(size_t index, const Domain* domain, Problems& problems);
  std::optional<Sweep::Owner> find_owner(const std::string& path, std::string* title = nullptr);
  bool settle_axis(size_t index);
  [[nodiscard]] bool names_tunable(const Axis& axis) const;
  [[nodiscard]] bool may_wear(Id family) const;
  bool find_target(size_t index, std::optional<Domain>& domain);
  bool check_fit(const Axis& axis, const Domain& domain);
  void make_room(size_t index);
  bool add_columns();
  bool check_is_used(size_t index);
  [[nodiscard]] std::string nearest_input(const std::string& name, std::string_view otherwise) const;
  [[nodiscard]] const Rules& rules() const { return sweep_.pack_->rules; }

  Sandbox& sandbox_;
  const SweepRequest& request_;
  Sweep& sweep_;
  Problems& problems_;
  std::vector<syntax::Axis> written_;
  std::optional<Sweep::Owner> who_;
};

}  // namespace sw
