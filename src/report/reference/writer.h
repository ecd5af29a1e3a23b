// What the writers of the pages share.
#pragma once

#include <set>

#include "analysis/diff/outline.h"
#include "analysis/wording/clauses.h"
#include "report/reference/reference.h"
#include "report/shown.h"

namespace sw {

class ReferenceWriter {
 public:
  explicit ReferenceWriter(const Rules& rules);

  std::vector<Page> pages();

 private:
  using Rows = std::vector<std::vector<Line>>;

  // reference.cpp
  std::string claim_name(const std::string& wanted);
  Document index_page();
  void add_data_index(Document& page) const;
  Document rules_page();
  void add_own_rules(Document& page, Id kind) const;
  [[nodiscard]] std::vector<std::string> shown_kinds(Id first) const;
  [[nodiscard]] Span name_of(const Effect& effect) const;
  [[nodiscard]] Line reach(const Modifier& modifier) const;
  [[nodiscard]] Span link(const Named& named) const;
  [[nodiscard]] Line links(const char* start, const std::vector<const Named*>& list) const;
  [[nodiscard]] Span formula(const Expr& expr) const;
  [[nodiscard]] Span change(Change how, const Expr& amount) const;
  [[nodiscard]] Line condition(const Expr* when, Grip needed = Grip::If) const;
  [[nodiscard]] Printer printer() const { return Printer(rules_, Printer::ForPeople); }
  [[nodiscard]] std::string handler_text(const Handler& handler) const;
  [[nodiscard]] Line explanation(const Item& item) const;
  void add_explanations(Document& page, const std::vector<const Facts*>& facts) const;
  static const Binding* binding_read(const Effect& effect, const Expr& amount);
  static void add_grid(Document& page, Rows rows);

  // stat_page.cpp
  void add_stat(Document& page, Id member);
  void add_base(Document& page, const Definition& definition) const;
  void add_steps(Document& page, const Definition& definition, Id kind) const;
  [[nodiscard]] Rows modifier_rows(Id member, Id layer, Id kind) const;
  [[nodiscard]] Line layer_explanation(const Layer& layer) const;
  [[nodiscard]] Line stored_values(const Domain& domain) const;
  [[nodiscard]] bool is_first_to_show(Id effect, const Modifier& modifier) const;
  template <typename NextTo>
  [[nodiscard]] std::set<Id> shown_neighbours(Id member, const NextTo& next_to) const;
  [[nodiscard]] std::set<Id> shown_readers(Id member) const;
  [[nodiscard]] std::set<Id> shown_sources(Id member) const;
  void add_neighbours(Document& page, Id member) const;

  // effect_page.cpp
  Document effect_page(Id id);
  void add_parameters(Document& page, const Effect& effect) const;
  void add_deeds(Document& page, Id id) const;
  void add_auras(Document& page, const Effect& effect) const;
  [[nodiscard]] std::vector<std::string> open_modifiers(Id family) const;
  [[nodiscard]] Line figure_of(const Binding& binding) const;
  void add_givers(Document& page, Id given) const;
  [[nodiscard]] std::set<Id> askers_of(const Effect& effect) const;
  void add_steps_that_ask(Rows& rows, const Effect& effect) const;
  void add_timing(Document& page, const Effect& effect) const;
  void add_conditions(Document& page, const Effect& effect) const;
  void add_family(Document& page, Id family) const;
  [[nodiscard]] std::vector<Line> sentences(const Effect& effect, ClauseWords::Topic topic) const;
  [[nodiscard]] std::vector<std::string> briefs(const Effect& effect, ClauseWords::Topic topic) const;
  [[nodiscard]] std::string time_text(const Effect& effect, const Expr& duration) const;
  [[nodiscard]] std::string time_summary(const Effect& effect, int phase = any_phase) const;

  // data_pages.cpp
  [[nodiscard]] Document enum_page(const Enum& declared) const;
  [[nodiscard]] Document table_page(const Table& table) const;
  [[nodiscard]] Rows table_rows(const Table& table) const;
  [[nodiscard]] Line value(Type type, Value constant, Display display = {}) const;

  const Rules& rules_;
  Outline outline_;
  std::map<const Named*, std::string> page_names_;
  std::set<std::string> taken_;
  std::vector<std::set<Id>> readers_;                                  // For each item, the members that mention it.
  std::vector<std::vector<std::pair<Id, const Modifier*>>> changers_;  // For each member, effects and their modifiers.
};

}  // namespace sw
