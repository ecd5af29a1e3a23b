// What the writers of the pages share.
#pragma once

#include <set>

#include "analysis/diff/outline.h"
#include "report/reference/reference.h"
#include "report/shown.h"

namespace sw {

class ReferenceWriter {
 public:
  ReferenceWriter(std::shared_ptr<const Pack> pack, const WorldOptions& options, const std::string& stand_in_title);

 private:
  friend class Reference;

  // Statements that store into a member: those of an action, or of an effect's or a kind's handlers.
  struct Assigner {
    const Named* owner;
    const Effect* effect;
    const Stmt* statement;
  };

  // reference.cpp
  void note_assignments(const Block& body, const Named& owner, const Effect* effect);
  void note_askers();
  void list_pages(const std::string& stand_in_title);
  void add_page(const Named& named, const char* sort, Id id, std::string group, std::vector<std::string> categories);
  PageContent content(const Page& page);
  [[nodiscard]] std::vector<Line> shown_kinds(Id first) const;
  [[nodiscard]] Line name_of(const Effect& effect) const;
  [[nodiscard]] Line reach(const Modifier& modifier) const;
  [[nodiscard]] Span link(const Named& named) const { return prose_.link(named); }
  [[nodiscard]] Printer printer() const { return Printer(rules_, Printer::ForPeople); }
  [[nodiscard]] Line explanation(const Item& item) const;
  void add_explanations(Document& page, const std::vector<const Facts*>& facts) const;
  void add_handler(Document& page, const Prose& prose, const Handler& handler) const;
  static void add_grid(Document& page, Rows rows, bool sortable = false);
  template <typename... Parts>
  [[nodiscard]] Line say(Phrase phrase, const Parts&... parts) const {
    return prose_.say(phrase, parts...);
  }

  // overview_pages.cpp
  Document index_page();
  [[nodiscard]] Document rules_page() const;
  Document kind_page(Id kind);
  PageContent preset_page(Id id);
  void add_stat_list(Document& page, Id kind, const std::string& heading) const;
  void add_presets(Document& page, Id kind);
  void add_followers(Document& page, Id input);
  void add_own_rules(Document& page, Id kind) const;
  const PresetFigures& preset_figures(Id id);
  const std::set<std::string>& telling_figures(Id kind);

  // stat_page.cpp
  void add_stat(Document& page, Id member) const;
  [[nodiscard]] bool has_section(Id kind, Id member) const;
  [[nodiscard]] bool is_placeholder(Id kind, Id member) const;
  [[nodiscard]] Line equation(const Definition& definition, bool typeset) const;
  void add_base(Document& page, const Definition& definition) const;
  [[nodiscard]] Line pool_words(const Definition& definition) const;
  [[nodiscard]] Line input_words(const Definition& definition) const;
  void add_steps(Document& page, const Definition& definition, Id kind) const;
  [[nodiscard]] Rows modifier_rows(Id member, Id layer, Id kind) const;
  [[nodiscard]] Line amount_words(const Effect& effect, const Modifier& modifier) const;
  [[nodiscard]] Line by_rank(const Modifier& modifier, Value amount) const;
  [[nodiscard]] bool does_nothing(const Effect& effect, const Modifier& modifier) const;
  [[nodiscard]] Line layer_explanation(const Layer& layer) const;
  [[nodiscard]] Line stored_values(const Domain& domain) const;
  [[nodiscard]] bool is_first_to_show(Id effect, const Modifier& modifier) const;
  [[nodiscard]] std::set<Id> sources_of(Id member) const;
  template <typename NextTo>
  [[nodiscard]] std::set<Id> neighbours(Id member, const NextTo& next_to) const;
  [[nodiscard]] std::set<Id> shown_readers(Id member) const;
  void add_other_changers(Document& page, Id member) const;
  void add_neighbours(Document& page, Id member) const;

  // effect_page.cpp
  PageContent effect_page(Id id);
  const EffectFigures& effect_figures(Id id);
  [[nodiscard]] std::vector<Asker> askers_of(const Effect& effect) const;
  [[nodiscard]] Line kinds_with(const Asker& asker, Id bearer) const;
  [[nodiscard]] Figures with_remarks(const Effect& effect, Figures figures) const;
  [[nodiscard]] Figures headline_figures(const Effect& effect, const EffectFigures& figures) const;
  void add_figure_tables(Document& page, const std::vector<FigureTable>& tables, Id bearer) const;
  [[nodiscard]] bool is_bound_by_all(Id family, Id field) const;
  void add_parameters(Document& page, Id id) const;
  void add_deeds(Document& page, Id id, const EffectFigures& figures) const;
  void add_auras(Document& page, const Effect& effect) const;
  [[nodiscard]] std::vector<std::string> open_modifiers(Id family) const;
  void add_givers(Document& page, Id given) const;
  void add_steps_that_ask(Rows& rows, const Effect& effect, const EffectFigures& figures) const;
  void add_family(Document& page, Id family);
  void add_comparison(Document& page, const std::vector<std::pair<Span, Figures>>& entries) const;

  // effect_terms.cpp
  void add_timing(Document& page, const Effect& effect) const;
  void add_conditions(Document& page, const Effect& effect) const;
  [[nodiscard]] Line time_summary(const Effect& effect, int phase = any_phase) const;
  [[nodiscard]] Line event_count(const Prose& prose, const Clause& clause) const;
  [[nodiscard]] Line again_words(const Effect& effect) const;
  [[nodiscard]] Line slot_words(const Effect& effect, const Clause& clause) const;
  [[nodiscard]] Line clause_sentence(const Effect& effect, const Clause& clause) const;

  // data_pages.cpp
  [[nodiscard]] Document enum_page(const Enum& declared) const;
  [[nodiscard]] Document table_page(const Table& table) const;
  [[nodiscard]] Rows table_rows(const Table& table) const;

  std::shared_ptr<const Pack> pack_;
  const Rules& rules_;
  Outline outline_;
  PageNames page_names_;
  Prose prose_;
  FigureFinder finder_;
  std::vector<Page> pages_;
  std::set<std::string> taken_;
  std::vector<std::set<Id>> readers_;                                  // For each item, the members that mention it.
  std::vector<std::vector<std::pair<Id, const Modifier*>>> changers_;  // For each member, effects and their modifiers.
  std::vector<std::vector<Assigner>> assigners_;                       // For each member.
  std::map<const Named*, std::vector<Asker>> askers_;  // Of families, and of members that are not shown.
  std::map<Id, std::vector<Id>> presets_;              // Those that are shown, by kind.
  std::map<Id, EffectFigures> effect_figures_;
  std::map<Id, PresetFigures> preset_figures_;
  std::map<Id, std::set<std::string>> telling_;
};

}  // namespace sw
