-- Runs in a folder that has `rules`, `packs` and `determinism`.
local lu = require("luaunit")
local statwright = require("statwright")

local rules = statwright.load("rules")
local world, hero, orc

local function fails(text, work, ...)
  lu.assertErrorMsgContains(text, work, ...)
end

local function drain(format)
  local lines = {}
  for notice in world:notices() do lines[#lines + 1] = format(notice) end
  return lines
end

local test = {}

function test.setUp()
  world = rules:world({ seed = 1 })
  hero, orc = world:create("creature", { strength = 12 }), world:create("wolf")
end

function test.test_members_are_fields()
  lu.assertEquals({ hero.max_hp, hero.hp, orc.max_hp }, { 80, 80, 40 })
  hero.strength = 2
  lu.assertEquals({ hero.max_hp, hero.hp }, { 30, 30 })
  hero.hp = hero.hp - 7.5
  lu.assertEquals(hero.hp, 22.5)
  lu.assertEquals(tostring(hero.strength), "2")
  lu.assertEquals({ hero:bounds("hp"), orc:kind_name() }, { { low = 0, high = 30 }, "creature" })
  world:globals().difficulty = 3
  lu.assertEquals(world:globals().difficulty, 3)
end

function test.test_values_have_their_own_types()
  lu.assertEquals({ hero.flying, hero.mood, hero.wards, hero.weapon }, { false, nil, {}, "1d4" })
  hero.flying, hero.mood, hero.wards, hero.readied = true, "cold", { "cold", "fire", "cold" }, "haste"
  lu.assertEquals({ hero.flying, hero.mood, hero.wards, hero.readied }, { true, "cold", { "fire", "cold" }, "haste" })
  hero.mood = nil
  lu.assertNil(hero.mood)
  for typed, held in pairs({
    ["2D6+1"] = "2d6 + 1", [" d4 + 2d6 - 3 "] = "2d6 + 1d4 - 3", ["7"] = "7", ["3-7"] = "1d5 + 2", ["1 - 6"] = "1d6",
  }) do
    hero.weapon = typed
    lu.assertEquals(hero.weapon, held)
  end
  for _, typed in ipairs({ "", "d", "2d6 3", "2d6 +", "1d4 - 1d6", "1d4+1d6+1d8", "99999999999d6", "1.5", "7-3" }) do
    fails("write dice as", function() hero.weapon = typed end)
  end
end

function test.test_contexts_and_cells()
  lu.assertEquals({ hero.accuracy, hero:get("accuracy", 3), hero:get("accuracy", { distance = 4 }) }, { 60, 20, 15 })
  hero["resist(cold)"] = 0.3
  lu.assertEquals({ hero:get("resist", "cold"), hero:shown("resist(cold)"), hero["resist(fire)"] }, { 0.3, "30%", 0 })
end

function test.test_an_entity_is_one_value()
  hero.target = orc
  lu.assertTrue(rawequal(hero.target, orc))
  lu.assertEquals(({ [orc] = "the orc" })[world:entities()[2]], "the orc")
  hero:link("pets", orc)
  lu.assertTrue(#hero.pets == 1 and hero.pets[1] == orc)
  hero:unlink("pets", orc)
  hero.target = nil
  lu.assertEquals({ hero.pets, hero.target }, { {} })
end

function test.test_effects()
  local rage = hero:apply("rage", { bonus = 1 }, orc)
  lu.assertTrue(hero:apply("rage", { bonus = 1 }, orc) == rage)
  world:advance(2.5)
  lu.assertEquals({ hero.strength, hero:base("strength"), rage.stacks, world:now() }, { 14, 12, 2, 2.5 })
  local info = rage:inspect()
  lu.assertEquals({ info.label, info.remaining, info.max_stacks }, { "Rage – 激怒", 7.5, 3 })
  lu.assertTrue(info.source == orc)
  rage.bonus = 3
  rage:set_remaining(math.huge)
  world:advance(100)
  lu.assertEquals(hero.strength, 18)
  lu.assertEquals({ hero:remove_all("rage", hero), hero:remove_all(nil, orc) }, { 0, 1 })
  lu.assertEquals({ rage:exists(), hero:effects() }, { false, {} })
end

function test.test_loot()
  local amulet = hero:add_modifiers({
    { member = "max_hp", operator = "increased by", amount = 0.5, label = "Amulet" },
    { member = "accuracy", operator = "+=", amount = 5, context = { distance = 2 } },
  })
  lu.assertEquals({ hero.max_hp, hero.accuracy, hero:get("accuracy", 2) }, { 120, 60, 35 })
  amulet:set_user_data(2 ^ 53 - 1)
  lu.assertEquals({ amulet:inspect().label, amulet:user_data() }, { "Amulet", 2 ^ 53 - 1 })
  amulet:remove()
  lu.assertEquals(hero.max_hp, 80)
  lu.assertEquals(world:roll_arguments("loot", 7), world:roll_arguments("loot", 7))
  lu.assertNotEquals(world:roll_arguments("loot", 7), world:roll_arguments("loot", 8))
  lu.assertEquals(hero:apply("loot", world:roll_arguments("loot", 7)).icon, "gem.png")
end

function test.test_actions_events_and_rolls()
  lu.assertEquals(world:call("hit", hero, orc), 5)
  lu.assertEquals(world:call("hit", { d = orc, a = hero, amount = 1 }), 1)
  lu.assertEquals({ orc.hp, world:call("is_strong", orc), world:call("rest", orc) }, { 34, false, true })
  lu.assertEquals(orc:emit("struck", { amount = 2 }), { args = { amount = 2 }, cancelled = false })
  local blow = hero:roll("damage")
  lu.assertTrue(blow >= 13 and blow <= 18)
end

function test.test_a_refusal_is_an_answer()
  local done, reason = world:call("rest", hero)
  lu.assertEquals({ done, reason }, { nil, "you are not tired" })
  lu.assertEquals(select(2, hero:apply("maul")), "too heavy")
  local dagger = hero:apply("dagger")
  local refusal = select(3, hero:apply("dagger"))
  lu.assertEquals({ refusal.kind, refusal.slot, refusal.instance == dagger }, { "slot", "hand", true })
end

function test.test_a_fault_is_an_error_with_both_places()
  hero.parts = 0
  fails("module_test.lua:", function() return hero.share + 1 end)
  fails("rules/pack.stat:", function() return hero.share end)
  hero:apply("curse")
  world:advance(1)
  lu.assertStrContains(world:poll().fault.message, "zero")
end

function test.test_slips_are_named()
  local circle = {}
  circle.a, circle.b = circle, circle
  local stranger = rules:world():create("wolf")
  for text, slip in pairs({
    ["`creature` has no member `strenght`"] = function() hero.strenght = 3 end,
    ["`strength` must be a number, not a string"] = function() hero.strength = "12" end,
    ["`flying` must be a bool, not a number"] = function() hero.flying = 0 end,
    ["`element` has no constant `ice`"] = function() hero.wards = { "ice" } end,
    ["no kind or preset `dragon`"] = function() world:create("dragon") end,
    ["`rage` has no parameter `power`"] = function() hero:apply("rage", { power = 1 }) end,
    ["too many arguments for `rest`"] = function() world:call("rest", hero, orc) end,
    ["not something of another world"] = function() hero.target = stranger end,
    ["not a function"] = function() hero.target = print end,
    ["nests so deeply"] = function() hero.wards = circle end,
    ["a list with gaps"] = function() hero.wards = { [2] = "fire" } end,
    ["call it with `:`"] = function() hero.apply("rage") end,
    ["`sead` is not an option"] = function() rules:world({ sead = 1 }) end,
    ["must be a whole number"] = function() world:reseed(0.5) end,
    ["a time must be 0 or more"] = function() world:advance(-1) end,
    ["`link` and `unlink`"] = function() hero.pets = { orc } end,
    ["`pets` is a list"] = function() world:create("wolf", { pets = { orc } }) end,
    ["only the rules can give"] = function() hero:apply("loot", { icon = "mine.png" }) end,
    ["`max_hp` is computed"] = function() world:subscribe("max_hp") end,
    ["no member `glod`"] = function() world:share("glod", "owner") end,
    ["the name of the effect must be a string"] = function() hero:remove_all() end,
    ["no snapshot"] = function() world:restore(3) end,
    ["no member or event `hpp`"] = function() world:subscribe("hpp") end,
  }) do
    local before = world:hash()
    fails(text, slip)
    lu.assertEquals(world:hash(), before)
  end
  fails("strength", function() hero.strength = 0 / 0 end)
  orc:destroy()
  fails("no longer exists", function() return orc.hp end)
end

function test.test_notices()
  world = rules:world({ notices = { "started", "ended", "phase" } })
  hero, orc = world:create("creature"), world:create("wolf")
  orc:apply("thorns")
  world:poll()
  world:subscribe("hp")
  world:call("hit", hero, orc)
  lu.assertEquals(
    drain(function(n) return { n.entity == hero, n.before, n.after, n.cause, n.source == hero } end),
    { { true, 70, 68, "thorns", false }, { false, 40, 35, "hit", true } }
  )
  hero:watch("mood")
  hero:apply("hangover")
  world:advance(5)
  hero.mood = "fire"
  lu.assertEquals(drain(function(n) return { n.kind, n.name, n.time, n.after or n.reason } end), {
    { "started", "hangover", 0 },
    { "phase", "hangover", 2, "dull" },
    { "ended", "hangover", 5, "expired" },
    { "changed", "mood", 5, "fire" },
  })
  local dagger = hero:apply("dagger", nil, orc)
  dagger:set_user_data(3)
  hero:set_user_data(1)
  orc:set_user_data(2)
  world:poll()
  dagger:remove()
  local ended = world:poll()
  lu.assertEquals({ ended.user_data, ended.source_user_data, ended.instance_user_data }, { 1, 2, 3 })
end

function test.test_tooltips_and_explanations()
  local found = {}
  for _, line in ipairs(hero:tooltip("maul").children) do found[line.role] = found[line.role] or line end
  lu.assertEquals({ found.modifier.amount.low, found.modifier.operator }, { 14, "+=" })
  lu.assertStrContains(hero:tooltip("maul").report, "too heavy")
  hero:apply("dagger")
  local whole = hero:explain("attack")
  lu.assertEquals({ whole.shown, whole.children[2].children[1].label }, { "3", "Dagger" })
  local aura = hero:tooltip("howl").children[1]
  lu.assertEquals({ aura.role, aura.children[1].text }, { "aura", "+1 Attack" })
end

function test.test_what_is_read_twice_is_listed_once()
  local text = "input a0 = 1"
  for i = 1, 20 do
    text = text .. ("\nstat bN = aP\nstat cN = aP\nstat aN = bN + cN"):gsub("%u", { N = i, P = i - 1 })
  end
  local function count(line)
    local lines = 1
    for _, child in ipairs(line.children) do lines = lines + count(child) end
    return lines
  end
  local whole = statwright.parse(text):world():create("entity"):explain("a20", nil, 16)
  lu.assertEquals({ whole.after.low, count(whole) }, { 2 ^ 20, select(2, whole.report:gsub("\n", "")) })
end

function test.test_batches_and_previews()
  local function swap()
    hero.strength = 1
    hero.strength = 12
  end
  lu.assertTrue(world:batch(swap))
  lu.assertEquals(hero.hp, 80)
  lu.assertEquals({ world:batch(function() hero.strength = 3; return hero:apply("maul") end) }, {
    nil, "too heavy", select(3, hero:apply("maul")),
  })
  fails("oops", world.batch, world, function() hero.strength = 3; error("oops") end)
  lu.assertEquals(hero.strength, 12)
  local function try_on() return hero:apply("maul") and hero.attack end
  lu.assertEquals(world:preview(try_on, { ignore_requirements = true }), 14)
  lu.assertEquals(hero.attack, 0)
  lu.assertFalse((coroutine.resume(coroutine.create(function() world:preview(coroutine.yield) end))))
  lu.assertIsString(world:save())
end

function test.test_crowds()
  world:set_many({ hero, orc }, "strength", { 1, 2 })
  lu.assertEquals(world:get_many({ orc, hero }, "max_hp"), { 30, 25 })
  lu.assertEquals(world:get_many({}, "max_hp"), {})
  fails("one value for each", world.set_many, world, { hero }, "strength", {})
end

function test.test_saves_and_snapshots()
  hero:apply("rage")
  hero:set_user_data(7)
  local save, hash = world:save(), world:hash()
  world:snapshot(5)
  hero:destroy()
  world:restore(5)
  lu.assertEquals({ hero.strength, world:hash() }, { 16, hash })

  local later = rules:world()
  fails("save", later.load, later, save:sub(1, -2))
  later:load(save)
  lu.assertEquals({ later:hash(), later:entities()[1]:user_data() }, { hash, 7 })
  lu.assertEquals(later:load_entity(world:save(hero)).strength, 16)
end

function test.test_reload()
  world = statwright.parse("input a = 1\ninput b = 0\nstat c = a * 2"):world()
  hero = world:create("entity", { a = 4, b = 1 })
  lu.assertEquals(hero.c, 8)
  local edited = statwright.parse("stat c = a * 3\ninput a = 1")
  fails("`entity.b`", world.reload, world, edited)
  world:reload(edited, { drop_misfits = true })
  lu.assertEquals({ hero.c, #world:misfits(), hero:has("b") }, { 12, 1, false })
end

function test.test_replication()
  local client, replica = world:add_client(), rules:world({ replica = true })
  local function exchange()
    assert(world:read_reply(client, replica:write_reply()))
    for request in function() return world:next_request(client) end do world:answer(client, request.args.a == hero) end
    assert(replica:read_update(world:write_update(client)))
  end
  world:show(client, hero, "owned")
  world:show_others(client, "seen")
  world:share("parts", "owner")
  world:subscribe_client(client, "hp")
  exchange()
  local me, foe = replica:entity_by_net_id(hero:net_id()), replica:entity_by_net_id(orc:net_id())
  lu.assertEquals({ me.parts, foe.hp }, { 1, 40 })
  fails("parts", function() return foe.parts end)
  hero:apply("whole")
  orc:apply("whole")
  exchange()
  lu.assertFalse(me:effects()[1]:inspect().rests_on_secret)
  lu.assertTrue(foe:effects()[1]:inspect().rests_on_secret)

  replica:predict("hit", me, foe)
  replica:ask("hit", foe, me)
  lu.assertEquals({ foe.hp, orc.hp }, { 35, 40 })
  orc.hp = 20
  exchange()
  lu.assertEquals({ foe.hp, me.hp }, { 15, 80 })
  local told = {}
  for notice in replica:notices() do
    if notice.kind == "corrected" then told[#told + 1] = notice.after end
    if notice.kind == "answered" then told[#told + 1] = notice.carried_out end
  end
  lu.assertEquals(told, { 15, true, false })
  lu.assertEquals(select(3, world:read_reply(client, "noise")).status, "bad_packet")
end

function test.test_rules()
  lu.assertEquals(rules:about().files, { "rules/pack.stat", "rules/parts/gear.stat", "rules/parts/gear.csv" })
  lu.assertEquals(rules:list("effect", "gear")[2].label, "Maul")
  lu.assertEquals({ rules:find("member", "strength", "wolf").high, rules:find("effect", "nothing") }, { 20 })
  lu.assertEquals(rules:fields("maul"), { bonus = 14, needs = 16 })
  lu.assertEquals(rules:fields("element", "fire"), { color = "red" })
  lu.assertEquals(rules:constant("greeting_cost"), 3)
  lu.assertEquals(statwright.load("rules", { selection = "+hard" }):world():create("creature").strength, 15)
  fails("mine.stat:1:10", statwright.parse, "stat a = b", { name = "mine.stat" })
end

function test.test_another_language()
  local file = assert(io.open("rules/de.po", "rb"))
  world:reload(statwright.load("rules", { translation = file:read("*a") }))
  file:close()
  lu.assertEquals(select(2, hero:apply("maul")), "zu schwer")
end

function test.test_a_reader()
  local files = { ["zip://game/pack.stat"] = "use base", ["zip://packs/base/pack.stat"] = "const a = 1" }
  local function read(path) return files[path], "not in the zip" end
  lu.assertEquals(statwright.load("zip://game", { read = read, folders = { "zip://packs" } }):constant("a"), 1)
  fails("not in the zip", statwright.load, "zip://other", { read = read })
  fails("unplugged", statwright.load, "game", { read = function() error("unplugged") end })
end

function test.test_a_decimal_comma_in_the_locale()
  lu.assertEquals(os.setlocale("de_DE.UTF-8", "numeric"), "de_DE.UTF-8")
  local ok, shown = pcall(function()
    local it = statwright.parse("input a = 1.5\ninput b = 2.25 shown with 1 decimal"):world():create("entity")
    return { it:shown("a"), it:shown("b") }
  end)
  os.setlocale("C", "numeric")
  lu.assertEquals({ ok, shown }, { true, { "1.5", "2.3" } })
end

function test.test_an_entity_keeps_its_world_and_no_longer()
  local weak = setmetatable({}, { __mode = "v" })
  local function spawn()
    weak.world = statwright.load("rules"):world()
    return weak.world:create("wolf")
  end
  local kept = { spawn() }
  collectgarbage()
  lu.assertEquals(kept[1].hp, 40)
  kept[1] = nil
  collectgarbage()
  collectgarbage()
  lu.assertNil(weak.world)
end

function test.test_closing()
  world:batch(function() world:close() end)
  world:close()
  fails("closed", function() return hero.hp end)
  fails("closed", world.create, world, "wolf")
end

-- The game of tests/determinism/host/game.h.
function test.test_the_hash_of_every_target()
  local count = 0
  for line in io.lines("determinism/hashes.txt") do
    local name, hash = line:match("(%S+) (%S+)")
    local scenario = statwright.load("determinism/" .. name .. ".stat", { folders = { "packs", "determinism" } })
    world = scenario:world({ seed = 2024 })
    assert(world:call("setup"))
    for _ = 1, 2000 do
      lu.assertNotNil(world:call("play"))
      world:advance(7 / 3)
      for notice in world:notices() do lu.assertNil(notice.fault) end
    end
    lu.assertEquals(world:hash(), hash, name)
    count = count + 1
  end
  lu.assertTrue(count > 0)
end

local runner = lu.LuaUnit.new()
runner:setOutputType("text")
os.exit(runner:runSuiteByInstances({ { "module", test } }), true)
