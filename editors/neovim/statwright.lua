vim.filetype.add({ extension = { stat = "stat" } })
vim.lsp.config("statwright", {
  cmd = { "statwright", "lsp" },
  filetypes = { "stat", "csv", "tsv" },
  root_markers = { ".git", "pack.stat" },
})
vim.lsp.enable("statwright")
