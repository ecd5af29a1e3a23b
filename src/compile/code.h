// Register code: what the machine runs.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rules/model/rules.h"

// Name and operands. a, b and c are registers; x and y are ids or jump targets; k is a constant in their place.
// The letters say which registers an instruction writes (upper case) and reads (lower case):
//   A writes a;  a, b, c read them;  n reads the c registers from b;  J may jump to x;  S never goes on to the next.
// `self` and `this` live in the frame. Where b is an entity or an instance, `own` stands for them.
#define SW_INSTRUCTIONS(X)                                                                                             \
  X(Load, "A") /* a = k */                                                                                             \
  X(Move, "Ab")                                                                                                        \
  X(Jump, "JS")                                                                                                        \
  X(JumpIf, "aJ")                                                                                                      \
  X(JumpUnless, "aJ")                                                                                                  \
  X(Return, "aS")                                                                                                      \
  X(Fail, "S")        /* with text x, as Failing y */                                                                  \
  X(Admit, "Aa")      /* check a against limit x */                                                                    \
  X(LookUp, "Ab")     /* table x */                                                                                    \
  X(LookUpMany, "An") /* table x, by several keys */                                                                   \
  X(Attribute, "Ab")  /* x of an enum's member */                                                                      \
  X(Setting, "Ab")    /* constant field x of an effect */                                                              \
  X(IsEffect, "Ab")   /* of family x */                                                                                \
  X(Self, "A")                                                                                                         \
  X(This, "A")                                                                                                         \
  X(World, "A")                                                                                                        \
  X(Now, "A")                                                                                                          \
  X(Follow, "Ab") /* b, or none if it is gone; the reader now depends on its entity */                                 \
  X(Exists, "Ab")                                                                                                      \
  X(Same, "Abc")                                                                                                       \
  X(Is, "Ab")         /* kind or family x */                                                                           \
  X(ReadOwn, "A")     /* row x of self, from the cache if it is valid */                                               \
  X(Read, "Ab")       /* row x of entity b, which must have member y */                                                \
  X(ReadStored, "Ab") /* the same, but what it stores */                                                               \
  X(ReadCell, "Abc")  /* these two again, c rows further on */                                                         \
  X(ReadStoredCell, "Abc")                                                                                             \
  X(Compute, "An")      /* member x, uncached, from an entity (self if y) and its context */                           \
  X(ComputePart, "An")  /* the same with one of parts x */                                                             \
  X(Field, "Ab")        /* field x of an instance of family y; c is its cell, or else `own` */                         \
  X(Property, "Ab")     /* Property x of the same */                                                                   \
  X(InForce, "Ab")      /* family x */                                                                                 \
  X(Next, "AbcJ")       /* step cursor c through family y on b, or jump */                                             \
  X(NextLinked, "AbcJ") /* the same through list y */                                                                  \
  X(Listed, "Abc")      /* the edge by which list y of b holds c */                                                    \
  /* A query keeps what it has yet to go through on the frame's list, and knows it by its positions there. */          \
  X(ListTop, "A")                                                                                                      \
  X(List, "n")                                                                                                         \
  X(Unlist, "a")        /* all from position a on */                                                                   \
  X(NextListed, "AbcJ") /* step cursor b, or jump at c */                                                              \
  X(Survey, "")         /* list the entities of kind x */                                                              \
  X(ListConstants, "")  /* the chunk's list x */                                                                       \
  X(Arrange, "Aa")  /* from a on lie items of x values, each after its key; list them in order, from the new a on */   \
  X(Throw, "b")     /* b dice are about to be thrown, for the chunk's throw x; odds may stop here, and take it over */ \
  X(Tally, "ab")    /* turn the results from a on into how many show each face, and the face; stop if b is negative */ \
  X(Showing, "Abc") /* step cursor b to how many of the c dice left show the next face; stop if b is negative */       \
  X(Fold, "Aan")    /* pass a through the layers whose keys are x..y; n is the context */                              \
  X(FoldResume, "Aan") /* where a modifier's code returns to; n is the fold's state too */                             \
  X(Draw, "An")        /* DrawKind x; with no n, the chunk's draw y */                                                 \
  X(Trace, "an")       /* tell the tracer of mark x */                                                                 \
  X(Statement, "")     /* count one; if y, an operation of a scenario starts here */                                   \
  X(Loop, "JS")        /* jump back to the head of a `while` or `repeat` */                                            \
  X(Hold, "")          /* put off settling */                                                                          \
  X(Release, "")                                                                                                       \
  X(Settle, "")       /* unless it is put off */                                                                       \
  X(Store, "ab")      /* a into row x of entity b, which must have member y */                                         \
  X(Refit, "b")       /* fit pool row x to its bounds */                                                               \
  X(StoreCell, "abc") /* these two again, c rows further on */                                                         \
  X(RefitCell, "bc")                                                                                                   \
  X(StoreField, "ab") /* field x */                                                                                    \
  X(StoreProperty, "ab")                                                                                               \
  X(NewEntity, "A")     /* kind x */                                                                                   \
  X(HostArgument, "AJ") /* if the host gives member y, take that and jump */                                           \
  X(Given, "b")         /* store the host's arguments, but for pools */                                                \
  X(FillPools,                                                                                                         \
    "an") /* of entity a, for effect y or at last; n is what is given and each last start; x adds the host's */        \
  X(NewInstance, "Abc")    /* effect x on b by c */                                                                    \
  X(NewInstanceOf, "Aabc") /* the same for the effect in a, or if x as a copy of the instance in a; c counts if y */   \
  X(Apply, "Ab")           /* instance b; x holds apply flags */                                                       \
  X(Start, "b")            /* an entity, or an instance that has landed */                                             \
  X(Emit, "n")             /* event x; n is its entity, `cancelled`, and its parameters */                             \
  X(Gather, "Ab")          /* push family x on b onto the frame's list; a counts them */                               \
  X(Take, "AbJ")           /* pop the next of b that still exists, or jump */                                          \
  X(Remove, "b")                                                                                                       \
  X(Destroy, "b")                                                                                                      \
  X(Call, "An")       /* action x */                                                                                   \
  X(Wait, "bJ")       /* jumps, unless the wait has to be resumable, as the next two make it */                        \
  X(NextInstant, "J") /* move the clock to the next timer, or to the end of the wait and jump */                       \
  X(FireDue, "")                                                                                                       \
  X(Expect, "an") /* a must hold; n is both sides; mark x */                                                           \
  X(Attempt, "J") /* the code up to x must be refused */                                                               \
  X(Mean, "AbJ")  /* the mean of the code up to x, from b trials or exactly */                                         \
  /* The lives of `this`, or else of `self`, are written in these. Where one may refuse, a holds the apply flags. */   \
  X(Evaluate, "A")    /* callee x */                                                                                   \
  X(JumpIfGiven, "J") /* cell y has a value */                                                                         \
  X(JumpIfCopied, "J")                                                                                                 \
  X(Require, "ab") /* b must hold, for requirement x */                                                                \
  X(CheckRoom, "a")                                                                                                    \
  X(Displace, "") /* end what it replaces */                                                                           \
  X(EndIn, "a")                                                                                                        \
  X(PhaseFor, "a") /* phase x */                                                                                       \
  X(CountFor, "a") /* event count x */                                                                                 \
  X(Offer, "AJ")   /* list its parameters and interceptors, of which a counts the first; with no interceptor, jump */  \
  X(Reconsider, "bJ") /* return none if b cancelled it; jump unless its durations must be worked out again */          \
  X(Land, "AbJ")      /* a is what stands on the bearer then; jump if that is an older one, extended up to b */        \
  X(Again, "ab")      /* handler y of instance b, or else its timers; a holds the apply flags */                       \
  X(Discard, "")                                                                                                       \
  X(Begin, "")           /* Begun x */                                                                                 \
  X(RunHandler, "a")     /* handler y, on Occasion x; a is the phase that is being left */                             \
  X(FirstLook, "")       /* of the `on change` that is handler y */                                                    \
  X(JumpIfBeating, "J")  /* handler y needs no new beat; if c, because its last is still to come */                    \
  X(Period, "AJ")        /* of handler y, unless its beat can be set at once: then jump */                             \
  X(Beat, "a")           /* of handler y */                                                                            \
  X(PassSpent, "")       /* the phases and the end that are already due */                                             \
  X(LeavePhase, "AJ")    /* a is the old phase; jump if the instance ends instead */                                   \
  X(JumpIfMovedOn, "aJ") /* it is gone, or has already started a phase other than the one after a */                   \
  X(Die, "J")            /* jump if it is dying already */                                                             \
  X(EndBorne, "")                                                                                                      \
  X(Bury, "")                                                                                                          \
  X(Announce, "An") /* list who counts and who hears event x; a counts the first */                                    \
  X(Deliver, "n")   /* n is the parameters, the last answer, and how many listed values to keep */                     \
  X(Conclude, "n")  /* event x, with n as above */

namespace sw {

// Every operator comes first as "Ab" or "Abc", then each binary one again as "Ab" with a constant on its right.
enum class Opcode : uint16_t {
#define SW_OPERATOR(name, spelling, result) name,
#define SW_WITH_CONSTANT(name, spelling, result) name##K,
#define SW_INSTRUCTION(name, operands) name,
  SW_UNARY_OPERATORS(SW_OPERATOR) SW_BINARY_OPERATORS(SW_OPERATOR) SW_BINARY_OPERATORS(SW_WITH_CONSTANT)
      SW_INSTRUCTIONS(SW_INSTRUCTION)
#undef SW_OPERATOR
#undef SW_WITH_CONSTANT
#undef SW_INSTRUCTION
};

// The instructions before Statement only compute, read and draw.
constexpr bool acts(Opcode opcode) { return opcode >= Opcode::Statement; }

// The letters that describe an instruction's operands.
std::string_view operands_of(Opcode opcode);

using Register = uint16_t;
inline constexpr Register own = 0xFFFF;

struct Instruction {
  Opcode opcode = Opcode::Load;
  Register a = 0;
  Register b = 0;
  Register c = 0;
  uint32_t x = 0;
  uint32_t y = 0;

  [[nodiscard]] double k() const { return value_of(uint64_t{y} << 32 | x); }
};

enum class Failing : uint8_t { Fault, Refusal, WrongCall };

// Which handlers a RunHandler lets run.
enum class Occasion : uint8_t {
  Start,    // Those of the present phase, while their owner exists.
  Leaving,  // Those of the old phase, while their owner exists.
  End,      // Those of the phase that ends with it.
  Tick,     // Those that are listening.
};

// How far the `on start` handlers have come. Only what has started can end.
enum class Begun : uint8_t { Nothing, Whole, Phase, LeavingPhase };

// A member's code keeps its running value in register 0, then the fold's state, then its context.
inline constexpr Register fold_state = 5;
inline constexpr Register first_context = 1 + fold_state;

// A point in the tree that Trace or Expect reports.
struct Mark {
  enum What : uint8_t { Read, Base, StepAmount, StepSkipped, OtherContext, StepDone, Expectation };

  What what = Read;
  const Expr* expr = nullptr;
  const Step* step = nullptr;
  const Stmt* stmt = nullptr;
};

// Where they read through none, a modifier gives `nothing` and a condition false.
enum class Role : uint8_t { Formula, Member, Modifier, Condition, Field, Handler, Action, Scenario, Lifecycle };

constexpr bool runs_statements(Role role) {
  return role == Role::Handler || role == Role::Action || role == Role::Scenario || role == Role::Lifecycle;
}

struct Chunk {
  // Code for part of a member, for each kind from `first_kind` on.
  struct Parts {
    Id member = no_id;
    Id first_kind = 0;
    std::vector<const Chunk*> by_kind;
  };

  struct Limit {
    std::string name;
    Domain domain;
  };

  // The loop over the dice of a `throw`, for odds to steer it.
  struct Throw {
    // The dice left, those to throw, the cursor, where its part of the list begins and ends, and the die in hand.
    Register left = 0, unthrown = 0, cursor = 0, listed = 0, end = 0, face = 0;
    uint32_t head = 0;  // Of the loop, whose body runs from `body` up to `done`.
    uint32_t body = 0;
    uint32_t done = 0;
    std::optional<Query> query;  // None in a `for`.
    Register result = 0;
    Register seen = own;  // Whether `min` or `max` has had an item.

    [[nodiscard]] Register rank() const { return face + 1; }
    [[nodiscard]] Register alike() const { return face + 2; }
  };

  // The body of a `for` in a scenario or a test, so that a failure can say whose turn it was.
  struct Loop {
    const Local* variable;
    Register at;
    size_t begin;
    size_t end;
  };

  std::vector<Instruction> code;
  uint32_t registers = 1;
  Role role = Role::Formula;
  bool traced = false;
  bool random = false;  // A roll, which may need itself and still come to an end.
  std::vector<Value> default_context;
  std::string name;  // For messages.
  Place place;
  std::vector<Place> places;  // One for each instruction.

  // What it was made from. Odds learn from a question's formulas whether it can tell the time, so each of its
  // instructions that reads the world, or runs other code, must belong to one.
  const Handler* handler = nullptr;
  Id action = no_id;
  Id event = no_id;                   // That it delivers.
  std::vector<const Expr*> formulas;  // For each instruction, the outermost that it is part of, or null.

  std::vector<Parts> parts;
  std::vector<Limit> limits;
  std::vector<Throw> throws;
  std::vector<Draw> draws;  // Those whose arguments are constant.
  std::vector<std::vector<Value>> lists;
  std::vector<const Chunk*> callees;
  std::vector<Mark> marks;
  std::vector<Loop> loops;  // Each after those inside it.
  std::vector<std::string> texts;

  [[nodiscard]] const Expr* formula_of(const Instruction& instruction) const {
    return formulas[static_cast<size_t>(&instruction - code.data())];
  }
};

// A formula that needs no code when it is constant.
struct Formula {
  const Chunk* chunk = nullptr;
  Value constant = nothing;

  [[nodiscard]] bool present() const { return chunk || !is_nothing(constant); }
};

// Owns the chunks of a program or of a snippet.
struct Code {
  std::deque<Chunk> chunks;
  size_t instructions = 0;
};

}  // namespace sw
