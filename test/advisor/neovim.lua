-- Does what a user would, through Neovim's own client, and prints what it shows.

local function wait_for(what, condition)
    assert(vim.wait(120000, condition, 20), "gave up waiting for " .. what)
end

local function show_lens()
    local document = { textDocument = vim.lsp.util.make_text_document_params() }
    local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/codeLens", document, 120000))
    io.stdout:write("lens: ", answer.result[1].command.title, "\n")
end

local function session()
    wait_for("a blocker", function() return #vim.diagnostic.get(0) > 0 end)
    local blocker = vim.diagnostic.get(0)[1]
    local marked = vim.fn.getline(blocker.lnum + 1):sub(blocker.col + 1, blocker.end_col)
    io.stdout:write(("blocker: %s %d %s %s\n"):format(blocker.source, blocker.lnum + 1, marked,
                                                     blocker.message:match("[^\n]*")))
    show_lens()

    vim.ui.select = function(items, options, choose)
        io.stdout:write("action: ", options.format_item(items[1]), "\n")
        choose(items[1])
    end
    vim.api.nvim_win_set_cursor(0, { blocker.lnum + 1, blocker.col })
    vim.lsp.buf.code_action()
    wait_for("the blocker to go", function() return vim.bo.modified and #vim.diagnostic.get(0) == 0 end)
    show_lens()
end

local ok, fault = pcall(session)
io.stderr:write(fault or "")
vim.cmd(ok and "quitall!" or "cquit")
