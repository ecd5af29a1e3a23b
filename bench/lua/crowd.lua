-- The row of bench/crowd.cpp.
local harness = dofile("bench/lua/harness.lua")
local below, one_in = harness.below, harness.one_in

local size = 100000
local flag_names = {
  "ringed", "agile", "braced", "stunned", "burdened", "running",
  "padded", "blessed", "hexed", "dazed", "warded", "rooted",
}
local units, levels, other_levels, evasions = {}, {}, {}, {}
for i = 1, size do
  levels[i] = 1.0 + below(30)
  other_levels[i] = levels[i] + 1
  local unit = {level = 1.0}
  unit.ring = 1 + below(8) * 0.125
  unit.padding = 0.0 + below(10)
  for _, name in ipairs(flag_names) do
    unit[name] = one_in(2)
  end
  units[i] = unit
end

local function evasion_of(unit)
  local value = 4 + unit.level
  if unit.ringed then value = value * unit.ring end
  if unit.agile then value = value * 4 end
  if unit.braced then value = value * 3 end
  if unit.stunned then value = value * 0.5 end
  if unit.burdened then value = value * 0.67 end
  if unit.running then value = value + unit.level * 0.5 end
  if unit.padded then value = value + unit.padding end
  if unit.blessed then value = value * 1.25 end
  if unit.hexed then value = value * 0.8 end
  if unit.dazed then value = value * 0.5 end
  if unit.warded and value < 12 then value = 12.0 end
  if unit.rooted and value > 90 then value = 90.0 end
  return value
end

-- As LuaJIT likes it: C structs, and flags of 0 or 1 in place of branches.
if arg[1] == "branchless" then
  local min, max = math.min, math.max
  local fields = "double level, ring, padding; uint8_t " .. table.concat(flag_names, ", ")
  local structs = require("ffi").new("struct { " .. fields .. "; }[?]", size + 1)
  for i, unit in ipairs(units) do
    for name, value in pairs(unit) do
      structs[i][name] = value
    end
  end
  units = structs
  function evasion_of(unit)
    local value = (4 + unit.level) * (1 + (unit.ring - 1) * unit.ringed) * (1 + 3 * unit.agile) * (1 + 2 * unit.braced)
    value = value * (1 - 0.5 * unit.stunned) * (1 - 0.33 * unit.burdened)
    value = value + unit.level * 0.5 * unit.running + unit.padding * unit.padded
    value = value * (1 + 0.25 * unit.blessed) * (1 - 0.2 * unit.hexed) * (1 - 0.5 * unit.dazed)
    return min(max(value, 12 * unit.warded), 1e9 - (1e9 - 90) * unit.rooted)
  end
end

harness.run(function()
  for i = 1, size do
    local unit = units[i]
    unit.level = levels[i]
    evasions[i] = evasion_of(unit)
  end
  levels, other_levels = other_levels, levels
end, {evasions}, size)
