-- The language server, as a user of Neovim meets it. editors/test runs this in an empty folder.
local root = vim.fn.getcwd() .. "/my game é"

local function write(name, lines, line_end)
  vim.fn.mkdir(vim.fs.dirname(root .. "/" .. name), "p")
  local file = assert(io.open(root .. "/" .. name, "wb"))
  file:write(table.concat(lines, line_end or "\n"), line_end or "\n")
  file:close()
end

local function read(name)
  local file = assert(io.open(root .. "/" .. name, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

local function same(found, wanted)
  assert(vim.deep_equal(found, wanted), ("wanted %s, but found %s"):format(vim.inspect(wanted), vim.inspect(found)))
end

local function eventually(look, wanted)
  vim.wait(20000, function() return vim.deep_equal(look(), wanted) end, 10)
  same(look(), wanted)
end

local function open(name)
  vim.cmd.edit(vim.fn.fnameescape(root .. "/" .. name))
  eventually(function() return #vim.lsp.get_clients({ bufnr = 0 }) end, 1)
  return vim.api.nvim_get_current_buf()
end

-- Puts the cursor on the first letter of a text in the current buffer.
local function go_to(text)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search("\\V\\C" .. text, "cW") > 0, text)
end

local function ask(method, more)
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), more or {})
  local buffer = vim.api.nvim_get_current_buf()
  local reply = assert(vim.lsp.get_clients({ bufnr = buffer })[1]:request_sync(method, params, 20000, buffer))
  return reply.result, reply.err
end

local function here()
  return { vim.fs.basename(vim.api.nvim_buf_get_name(0)), vim.fn.line("."), vim.fn.expand("<cword>") }
end

-- Each as the text that it underlines.
local function marks(buffer)
  return function()
    local found = vim.diagnostic.get(buffer)
    table.sort(found, function(a, b) return a.lnum < b.lnum end)
    return vim.tbl_map(function(mark)
      local line = vim.api.nvim_buf_get_lines(buffer, mark.lnum, mark.lnum + 1, false)[1] or ""
      return line:sub(mark.col + 1, mark.end_col)
    end, found)
  end
end

local function names(list, key) return vim.tbl_map(function(item) return item[key] end, list) end

write("pack.stat", {
  'use "parts/base 1.stat"',
  'presets creature from "monsters.csv"',
  'test "😀 é" { expect giant_rat.max_hp * crit == 16 }',
})
write("parts/base 1.stat", {
  "## What a *critical* hit multiplies by.",
  "const crit = 1 + 100%",
  'kind creature "😀" { input max_hp = 1; input speed = 1 }',
}, "\r\n")
write("monsters.csv", { "name,Max HP", "Giant Rat,8" }, "\r\n")
write("mods/quick.stat", { "use phoenix", "preset quick = zmeja" })

local cases = {}
local function case(name, run) table.insert(cases, { name, run }) end

case("errors of every stage appear as they are typed, and go", function()
  local buffer = open("pack.stat")
  vim.api.nvim_buf_set_lines(0, -1, -1, true, { "stat a = (1 + 2", 'stat b "😀" = nowhere', "stat c: bool = 1 + 1" })
  eventually(marks(buffer), { "(", "nowhere", "1 + 1" })
  vim.api.nvim_buf_set_lines(0, 4, -1, true, {})
  eventually(marks(buffer), { "(" })
end)

case("hover, on a file that does not load", function()
  go_to("crit")
  local text = ask("textDocument/hover").contents.value
  same(text, "```stat\nconst crit: number = 2\n```\n\nWhat a \\*critical\\* hit multiplies by.")
end)

case("completion in a half-typed line", function()
  vim.api.nvim_buf_set_lines(0, 3, -1, true, { "fn f(c: creature) = max(1, c.sp" })
  vim.api.nvim_win_set_cursor(0, { 4, 99 })
  same(names(ask("textDocument/completion"), "label"), { "max_hp", "speed" })
  vim.api.nvim_buf_set_lines(0, 3, -1, true, {})
  eventually(marks(0), {})
end)

case("definitions, in a file with Windows line ends and in a sheet", function()
  go_to("max_hp")
  vim.lsp.buf.definition()
  eventually(here, { "base 1.stat", 3, "max_hp" })
  open("pack.stat")
  go_to("giant_rat")
  vim.lsp.buf.definition()
  eventually(here, { "monsters.csv", 2, "Giant" })
end)

case("an unsaved change to one file shows in another", function()
  local pack = open("pack.stat")
  open("parts/base 1.stat")
  vim.api.nvim_buf_set_lines(0, 1, 2, true, { "const critical = 2" })
  eventually(marks(pack), { "crit" })
  vim.api.nvim_buf_set_lines(0, 1, 2, true, { "const crit = 1 + 100%" })
  eventually(marks(pack), {})
end)

case("a mistake in a sheet is marked in its cell", function()
  local sheet = open("monsters.csv")
  vim.api.nvim_buf_set_lines(0, 1, 2, true, { "Giant Rat,eight" })
  eventually(marks(sheet), { "eight" })
  vim.api.nvim_buf_set_lines(0, 1, 2, true, { "Giant Rat,8" })
  eventually(marks(sheet), {})
end)

case("references", function()
  open("parts/base 1.stat")
  go_to("max_hp")
  local found = ask("textDocument/references", { context = { includeDeclaration = false } })
  local items = vim.lsp.util.locations_to_items(found, "utf-16")
  same(vim.tbl_map(function(item) return item.text:sub(item.col, item.end_col - 1) end, items), { "Max HP", "max_hp" })
end)

case("a rename that would clash is refused", function()
  local _, problem = ask("textDocument/rename", { newName = "speed" })
  assert(problem.message:find("`speed` is already declared", 1, true), problem.message)
end)

case("rename", function()
  vim.lsp.buf.rename("health")
  eventually(function() return vim.fn.expand("<cword>") end, "health")
  vim.cmd("silent wall")
  same(read("monsters.csv"), "name,health\r\nGiant Rat,8\r\n")
  same(read("parts/base 1.stat"):match("kind.*"), 'kind creature "😀" { input health = 1; input speed = 1 }\r\n')
  same(vim.system({ "statwright", "test", root }):wait().code, 0)
end)

case("symbols", function()
  local symbols = ask("textDocument/documentSymbol")
  same(names(symbols, "name"), { "crit", "creature" })
  same(names(symbols[2].children, "name"), { "health", "speed" })
  same(names(ask("workspace/symbol", { query = "qck" }), "name"), { "quick" })
end)

case("formatting", function()
  vim.api.nvim_buf_set_lines(0, 1, -1, true, { "const crit=2#😀", "kind creature{", "input health=1", "}" })
  vim.lsp.buf.format({ timeout_ms = 20000 })
  vim.cmd("silent write")
  local text = read("parts/base 1.stat"):match("const.*")
  same(text, "const crit = 2  #😀\r\nkind creature {\r\n  input health = 1\r\n}\r\n")
end)

case("a definition in a bundled pack", function()
  open("mods/quick.stat")
  go_to("zmeja")
  vim.lsp.buf.definition()
  eventually(function() return vim.api.nvim_get_current_line():match("preset %a+") end, "preset zmeja")
end)

case("the server ends well", function()
  local codes = {}
  local id = vim.lsp.start({
    name = "another",
    cmd = { "statwright", "lsp", "--stdio" },
    on_exit = function(code) table.insert(codes, code) end,
  })
  local client = vim.lsp.get_client_by_id(id)
  eventually(function() return client.initialized end, true)
  same(client:request_sync("no/such", {}, 20000, 0).err.code, -32601)
  same(client:request_sync("textDocument/hover", { position = 1 }, 20000, 0).err.code, -32602)
  client:stop()
  eventually(function() return codes end, { 0 })
end)

-- Each case goes on from the one before it.
for _, one in ipairs(cases) do
  local passed, problem = pcall(one[2])
  io.stdout:write(passed and "ok    " or "FAIL  ", one[1], "\n", passed and "" or tostring(problem) .. "\n")
  if not passed then vim.cmd("cquit") end
end
vim.cmd("qall!")
