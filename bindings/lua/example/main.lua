-- A fight in LÖVE. Space attacks, S saves and L loads. Edit the rules while it runs.
local statwright = require("statwright")

local world, knight, orc
local log, written = {}, {}

local function say(text)
  table.insert(log, 1, text)
  log[8] = nil
end

local function modified(path)
  return (love.filesystem.getInfo(path) or {}).modtime or 0
end

local function load_rules()
  return statwright.load("rules", {
    read = function(path)
      written[path] = modified(path)
      return love.filesystem.read(path)
    end,
  })
end

local function reload_if_edited()
  for path, time in pairs(written) do
    if modified(path) ~= time then
      written[path] = modified(path)
      local ok, problem = pcall(function() world:reload(load_rules()) end)
      return say(ok and "The rules have changed" or problem)
    end
  end
end

local function attack(attacker, defender)
  local done, reason = world:call("attack", attacker, defender)
  if not done then say(reason) end
  return done
end

local function name_of(fighter)
  return fighter == knight and "Knight" or "Orc"
end

function love.load()
  world = load_rules():world({ seed = os.time() })
  world:subscribe("hp")
  knight, orc = world:create("knight"), world:create("orc")
end

function love.update(dt)
  world:advance(dt)
  for notice in world:notices() do
    if notice.kind == "stored" then
      say(("%s: %+g health"):format(name_of(notice.entity), notice.after - notice.before))
    elseif notice.kind == "fault" then
      say(notice.fault.text)
    end
  end
  reload_if_edited()
end

function love.keypressed(key)
  if key == "space" then
    if attack(knight, orc) then attack(orc, knight) end
  elseif key == "s" then
    assert(love.filesystem.write("fight.save", world:save()))
  elseif key == "l" and love.filesystem.getInfo("fight.save") then
    local bytes = love.filesystem.read("fight.save")
    world:load(bytes)
    knight, orc = unpack(world:entities())
  end
end

local function draw_fighter(fighter, x)
  love.graphics.print(("%s  %s / %s"):format(name_of(fighter), fighter:shown("hp"), fighter:shown("max_hp")), x, 20)
  love.graphics.rectangle("line", x, 40, 300, 16)
  love.graphics.rectangle("fill", x, 40, 300 * fighter.hp / fighter.max_hp, 16)
  for i, buff in ipairs(fighter:effects()) do
    local info = buff:inspect()
    love.graphics.print(("%s x%d, %.1f s"):format(info.label, info.stacks, info.remaining), x, 46 + 18 * i)
  end
  love.graphics.print(fighter:explain("damage").report, x, 120)
end

function love.draw()
  draw_fighter(knight, 20)
  draw_fighter(orc, 420)
  love.graphics.print(table.concat(log, "\n"), 20, 320)
end
