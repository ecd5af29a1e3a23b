-- The main.lua of a copy of the example, whose own is game.lua. It presses keys, and reads what is drawn.
local lu = require("luaunit")
require("game")

local function screen()
  local texts, print_text = {}, love.graphics.print
  love.graphics.print = function(text, ...)
    texts[#texts + 1] = text
    print_text(text, ...)
  end
  love.update(0)
  love.draw()
  love.graphics.print = print_text
  return table.concat(texts, "\n")
end

local function health(name)
  return tonumber(screen():match(name .. "  (%d+) / "))
end

local function play()
  love.load()
  lu.assertStrContains(screen(), "Knight  56 / 56") -- 20 + 3 * 12

  love.keypressed("space")
  local orc = health("Orc")
  lu.assertTrue(orc >= 50 - 11 and orc <= 50 - 6) -- 1d6 + 12 / 2 - 1
  lu.assertStrContains(screen(), ("Orc: %d health"):format(orc - 50))
  love.update(2)
  lu.assertStrContains(screen(), "Rage x1, 3.0 s")

  love.keypressed("s")
  for _ = 1, 20 do love.keypressed("space") end
  screen()
  love.keypressed("space")
  lu.assertStrContains(screen(), "The fight is over")
  love.keypressed("l")
  lu.assertEquals(health("Orc"), orc)
  lu.assertStrContains(screen(), "Rage x1, 3.0 s")

  -- LÖVE reads its save folder before the game's own files.
  local rules = love.filesystem.read("rules/pack.stat")
  love.filesystem.createDirectory("rules")
  love.filesystem.write("rules/pack.stat", (rules:gsub("20 %+ 3", "40 + 3")))
  lu.assertStrContains(screen(), "The rules have changed")
  lu.assertStrContains(screen(), " / 76")
end

function love.run()
  local ok, problem = xpcall(play, debug.traceback)
  print(ok and "ok: the example plays in LÖVE " .. table.concat({ love.getVersion() }, ".", 1, 2) or problem)
  return function() return ok and 0 or 1 end
end
