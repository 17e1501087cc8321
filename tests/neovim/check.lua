-- Edits a.walk with Neovim's own commands. An error here ends Neovim with status 1.

local function sees(what, condition)
  assert(vim.wait(20000, condition), "did not see " .. what)
  print("saw " .. what .. "\n")
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
end

vim.cmd.edit("a.walk")
local script = vim.api.nvim_get_current_buf()
assert(vim.bo.commentstring == "# %s")

sees("a diagnostic", function()
  local found = vim.diagnostic.get(script)[1]
  return found ~= nil and found.code == "unknown-name" and found.lnum == 1 and found.col == #'print "🚶{count}", '
end)

vim.api.nvim_win_set_cursor(0, { 1, 5 })
vim.lsp.buf.hover()
sees("a hover", function()
  local popup = vim.b[script].lsp_floating_preview
  return popup ~= nil and text(vim.api.nvim_win_get_buf(popup)):find("an integer") ~= nil
end)

vim.api.nvim_win_set_cursor(0, { 2, #'print "🚶{count}", c' })
vim.lsp.buf.code_action({ apply = true })
sees("a fix", function()
  return #vim.diagnostic.get(script) == 0
end)

vim.lsp.buf.rename("total")
sees("a rename", function()
  return text(script) == 'let total = 1\nprint "🚶{total}", total'
end)

-- Without range formatting, `gq` would join these lines as prose.
vim.api.nvim_buf_set_lines(script, -1, -1, false, { "if total>0{", "left  1", "}", "right  1" })
vim.cmd("normal 3Ggq2j")
sees("gq format three lines", function()
  return text(script) == 'let total = 1\nprint "🚶{total}", total\nif total > 0 {\n  left 1\n}\nright  1'
end)

vim.cmd("normal gggqG")
sees("gq format the file", function()
  return text(script) == 'let total = 1\nprint "🚶{total}", total\nif total > 0 {\n  left 1\n}\nright 1'
end)
