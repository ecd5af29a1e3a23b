// Every construct that the oracle knows. A line added here stops the build until the model gives it a meaning, and
// fails the run until the generator writes it and a call reaches it.
//
// Formulas and statements come with their spelling. $0 to $9 are operands and $* is all of them; $n is the name, $# the
// number, $h that in hundredths, and $a the arguments; $c is a statement's operator, and $b and $e are its blocks. A
// part between backquotes is left out if what it holds is empty.
#pragma once

#include <cstdint>

namespace oracle {

// clang-format off
#define ORACLE_FORMULAS(X) \
  X(Absent, "") \
  X(Number, "$h") \
  X(Literal, "$n") \
  X(Variable, "$n") \
  X(Argument, "$n`($a)` = $0") \
  X(Positional, "$0") \
  X(Now, "now") \
  X(Self, "self") \
  X(ImpliedSelf, "") \
  X(This, "this") \
  X(ImpliedThis, "") \
  X(Source, "source") \
  X(World, "world") \
  X(Member, "`$0.`$n`($a)`") \
  X(Stored, "`$0.`$n`($a)`.base") \
  X(Top, "`$0.`$n`($a)`.max") \
  X(Before, "$0.before($n)") \
  X(After, "$0.after($n)") \
  X(Field, "`$0.`$n") \
  X(Stacks, "`$0.`stacks") \
  X(Elapsed, "`$0.`elapsed") \
  X(Remaining, "`$0.`remaining") \
  X(Active, "`$0.`active") \
  X(BearerOf, "$0.bearer") \
  X(SourceOf, "$0.source") \
  X(InForce, "`$0.`e$#") \
  X(FieldInForce, "`$0.`e$#.$n") \
  X(StacksInForce, "`$0.`e$#.stacks") \
  X(EffectOf, "$0.effect") \
  X(EffectField, "$0.$n") \
  X(ElementField, "$0.$n") \
  X(Family, "`$0.`e$#") \
  X(Elements, "element") \
  X(ElementsOf, "$0") \
  X(Span, "$0..$1") \
  X(List, "`$0.`$n") \
  X(EveryEntity, "every $n") \
  X(EveryEffect, "every effect e$#") \
  X(Listed, "[$*]") \
  X(CountAll, "count($0)") \
  X(Count, "count($n in $0` where $1`)") \
  X(Sum, "sum($n in $0` where $1`: $2)") \
  X(Product, "product($n in $0` where $1`: $2)") \
  X(Least, "min($n in $0` where $1`: $2)") \
  X(Greatest, "max($n in $0` where $1`: $2)") \
  X(Any, "any($n in $0` where $1``: $2`)") \
  X(All, "all($n in $0` where $1`: $2)") \
  X(Newest, "newest($n in $0` where $1`)") \
  X(Oldest, "oldest($n in $0` where $1`)") \
  X(Highest, "highest($n in $0` where $1`: $2)") \
  X(Lowest, "lowest($n in $0` where $1`: $2)") \
  X(PickItem, "pick($n in $0` where $1``: $2`)") \
  X(Let, "({ let $n = $0; $1 })") \
  X(Add, "($0 + $1)") \
  X(Subtract, "($0 - $1)") \
  X(Multiply, "($0 * $1)") \
  X(Divide, "($0 / $1)") \
  X(Negate, "(-$0)") \
  X(Square, "($0 ^ 2)") \
  X(Min, "min($*)") \
  X(Max, "max($*)") \
  X(Clamp, "clamp($*)") \
  X(Lerp, "lerp($*)") \
  X(Mod, "mod($*)") \
  X(Abs, "abs($0)") \
  X(Sign, "sign($0)") \
  X(Floor, "floor($0)") \
  X(Ceil, "ceil($0)") \
  X(Round, "round($0)") \
  X(RoundEven, "round_even($0)") \
  X(Trunc, "trunc($0)") \
  X(If, "(if $0 then $1 else $2)") \
  X(Match, "(match $0 { fire: $1, cold: $2, else: $3 })") \
  X(MatchSeveral, "(match $0 { [fire, acid]: $1, cold: $2 })") \
  X(Table, "t$#($0)") \
  X(KeyedTable, "chart($0, $1)") \
  X(Function, "f$#($a)") \
  X(Less, "($0 < $1)") \
  X(AtMost, "($0 <= $1)") \
  X(Greater, "($0 > $1)") \
  X(AtLeast, "($0 >= $1)") \
  X(Equal, "($0 == $1)") \
  X(Unequal, "($0 != $1)") \
  X(And, "($0 and $1)") \
  X(Or, "($0 or $1)") \
  X(Not, "(not $0)") \
  X(Exists, "$0") \
  X(IsSome, "$0") \
  X(HoldsAny, "$0") \
  X(InList, "($0 in $1)") \
  X(Same, "($0 == $1)") \
  X(Is, "($0 is k$#)") \
  X(In, "($0 in $1)") \
  X(AllIn, "($0 in $1)") \
  X(Union, "($0 + $1)") \
  X(Difference, "($0 - $1)") \
  X(DiceLiteral, "$0d$1") \
  X(Dice, "dice($*)") \
  X(KeepHighest, "keep_highest($*)") \
  X(KeepLowest, "keep_lowest($*)") \
  X(Uniform, "uniform($*)") \
  X(Triangular, "triangular($*)") \
  X(Chance, "chance($0)") \
  X(Pick, "(pick { $0: $1, $2: $3, $4: $5 })") \
  X(Apply, "apply e$#`($a)`` to $0`` by $1`") \
  X(ApplyValue, "apply $2`($a)`` to $0`` by $1`") \
  X(ApplyCopy, "apply $2` to $0`` by $1`") \
  X(Emit, "emit v$#($a)` on $0`") \
  X(Call, "act$#($a)") \
  X(Create, "$n($a)` with [$*]`") \
  X(Preset, "preset$#`($a)`` with [$*]`") \
  X(With, "e$#`($a)`")

#define ORACLE_STATEMENTS(X) \
  X(Let, "let $n = $0") \
  X(Do, "$0") \
  X(Assign, "$0 $c $1") \
  X(ChangeList, "$0 $c $1") \
  X(Trace, "world.trace = mod(world.trace * 31 + $0, 999983)") \
  X(If, "if $0 $b` else $e`") \
  X(While, "while $0 $b") \
  X(Repeat, "repeat $0 $b") \
  X(For, "for $n in $0` where $1`` order by $2` $b") \
  X(Batch, "batch $b") \
  X(Return, "return $0") \
  X(Refuse, "refuse \"no\"") \
  X(Cancel, "cancel") \
  X(RemoveFamily, "remove e$#` from $0`` by $1`") \
  X(Remove, "remove $0") \
  X(Destroy, "destroy $0")

// Declarations and clauses.
#define ORACLE_FEATURES(X) \
  X(Input) X(Stat) X(Roll) X(Pool) X(Link) X(StoredList) X(ListByLink) X(IndexedInput) X(IndexedPool) \
  X(WorldMember) X(Range) X(Context) X(Step) X(Pipeline) \
  X(NewDefault) X(Replacement) X(InsertedStep) X(PoolStarts) X(PoolShifts) X(PoolScales) X(WholePool) X(ToplessPool) \
  X(FlatLayer) X(PercentLayer) X(FactorLayer) X(OverrideLayer) X(LimitsLayer) X(SequenceLayer) \
  X(OrderStrongest) X(Each) X(Fold) X(SetModifier) X(StepsTable) X(LinearTable) X(PresetOnPreset) \
  X(Parent) X(SecondParent) X(LiveFormula) X(Uses) X(Requires) X(Excludes) X(ActiveWhen) X(OnlyStrongest) \
  X(Lasts) X(LastsEvents) X(LastsEventsOnSource) X(LastsWhile) X(Phase) X(PerSource) X(StacksUpTo) \
  X(AgainRefresh) X(AgainRestart) X(AgainExtend) X(AgainIgnore) X(AgainSeparate) X(ExtendUpTo) \
  X(OnStart) X(OnExpire) X(OnEnd) X(Every) X(OnEvent) X(OnApplying) X(OnAgain) X(Whenever) X(OnChange) \
  X(KindHandler) X(PhaseHandler) X(Always) X(HandlerPriority) \
  X(OrderPriority) X(FoldFormula) X(LayerResult) X(GroupBy) X(Replaces) X(SeparateUpTo) X(ScaledBy) X(Pace) \
  X(KindModifier) X(PathModifier) X(ForModifier) X(NestedFor) X(ModifierArguments) X(Gives) X(KindGives)

// What is not written in a pack, but has to come about: the host's calls, and the rarer turns of the rules.
#define ORACLE_SITUATIONS(X) \
  X(HostCreates) X(HostDestroys) X(HostSets) X(HostSetsInstance) X(HostApplies) X(HostRemoves) X(HostEmits) \
  X(HostCalls) X(HostRolls) X(HostAdvances) X(HostBatches) X(HostPreviews) X(HostReloadsSave) X(HostRestores) \
  X(CallRefused) X(CallFaulted) X(ReadFaulted) X(FiringUndone) X(EndedWithoutHandlers) X(ModifierThroughNone) \
  X(SourceDestroyed) X(RefusalTaken) X(EventInsideEvent) X(HostReadsCell) X(EveryCellAssigned) \
  X(SeveralRoutes) X(PathBackToBearer) X(PathFromSource) X(PathFromWorld) X(Paused) X(Hastened) \
  X(AuraLeft) X(AuraRefused) X(AuraWithheld) X(AuraArgumentMoved)
// clang-format on

#define ORACLE_NAME(name, ...) name,
enum class Op : uint8_t { ORACLE_FORMULAS(ORACLE_NAME) };
enum class Act : uint8_t { ORACLE_STATEMENTS(ORACLE_NAME) };
enum class Feature : uint8_t { ORACLE_FEATURES(ORACLE_NAME) };
enum class Situation : uint8_t { ORACLE_SITUATIONS(ORACLE_NAME) };
#undef ORACLE_NAME

}  // namespace oracle
