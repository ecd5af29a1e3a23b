// What `--goal` asks for, and how it stands under some rules.
#pragma once

#include "analysis/session.h"
#include "analysis/solve/notebook.h"

namespace sw::solve {

// One that has no `and` in it.
struct Goal {
  std::string text;
  const syntax::Expr* condition = nullptr;
  const syntax::Expr* within = nullptr;

  // Known once it has been compiled.
  bool has_figure = false;  // It compares numbers. If not, it is just true or false.
  bool percent = false;
  bool samples = false;  // It plays trials.
};

class Goals {
 public:
  // Each text is what may follow `expect`. False after an error.
  bool read(std::span<const std::string> texts, Problems& problems);

  // False if a goal or the set-up has a mistake that no other values would mend.
  bool check(const std::shared_ptr<const Pack>& pack, const Setup& setup, Problems& problems);

  // Without its `work`. If there are no readings, `problems` says why.
  Measurement measure(const std::shared_ptr<const Pack>& pack, const Setup& setup, const Progress& progress,
                      Problems& problems) const;

  std::vector<Goal> list;

 private:
  void add(const syntax::Expr& condition, const syntax::Expr* within);

  TypedTexts texts_;
};

}  // namespace sw::solve
