-- The Lua side of add_script in bench/harness.h. The data stays in Lua, so no time goes on calls to or from a host.
local harness = {}

-- The same numbers as Dice in bench/engine.h.
local state = 20240505

function harness.below(limit)
  state = state * 16807 % 2147483647
  return state % limit
end

function harness.one_in(times)
  return harness.below(times) == 0
end

local function best_time(step, steps)
  local best = math.huge
  for _ = 1, steps do
    local start = os.clock()
    step()
    best = math.min(best, os.clock() - start)
  end
  return best
end

-- Prints the columns after three steps, then the time of one. Random branches defeat LuaJIT's tracing, so it gets the
-- better of its compiler and its interpreter. Higher limits on traces only add minutes of compiling.
function harness.run(step, columns, size)
  local best = best_time(step, 3)
  for _, column in ipairs(columns) do
    for i = 1, size do
      io.write(string.format("%.17g\n", column[i]))
    end
  end
  if jit then
    best = math.min(best, best_time(step, 3))
    jit.flush()
    jit.off()
    best = math.min(best, best_time(step, 2))
  end
  print(best)
end

return harness
