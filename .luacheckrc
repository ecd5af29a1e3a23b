std = "max"
files["editors/neovim"] = { read_globals = { "vim" } }
