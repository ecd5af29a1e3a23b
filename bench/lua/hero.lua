-- The row of bench/hero.cpp.
local harness = dofile("bench/lua/harness.lua")
local below, one_in = harness.below, harness.one_in
local floor, sqrt = math.floor, math.sqrt

local size = 100000
local weapons = {
  {tier = 1, accuracy = 1}, {tier = 2, accuracy = 1.32}, {tier = 3, accuracy = 1.28},
  {tier = 4, accuracy = 0.8}, {tier = 5, accuracy = 1}, {tier = 4, accuracy = 1, thrown = true},
}
local armors = {{tier = 1}, {tier = 2}, {tier = 3}, {tier = 4}, {tier = 5}}
local glyphs = {"none", "stone", "swiftness", "flow", "bulk", "obfuscation"}
local ring_bonuses = {"accuracy_bonus", "evasion_bonus", "haste_bonus", "might_bonus"}
local buffs = {
  "blessed", "hexed", "dazed", "paralysed", "stance", "crippled", "stamina", "haste", "freerunning", "slowed",
}

local function one_of(list)
  return list[1 + below(#list)]
end

local heroes, strengths, other_strengths = {}, {}, {}
for i = 1, size do
  strengths[i] = 10.0 + below(10)
  other_strengths[i] = strengths[i] + 1
  local hero = {level = 1.0 + below(30), strength = 10.0}
  hero.weapon = one_of(weapons)
  hero.weapon_level = below(7)
  hero.armor = one_of(armors)
  hero.armor_level = below(7)
  hero.augment = below(3)
  hero.glyph = one_of(glyphs)
  for _ = 1, 2 do
    local bonus = one_of(ring_bonuses)
    hero[bonus] = (hero[bonus] or 0) + below(5) + 1
  end
  for _, buff in ipairs(buffs) do
    hero[buff] = one_in(4) or nil
  end
  for _, place in ipairs({"in_water", "in_doorway", "enemy_near"}) do
    hero[place] = one_in(2) or nil
  end
  hero.evasive_armor = below(4)
  heroes[i] = hero
end

local function spare_strength(hero, gear, level)
  local relief = floor((sqrt(8 * level + 1) - 1) / 2)
  return hero.strength + (hero.might_bonus or 0) - ((gear.thrown and 7 or 8) + 2 * gear.tier - relief)
end

local function evasion_of(hero)
  local value = 4 + hero.level
  local spare = spare_strength(hero, hero.armor, hero.armor_level)
  if hero.evasion_bonus then value = value * 1.125 ^ hero.evasion_bonus end
  if hero.stance then value = value * 3 end
  if hero.paralysed then value = value * 0.5 end
  if spare < 0 then value = value * 0.67 ^ -spare end
  if hero.freerunning and spare > 0 then value = value + hero.evasive_armor * spare end
  if hero.augment ~= 0 then value = value + (hero.augment == 1 and 2 or -2) * (1 + hero.armor_level) end
  if hero.blessed then value = value * 1.25 end
  if hero.hexed then value = value * 0.8 end
  if hero.dazed then value = value * 0.5 end
  return hero.glyph == "stone" and 0 or value
end

local function speed_of(hero)
  local value = 1.0
  local spare = spare_strength(hero, hero.armor, hero.armor_level)
  local glyph = hero.glyph
  if hero.crippled then value = value / 2 end
  if hero.stamina then value = value * 1.5 end
  if hero.haste then value = value * 3 end
  if hero.haste_bonus then value = value * 1.2 ^ hero.haste_bonus end
  if spare < 0 then value = value / 1.2 ^ -spare end
  if glyph == "swiftness" and not hero.enemy_near then value = value * (1.2 + 0.04 * hero.armor_level) end
  if glyph == "flow" and hero.in_water then value = value * (1.2 + 0.04 * hero.armor_level) end
  if glyph == "bulk" and hero.in_doorway then value = value / 3 end
  if hero.freerunning then value = value * 2 end
  if hero.slowed then value = value * 0.5 end
  return value
end

local function accuracy_of(hero)
  local value = 9 + hero.level
  local weapon = hero.weapon
  local spare = spare_strength(hero, weapon, hero.weapon_level)
  if hero.accuracy_bonus then value = value * 1.3 ^ hero.accuracy_bonus end
  if hero.blessed then value = value * 1.25 end
  if hero.hexed then value = value * 0.8 end
  value = value * weapon.accuracy
  if weapon.thrown then value = value * 0.5 end
  if spare < 0 then value = value / 1.5 ^ -spare end
  return value
end

local evasions, speeds, accuracies = {}, {}, {}
harness.run(function()
  for i = 1, size do
    local hero = heroes[i]
    hero.strength = strengths[i]
    evasions[i] = evasion_of(hero)
    speeds[i] = speed_of(hero)
    accuracies[i] = accuracy_of(hero)
  end
  strengths, other_strengths = other_strengths, strengths
end, {evasions, speeds, accuracies}, size)
