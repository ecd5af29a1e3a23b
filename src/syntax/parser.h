// The recursive-descent parser, shared by the parse_*.cpp files.
#pragma once

#include <functional>
#include <optional>

#include "syntax/lexer.h"
#include "syntax/parse.h"

namespace sw::syntax {

class Parser {
 public:
  Parser(Place text, Store& store, Diagnostics& diagnostics);

  std::vector<Decl*> file();
  const Expr* lone_formula();
  Block lone_statements();
  Axis lone_axis();
  Spending lone_spending();

  [[nodiscard]] const std::vector<Token>& tokens() const { return tokens_; }

 private:
  // Counts one level of nesting, and sets whether line ends matter inside it.
  class Nesting {
   public:
    Nesting(Parser& parser, bool in_brackets);
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting();

   private:
    Parser& parser_;
    bool was_in_brackets_;
  };

  // Tokens (parser.cpp). After an error, `lost_` makes everything look like the end until the next item.
  [[nodiscard]] const Token& peek(size_t ahead = 0) const;
  const Token& advance();
  [[nodiscard]] bool goes_on(size_t ahead = 0) const;
  [[nodiscard]] bool at(std::string_view text, size_t ahead = 0) const;
  [[nodiscard]] bool at_name(size_t ahead = 0) const;
  [[nodiscard]] bool touches_previous(size_t ahead = 0) const;
  [[nodiscard]] bool at_item_end(size_t ahead = 0) const;
  [[nodiscard]] bool at_declaration() const;
  bool take(std::string_view text);
  bool take_from_any_line(std::string_view text);
  bool expect(std::string_view text, std::string_view hint = {});
  void close(std::string_view closer, const Token& opener);
  void error(const Place& place, std::string message, std::string_view hint = {});
  void expected(std::string_view what, std::string_view hint = {});
  [[nodiscard]] Place since(const Token& first) const;
  Name name(std::string_view what);
  Name one_of(std::initializer_list<std::string_view> words);
  std::string text(std::string_view what);
  void head(Head& out, std::string_view what);
  void label(Head& out);
  void offer(std::string_view word) const;
  void mark(Token::Role role) { tokens_[at_].role = role; }
  // `drop` takes a broken item back, given its first token. Without one, the whole block is broken.
  using Drop = std::function<void(size_t first)>;
  bool items(bool braced, bool commas, const std::function<void()>& item, const Drop& drop = {});
  void braces(const std::function<void()>& item, bool commas = false, const Drop& drop = {});
  template <typename List>
  Drop drop_last(List& list, bool is_all_names = false) {
    return [this, &list, is_all_names](size_t first) {
      list.pop_back();
      note_lost_names(first, is_all_names);
    };
  }
  void bracketed_list(std::string_view closer, const std::function<void()>& item);

  // After a mistake (recovery.cpp).
  [[nodiscard]] bool has_left_block(size_t owner, size_t first) const;
  [[nodiscard]] bool follows_from_reported() const;
  void recover(size_t first);
  void note_lost_names(size_t first, bool all = false);

  // Formulas (parse_formulas.cpp).
  Expr& node(Shape shape, Place place, std::vector<const Expr*> items = {});
  void set_depth(Expr& expr);
  const Expr* formula();
  const Expr* binary(int level);
  const Expr* comparison();
  const Expr* unary();
  void check_reach_of_unit(const Expr& operation);
  const Expr* postfix();
  const Expr* with(const Expr* creation);
  const Expr* effect_use();
  const Expr* call(const Expr* callee);
  const Expr* primary();
  const Expr* word_primary();
  const Expr* dice();
  const Expr* conditional();
  const Expr* arms(Shape shape);
  const Expr* apply_or_emit();
  const Expr* braced_formula();
  const Expr* every();
  const Expr* up_to(const Expr* first);
  Argument argument();
  std::vector<Argument> arguments();
  const Expr* sum() { return binary(3); }

  // Statements (parse_statements.cpp).
  Block block();
  const Stmt* statement();
  bool keyword_statement(Stmt& stmt);
  void if_statement(Stmt& stmt);
  void for_statement(Stmt& stmt);
  void expect_statement(Stmt& stmt);
  [[nodiscard]] std::optional<Change> change_at(size_t ahead) const;
  Change change();
  [[nodiscard]] bool at_keyword(std::string_view word) const;
  bool take_keyword(std::string_view word);

  // Effects and handlers (parse_effects.cpp).
  Effect effect(Decl& decl, bool abstract);
  void effect_item(Effect& out);
  bool clause(Clause& out);
  void lasts_clause(Clause& out);
  Phase phase();
  void modifier(std::vector<Modifier>& out, std::vector<Loop> loops = {});
  Aura aura();
  [[nodiscard]] bool at_modifier() const;
  [[nodiscard]] bool at_aura() const { return at_keyword("gives") && at_name(1); }
  [[nodiscard]] bool at_handler() const;
  Handler handler();

  // Members (parse_members.cpp).
  TypeName type_name();
  void range(TypeName& type);
  std::vector<Parameter> parameters();
  Member member(Decl& decl);
  void pool(Member& out);
  void display(Display& out);
  std::vector<Step> steps();
  void step_body(Step& step);
  Layer layer();

  // Declarations and changes (parse_declarations.cpp).
  Decl* declaration();
  bool named_declaration(Decl& decl);
  void unknown_declaration();
  std::vector<Decl*> declarations();
  void warn_of_repeated_sets(const std::vector<Decl*>& list);
  Use use();
  Enum enumeration(Decl& decl);
  Table table(Decl& decl);
  void table_entry(Table& out);
  Changes changes(bool variant);
  Test test(Decl& decl);
  Edit edit(std::string_view word);
  void step_edit(Edit& out, std::string_view word);
  std::vector<Name> path();

  // The blocks of sheets (parse_sheets.cpp).
  SheetSource sheet_source();
  void sheet_line(SheetSource& out);
  void sheet_mapping(SheetSource::Mapping& out);
  Name heading();

  // Questions (parse_questions.cpp).
  void check_commas(const std::vector<const Expr*>& items);

  Store& store_;
  Diagnostics& diagnostics_;
  std::vector<Token> tokens_;
  size_t at_ = 0;
  size_t item_start_ = 0;
  size_t broken_items_ = 0;
  ptrdiff_t unclosed_braces_ = 0;
  uint32_t nesting_ = 0;
  bool in_brackets_ = false;
  bool lost_ = false;
};

bool is_declaration_word(std::string_view word);

}  // namespace sw::syntax
