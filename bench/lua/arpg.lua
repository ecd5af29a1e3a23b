-- bench/arpg/game.stat written by hand, for LuaJIT. Its argument is the row.
local bit = require("bit")
local ffi = require("ffi")

local band, bnot, bor, bxor, lshift, rshift = bit.band, bit.bnot, bit.bor, bit.bxor, bit.lshift, bit.rshift
local SUNDER, THORNS, BLEED, TOUGH, FRENZY, ADDED, INCREASED, MORE = 1, 2, 3, 4, 5, 6, 7, 8
local now, difficulty, kills, notices = 0, 1, 0, 0
local changed, changed_count = {}, 0

-- The engine's generator, SplitMix64. Its state lies in an array, so that no draw allocates.
local function word(high, low)
  return bor(lshift(ffi.new("uint64_t", high), 32), ffi.new("uint64_t", low))
end
local GOLDEN, FIRST, SECOND = word(0x9E3779B9, 0x7F4A7C15), word(0xBF58476D, 0x1CE4E5B9), word(0x94D049BB, 0x133111EB)
local seed = ffi.new("uint64_t[1]")

local function chance(probability)
  local x = seed[0] + GOLDEN
  seed[0] = x
  x = bxor(x, rshift(x, 30)) * FIRST
  x = bxor(x, rshift(x, 27)) * SECOND
  return tonumber(rshift(bxor(x, rshift(x, 31)), 11)) * 2 ^ -53 < probability
end

local function buff(type, amount, ends, source, needs)
  ends, source, needs = ends or 1e300, source or false, needs or 0
  return { type = type, amount = amount, ends = ends, source = source, needs = needs, stacks = 1 }
end

local function total(creature, type)
  local sum, buffs = 0, creature.buffs
  for i = 1, #buffs do
    if buffs[i].type == type then sum = sum + buffs[i].amount end
  end
  return sum
end

local function find(creature, type)
  local buffs = creature.buffs
  for i = 1, #buffs do
    if buffs[i].type == type then return buffs[i], i end
  end
end

local function strength(creature) return creature.strength * (1 + total(creature, FRENZY)) end
local function armor(creature) return creature.armor - total(creature, SUNDER) end
local function max_hp(creature) return 1e9 + 10 * creature.level + total(creature, TOUGH) end

local function creature(level, base_strength, rage, buffs)
  local made = {
    level = level, strength = base_strength, armor = 50, crit_chance = 0.1, hp = 0, rage = rage,
    wounded = false, exposed = false, hp_changed = false, buffs = buffs,
  }
  made.hp = max_hp(made)
  return made
end

local function brute(level)
  return creature(level, 14, 5, { buff(TOUGH, 40), buff(THORNS, 0.05), buff(FRENZY, 0.2, now + 30) })
end

local function damage(of, tags)
  local added, increased, more, buffs = 0, 0, 1, of.buffs
  for i = 1, #buffs do
    local each = buffs[i]
    if band(each.needs, bnot(tags)) == 0 then
      if each.type == ADDED then
        added = added + each.amount
      elseif each.type == INCREASED then
        increased = increased + each.amount
      elseif each.type == MORE and not of.wounded then
        more = more * (1 + each.amount)
      end
    end
  end
  return (5 + strength(of) + added) * (1 + increased) * more
end

local function check_armor(of)
  local exposed = armor(of) < 0
  if exposed and not of.exposed then of.rage = of.rage + 1 end
  of.exposed = exposed
end

local function hurt(victim, amount)
  local top = max_hp(victim)
  victim.hp = math.min(math.max(victim.hp - amount, 0), top)
  local wounded = victim.hp < top / 2
  if wounded and not victim.wounded then victim.rage = victim.rage + 10 end
  victim.wounded = wounded
  if not victim.hp_changed then
    victim.hp_changed = true
    changed_count = changed_count + 1
    changed[changed_count] = victim
  end
end

local hero = creature(12, 10, 0, {})
local monsters, results = {}, {}
local rows = {}

function rows.debuff(i, victim)
  local old = find(victim, SUNDER)
  if old then
    old.amount, old.ends, old.source = i % 53, now + 2 + i % 3, hero
  else
    victim.buffs[#victim.buffs + 1] = buff(SUNDER, i % 53, now + 2 + i % 3, hero)
    victim.rage = victim.rage + 1
  end
  check_armor(victim)
  local left = armor(victim)
  local _, position = find(victim, SUNDER)
  table.remove(victim.buffs, position)
  check_armor(victim)
  return left
end

function rows.context(i) return damage(hero, i * 37 % 256) end

function rows.attack(_, defender)
  local accuracy = 80 + 2 * hero.level
  if not chance(accuracy / (accuracy + (10 + defender.level))) then return 0 end
  local amount = damage(hero, 0)
  if chance(hero.crit_chance) then amount = amount * 2 end
  amount = amount * (100 / (100 + armor(defender)))
  local thorns = find(defender, THORNS)
  if thorns then hurt(hero, amount * thorns.amount) end
  hurt(defender, amount)
  local old = find(defender, BLEED)
  if old then
    old.amount, old.ends, old.source, old.stacks = amount / 10, now + 6, hero, math.min(old.stacks + 1, 5)
  else
    defender.buffs[#defender.buffs + 1] = buff(BLEED, amount / 10, now + 6, hero)
  end
  return amount
end

-- A game keeps what it creates somewhere, so the tables are really made.
local spawned = {}
function rows.spawn(i)
  spawned[1] = brute(1 + i % 20)
  kills = kills + 1
  return spawned[1].hp
end

function rows.zone(i, monster)
  if i == 0 then difficulty = difficulty + 1 end
  return (monster.level + strength(monster) / 2) * (1 + difficulty / 10)
end

local row = arg[1]
local size = row == "zone" and 10000 or 200
for i = 1, size do monsters[i] = brute(1 + (i - 1) % 20) end
for i = 0, row == "context" and 11 or -1 do
  local needs = bor(lshift(1, i % 8), i < 8 and 0 or lshift(1, i % 3))
  hero.buffs[i + 1] = buff(ADDED + i % 3, (1 + i) / 16, nil, nil, needs)
end

local work = rows[row]
local function step()
  for i = 1, size do results[i] = work(i - 1, monsters[i]) end
  for i = 1, changed_count do
    changed[i].hp_changed = false
    if changed[i] ~= hero then notices = notices + 1 end
  end
  changed_count = 0
end

for _ = 1, 3 do step() end
local function show(value) io.write(string.format("%.17g\n", value)) end
for i = 1, size do show(results[i]) end
for i = 1, size do
  show(monsters[i].hp)
  show(monsters[i].rage)
end
for _, value in ipairs({ hero.hp, kills, notices }) do show(value) end

-- One step is too short for the clock, so it gives the best of several runs of many.
local steps, best = 40000 / size, math.huge
for _ = 1, 10 do
  local start = os.clock()
  for _ = 1, steps do step() end
  best = math.min(best, (os.clock() - start) / steps)
end
show(best)
