std = "max"
files["editors/neovim"] = { read_globals = { "vim" } }
files["bindings/lua/example"] = { std = "luajit+love" }
files["bindings/lua/tests/play_example.lua"] = { std = "luajit", globals = { "love" } }
