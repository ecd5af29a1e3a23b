"""The limits of docs/limits.md, each as a way to write a pack of any size."""

from collections.abc import Callable
from dataclasses import dataclass, field

MIB = 1 << 20


@dataclass
class Trial:
    rules: str
    formula: str = "1"
    answer: int | str = 1  # The last line printed, within the limit.
    files: dict[str, str] = field(default_factory=dict)
    command: list[str] = field(default_factory=list)  # In place of `eval` of the formula.


@dataclass
class Limit:
    name: str
    within: list[int]
    past: list[int]
    refusal: str
    trial: Callable[[int], Trial]


GROUPS: dict[str, list[Limit]] = {"text": [], "declarations": [], "running": [], "tools": []}


def limit(
    group: str, within: int, refusal: str, *past: int
) -> Callable[[Callable[[int], Trial]], Callable[[int], Trial]]:
    """The first size that is refused is one more than `within`, unless others are given."""

    def register(trial: Callable[[int], Trial]) -> Callable[[int], Trial]:
        GROUPS[group].append(Limit(trial.__name__, [within], list(past) or [within + 1], refusal, trial))
        return trial

    return register


def each(pattern: str, count: int, between: str = "\n") -> str:
    """The pattern for 1 to `count`, with @ for that number and ~ for the one before it."""
    return between.join(pattern.replace("@", str(i)).replace("~", str(i - 1)) for i in range(1, count + 1))


@limit("text", 8 * MIB, "limit of 8 MiB")
def file_size(n: int) -> Trial:
    return Trial("#" * (n - 12) + "\nconst a = 7", "a", 7)


@limit("text", 16 * MIB, "limit of 16 MiB")
def pack_size(n: int) -> Trial:
    entry = 'use "a.stat"\nuse "b.stat"'
    return Trial(entry, files={"a.stat": "#" * 8 * MIB, "b.stat": "#" * (n - 8 * MIB - len(entry) - 3 * 1024)})


@limit("text", 2_000_000, "limit of 2000000 words")
def words_and_signs(n: int) -> Trial:
    return Trial(";" * n)


@limit("text", 200, "limit of 200 characters")
def name_length(n: int) -> Trial:
    return Trial(f"const {'a' * n} = 7", "a" * n, 7)


@limit("text", 10_000, "limit of 10000 bytes")
def label_length(n: int) -> Trial:
    return Trial(f'const a "{"x" * n}" = 1')


@limit("text", 64, "limit of 64 deep")
def include_depth(n: int) -> Trial:
    files = {f"{i}.stat": f'use "{i + 1}.stat"' for i in range(1, n)}
    # The last one closes a cycle, which is harmless: each file is read once.
    return Trial('use "1.stat"', "a", 7, {**files, f"{n}.stat": 'use "pack.stat"\nuse "1.stat"\nconst a = 7'})


@limit("text", 99, "limit of 100 levels", 100, 100_000)
def brackets(n: int) -> Trial:
    return Trial(f"input a = 7\nstat b = {'(' * n}a{')' * n}", "entity().b", 7)


@limit("text", 98, "limit of 100 levels", 99, 100_000)
def blocks(n: int) -> Trial:
    return Trial(f"action a {{ {'batch { ' * n}return 7{' }' * n} }}", "a()", 7)


@limit("text", 400, "limit of 400 operations deep", 401, 100_000)
def chain_of_plus(n: int) -> Trial:
    return Trial(f"input a = 1\nstat b = {each('a', n, ' + ')}", "entity().b", n)


@limit("text", 240, "limit of 60000 values", 260)
def values_at_once(n: int) -> Trial:
    # Each of n reads holds 240 arguments while it computes its last, which is the next read.
    last = f"stat last({each('p@', 241, ', ')}) = p241"
    ten_reads = f"e.last({each('@', 240, ', ')}, " * 10
    functions = each(f"fn f@(e: entity) = {ten_reads}f~(e){')' * 10}", n // 10)
    return Trial(f"{last}\nfn f0(e: entity) = 7\n{functions}\nstat b = f{n // 10}(self)", "entity().b", 7)


@limit("text", 1_000, "limit of 1000 arguments")
def arguments(n: int) -> Trial:
    return Trial(each("input a@ = 0", n), f"entity({each('@', n, ', ')}).a{n}", n)


@limit("text", 1_000, "limited to 1000 columns")
def sheet_columns(n: int) -> Trial:
    sheet = f"{each('c@', n, ',')}\n{each('@', n, ',')}"
    return Trial(f'table t = steps from "a.csv" (c1, c{n})', "t(1)", n, {"a.csv": sheet})


@limit("text", 2_000_000, "limit of 2000000 cells", 2_001_000)
def sheet_cells(n: int) -> Trial:
    sheet = each("c@", 1_000, ",") + "\n" + each("@,@" + "," * 998, n // 1_000 - 1)
    return Trial('table t = steps from "a.csv" (c1, c2)', "t(7)", 7, {"a.csv": sheet})


@limit("text", 0, "stopped at the limit of 200 problems", 200, 5_000)
def problems(n: int) -> Trial:
    return Trial(each("stat a@ = b@", n))


@limit("declarations", 100_000, "limit of 100000 declarations", 100_001, 200_000)
def chain_of_stats(n: int) -> Trial:
    return Trial("input a0 = 1\n" + each("stat a@=a~+1", n - 1), f"entity().a{n - 1}", n)


@limit("declarations", 100_000, "limit of 100000 declarations")
def sheet_rows(n: int) -> Trial:
    rules = 'input a = 0\nabstract effect item(bonus = 0) { a += bonus }\neffects item from "a.csv"'
    return Trial(rules, "(entity() with i7).a", 7, {"a.csv": "name,bonus\n" + each("i@,@", n - 3)})


@limit("declarations", 10_000, "limit of 10000 revisions")
def revisions(n: int) -> Trial:
    return Trial("const a = 0\n" + each("revision r@ { set a = @ }", n), "a", n)


@limit("declarations", 64, "more than 64 other variants")
def variant_generations(n: int) -> Trial:
    rules = "variant v0 { const a = 7 }\n" + each("variant v@: v~", n)
    return Trial(rules, answer=7, command=["eval", f"pack.stat+v{n}", "a"])


@limit("declarations", 1_000, "limit of 1000 kinds")
def kinds(n: int) -> Trial:
    return Trial(each("kind k@ { input a = @ }", n), f"k{n}().a", n)


@limit("declarations", 64, "limited to 64")
def kind_generations(n: int) -> Trial:
    return Trial("kind k0 { input a = 7 }\n" + each("kind k@: k~", n - 1), f"k{n - 1}().a", 7)


@limit("declarations", 64, "limited to 64 generations")
def effect_generations(n: int) -> Trial:
    return Trial("input a = 0\neffect e0\n" + each("effect e@: e~ { a += 1 }", n), f"(entity() with e{n}).a", n)


@limit("declarations", 1_000, "limit of 1000 layers")
def layers(n: int) -> Trial:
    return Trial(each("layer l@: flat", n - 5))


@limit("declarations", 250, "limit of 250 parameters")
def parameters(n: int) -> Trial:
    return Trial(f"fn f({each('p@ = @', n, ', ')}) = p{n}", "f()", n)


@limit("declarations", 250, "limited to 250 parameters")
def inherited_parameters(n: int) -> Trial:
    parents = f"abstract effect a({each('p@ = @', 200, ', ')})\nabstract effect b({each('q@ = @', n - 200, ', ')})"
    return Trial(f"{parents}\neffect c: a, b", f"(entity() with c).c.q{n - 200}", n - 200)


@limit("declarations", 1_000, "limited to 1000 handlers")
def handlers_of_a_kind(n: int) -> Trial:
    return Trial("pool a in 0..\n" + each("on start { a += 1 }", n), "entity().a", n)


@limit("declarations", 1_000, "limited to 1000 handlers and phases")
def phases(n: int) -> Trial:
    return Trial(f"effect e {{ {each('phase 1', n)} }}", "(entity() with e).e.remaining", n)


@limit("declarations", 1_000, "limit of 1000 variables")
def variables(n: int) -> Trial:
    return Trial(f"action a {{ {each('let v@ = @', n)}\nreturn v{n} }}", "a()", n)


@limit("declarations", 1_000, "limit of 1000 `is` tests")
def narrowings(n: int) -> Trial:
    checks = each("if not x.l@ is k { return 7 }", n)
    return Trial(
        f"kind k\n{each('link l@: entity', n)}\naction a(x: entity) {{ {checks}\nreturn 0 }}", "a(entity())", 7
    )


@limit("declarations", 52, "limited to 52 members")
def set_members(n: int) -> Trial:
    rules = f"enum e {{ {each('m@', n)} }}\nconst ends: set of e = [m1, m{n}]"
    return Trial(rules, f"m{n} in ends and not m2 in ends", "true")


@limit("declarations", 10_000, "limit of 10000 cells", 10_001, 10**9)
def cells(n: int) -> Trial:
    return Trial(f"input a(i: int in 1..{n}) = i\neffect e {{ a += 1 }}", f"(entity() with e).a({n})", n + 1)


@limit("declarations", 100, "limit of 10000 cells", 101, 2**32)
def cells_of_a_pool_with_two_indexes(n: int) -> Trial:
    return Trial(f"pool a(i: int in 1..{n}, k: int in 1..{n}) in 0..i * k", f"entity().a({n}, {n})", n * n)


@limit("declarations", 10, "limit of 4000000 parts", 100)
def cells_of_all_members(n: int) -> Trial:
    return Trial(each("input a@(i: int in 1..10_000) = @", n), "entity().a7(10_000)", 7)


@limit("declarations", 8, "limited to 8 keys")
def table_keys(n: int) -> Trial:
    keys = each("@", n, ", ")
    return Trial(f"table t({each('k@', n, ', ')}) = steps {{ [{keys}]: 7 }}", f"t({keys})", 7)


@limit("declarations", 8, "limited to 8 links")
def path_links(n: int) -> Trial:
    rules = f"input a = 0\nlink next: entity\neffect e {{ {'next.' * n}a += 7 }}"
    return Trial(f"{rules}\naction s(x: entity) {{ x.next = x; return x.a }}", "s(entity() with e)", 7)


def doubling(times: int) -> str:
    return "fn f0(x) = x\n" + each("fn f@(x) = f~(x) + f~(x)", times)


@limit("declarations", 14, "limit of 100000 operations", 15, 200)
def doubling_functions(n: int) -> Trial:
    return Trial(doubling(n), f"f{n}(1)", 2**n)


@limit("declarations", 300, "limit of 40000000 steps", 500, 90_000)
def uses_of_a_large_function(n: int) -> Trial:
    return Trial(doubling(14) + "\n" + each("const c@ = f14(@)", n), "c2", 2**15)


@limit("declarations", 20, "limit of 4000000", 300)
def compiled_code(n: int) -> Trial:
    return Trial(f"input x = 1\n{doubling(14)}\n{each('stat s@ = f14(x)', n)}", "entity().s2", 2**14)


@limit("declarations", 400, "limit of 4000000 parts", 500, 1_000)
def inherited_members(n: int) -> Trial:
    return Trial(each("input a@ = @", 1_000) + "\n" + each("kind k@", n), "k1().a7", 7)


@limit("declarations", 1_000, "limit of 40000000 steps", 90_000)
def changes_to_one_stat(n: int) -> Trial:
    return Trial("stat a = 0\n" + each("insert step a.s@ after flat: += 1", n), "entity().a", n)


@limit("running", 10_000, "limit of 10000 dice")
def dice(n: int) -> Trial:
    return Trial("input n = 0\nroll r = dice(n, 1)", f"entity(n = {n}).r", n)


@limit("running", 10**9, "limit of 1000000000 outcomes")
def sides(n: int) -> Trial:
    return Trial("input n = 0\nroll r = dice(1, n)", f"entity(n = {n}).r <= {n}", "true")


@limit("running", 255, "dice, up to 255")
def dice_in_a_term(n: int) -> Trial:
    return Trial("action a(n) { let d: dice = dice(n, 6); return d.high }", f"a({n})", 6 * n)


@limit("running", 255, "up to 255 of each")
def dice_in_a_sum(n: int) -> Trial:
    return Trial("action a(d: dice) { let more: dice = d + 1d6; return more.low }", f"a({n - 1}d6)", n)


@limit("running", 1_000, "1 to 1,000 sides")
def sides_of_a_dice_value(n: int) -> Trial:
    return Trial(f"const d: dice = 1d{n}", "d.high", n)


@limit("running", 30_000, "within 30,000")
def bonus_of_a_dice_value(n: int) -> Trial:
    return Trial("action a(n) { let d: dice = 1d6 - n; return d.bonus }", f"a({n})", -n)


@limit("running", 2, "two sizes of die")
def terms_of_a_dice_value(n: int) -> Trial:
    return Trial(f"const d: dice = {each('1d1@', n, ' + ')}", "d.low", n)


@limit("running", 100, "0 to 100 times")
def explosions(n: int) -> Trial:
    return Trial("input n = 0\nroll r = explode(1d1, n)", f"entity(n = {n}).r", n + 1)


@limit("running", 1_000, "must be in 0..1000", 1_001, 10**15)
def results_of_a_throw(n: int) -> Trial:
    return Trial("input n = 0\nroll r = max(d in throw(n, 1d1): d.alike)", f"entity(n = {n}).r", n)


@limit("running", 100_000, "budget of 1250000 steps", 10**15)
def query_over_a_range(n: int) -> Trial:
    trial = Trial("input n = 0\nstat s = sum(i in 1..n: 2)", f"entity(n = {n}).s", 2 * n)
    return lowered(trial, "--max-call-work", "1e7")


@limit("running", 10**9, "1000000000")
def stacks(n: int) -> Trial:
    return Trial("effect e { stacks up to 1e12 }", f"(entity() with e(stacks = {n})).e.stacks", n)


@limit("running", 6 * 10**9, "limit of 6000000000")
def clock(n: int) -> Trial:
    return Trial("scenario s(n) { wait n - 1; wait 1; return now }", f"s({n})", n)


@limit("running", 999_990, "budget of 1000000 statements", 1_000_001, 10**15)
def loop_in_an_action(n: int) -> Trial:
    return Trial("action a(n) { let sum = 0; repeat n { sum += 1 }; return sum }", f"a({n})", n)


def lowered(trial: Trial, *flags: str) -> Trial:
    """The same under a smaller limit, which is quicker to reach."""
    trial.command = ["eval", "pack.stat", trial.formula, *flags]
    return trial


@limit("running", 500_000, "budget of 10000000 steps of work for one call", 10_000_001, 10**15)
def loop_in_a_scenario(n: int) -> Trial:
    rules = "scenario s(n) { let sum = 0; repeat n { sum += 1 }; return sum }"
    return lowered(Trial(rules, f"s({n})", n), "--max-call-work", "1e7")


@limit("running", 10_000, "budget of 10000000 steps of work for one call", 40_000)
def large_formula_in_a_loop(n: int) -> Trial:
    rules = f"scenario s(n) {{ let sum = 0; repeat n {{ sum = sum{' + n' * 300} }}; return sum }}"
    return lowered(Trial(rules, f"s({n})", 300 * n * n), "--max-call-work", "1e7")


@limit("running", 10, "budget of 10000000 steps of work for one call", 13, 3_600_000)
def dice_in_a_timer(n: int) -> Trial:
    """A firing takes 800,000 steps."""
    rules = "input x = 0\nevery 1 ms { repeat 40 { x = 10000d6 } }\nscenario s(e: entity, n) { wait n ms; return n }"
    return lowered(Trial(rules, f"s(entity(), {n})", n), "--max-call-work", "1e7")


@limit("running", 10, "limit of 16 MiB of memory", 60)
def slimes(n: int) -> Trial:
    rules = "kind slime { every 1 second { let s = slime() } }\nscenario s(e: slime, n) { wait n; return n }"
    return lowered(Trial(rules, f"s(slime(), {n})", n), "--max-memory", "16")


@limit("running", 990, "limit of 1000 deep", 1_000, 10**9)
def actions_inside_actions(n: int) -> Trial:
    return Trial("action a(n) { if n == 0 { return 0 }; return 1 + a(n - 1) }", f"a({n})", n)


@limit("running", 490, "limit of 1000 deep, in a chain of handlers", 500, 10**9)
def handlers_inside_handlers(n: int) -> Trial:
    rules = f"event ping\npool a in 0..\non ping {{ a += 1; if a < {n} {{ emit ping }} }}\non start {{ emit ping }}"
    return Trial(rules, "entity().a", n)


@limit("running", 400_000, "budget of 1000000 statements, in a chain of handlers", 10**9)
def handlers_one_after_another(n: int) -> Trial:
    rules = f"pool a in 0..\non change a {{ if a < {n} {{ a += 1 }} }}\nscenario s(x: entity) {{ x.a = 1; return x.a }}"
    return Trial(rules, "s(entity())", n)


@limit("running", 199_000, "limit of 200000 deep", 200_000, 10**9)
def reads_inside_reads(n: int) -> Trial:
    return Trial("stat a(n = 0) = if n == 0 then 0 else 1 + a(n - 1)", f"entity().a({n})", n)


@limit("running", 20, "budget of 125000000 steps", 100)
def doubling_reads(n: int) -> Trial:
    return Trial("stat a(n = 0) = if n == 0 then 1 else a(n - 1) + a(n - 1)", f"entity().a({n})", 2**n)


@limit("running", 31_000, "limit of 16000000 values", 33_000)
def values_in_use(n: int) -> Trial:
    rules = f"stat a(n = 0, {each('p@ = 0', 249, ', ')}) = if n == 0 then 0 else 1 + a(n - 1)"
    return Trial(rules, f"entity().a({n})", n)


@limit("running", 64, "limit of 64 deep")
def conditions_inside_conditions(n: int) -> Trial:
    rules = "effect e0\n" + each("effect e@ { active when e~ }", n)
    return Trial(rules, f"(entity() with [e0, {each('e@', n, ', ')}]).e{n}", "true")


@limit("running", 1_000_001, "budget of 100000000 steps of work for one call", 10**9)
def timer_firings(n: int) -> Trial:
    """A scenario resumes an advance that stops at its million firings, until its own budget is spent."""
    rules = "pool a in 0..\nevery 1 { a += 1 }\nscenario s(x: entity, n) { wait n; return x.a }"
    return lowered(Trial(rules, f"s(entity(), {n})", n), "--max-call-work", "1e8")


@limit("tools", 1_000, "limit of 1000 states")
def odds_states(n: int) -> Trial:
    return Trial("", answer="}", command=["odds", "pack.stat", f"1d{n}", "--max-states", "1000", "--json"])


@limit("tools", 1_000, "limit of 2000000 states", 2_000_001, 10**9)
def odds_states_by_default(n: int) -> Trial:
    return Trial("", f"round(2 * mean(1d{n}))", n + 1)


@limit("tools", 1_000, "the limit is 1,000,000", 1_001, 10**9)
def sweep_cells(n: int) -> Trial:
    command = ["table", "pack.stat", "entity", "--over", f"a=1..{n}", "--over", "b=1..1000", "--column", "a * b"]
    return Trial("input a = 0\ninput b = 0", answer=f"{n},1000,{n * 1000}", command=[*command, "--format", "csv"])


@limit("tools", 40_000, "the limit is 40,000")
def chart_cells(n: int) -> Trial:
    command = ["table", "pack.stat", "entity", "--over", f"a=1..{n}", "--column", "2 * a", "--format", "svg"]
    return Trial("input a = 0", answer="</svg>", command=command)
