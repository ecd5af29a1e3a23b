-- Times the attack of bench/arpg/game.stat, whose path is the argument, beside the same rules written by hand.
local statwright = require("statwright")

local MONSTERS, ROUNDS, RUNS = 200, 500, 7

local function total(creature, effect)
  local sum, buffs = 0, creature.buffs
  for i = 1, #buffs do
    if buffs[i].effect == effect then sum = sum + buffs[i].amount end
  end
  return sum
end

local function find(creature, effect)
  local buffs = creature.buffs
  for i = 1, #buffs do
    if buffs[i].effect == effect then return buffs[i] end
  end
end

local function hurt(victim, amount)
  local top = 1e9 + 10 * victim.level + total(victim, "tough")
  victim.hp = math.min(math.max(victim.hp - amount, 0), top)
  if victim.hp < top / 2 and not victim.wounded then victim.rage = victim.rage + 10 end
  victim.wounded = victim.hp < top / 2
end

local function attack(a, d)
  local accuracy = 80 + 2 * a.level
  if math.random() >= accuracy / (accuracy + 10 + d.level) then return 0 end
  local amount = 5 + a.strength * (1 + total(a, "frenzy")) + total(a, "added")
  if math.random() < a.crit_chance then amount = amount * 2 end
  amount = amount * 100 / (100 + d.armor - total(d, "sunder"))
  local thorns = find(d, "thorns")
  if thorns then hurt(a, amount * thorns.amount) end
  hurt(d, amount)
  local bleed = find(d, "bleed")
  if not bleed then
    bleed = { effect = "bleed", stacks = 0 }
    d.buffs[#d.buffs + 1] = bleed
  end
  bleed.amount, bleed.ends, bleed.source, bleed.stacks = amount / 10, 6, a, math.min(bleed.stacks + 1, 5)
  return amount
end

local function creature(level, buffs)
  return { level = level, strength = 10, armor = 50, crit_chance = 0.1, hp = 1e9, rage = 0, buffs = buffs }
end

-- Prints the best time of one call of `work`, and gives the mean of its results.
local function measure(title, work, targets)
  local best, sum = math.huge, 0
  for _ = 1, RUNS do
    local start = os.clock()
    for _ = 1, ROUNDS do
      for i = 1, MONSTERS do sum = sum + work(targets[i]) end
    end
    best = math.min(best, os.clock() - start)
  end
  print(("%-24s %6.0f ns"):format(title, 1e9 * best / (ROUNDS * MONSTERS)))
  return sum / (RUNS * ROUNDS * MONSTERS)
end

local world = statwright.load(arg[1]):world()
local hero, knight = world:create("creature", { level = 12 }), creature(12, {})
local monsters, brutes = {}, {}
for i = 1, MONSTERS do
  monsters[i] = world:create("brute", { level = 1 + i % 20 })
  brutes[i] = creature(1 + i % 20, {
    { effect = "tough", amount = 40 },
    { effect = "thorns", amount = 0.05 },
    { effect = "frenzy", amount = 0.2 },
  })
end

local expected = measure("attack, in Lua", function(brute) return attack(knight, brute) end, brutes)
local dealt = measure("attack, by the rules", function(it) return world:call("attack", hero, it) end, monsters)
assert(math.abs(dealt / expected - 1) < 0.01, "the two do not deal the same damage")
measure("reading a stat", function(monster) return monster.evasion end, monsters)
