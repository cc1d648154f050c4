--- The main program: pairs if necessary, and then keeps the chosen terminal connected.

local clock = require("clock")
local install = require("install")
local link = require("link")
local menu = require("menu")
local panel = require("panel")
local picker = require("picker")
local probe = require("probe")
local programs = require("programs")
local remote = require("remote")
local screen = require("screen")
local session = require("session")
local state = require("state")

local main = {}

local UNAUTHORIZED = 401
local LONGEST_RETRY_SECONDS = 8

local function chosen(roster)
    for _, terminal in ipairs(roster) do
        if terminal.name == state.get("terminal") then return terminal end
    end
end

-- Runs until the player leaves. Returns the new program to run, if there has been an update.
local function stay_connected()
    local retry, may_be_outdated = 0, false
    while true do
        local update = may_be_outdated and install.update()
        if update then return update end

        local answer, problem, status = panel.json("/api/sessions")
        local terminal = answer and chosen(answer.sessions)
        if answer then programs.set_granted(answer.programs) end
        if status == UNAUTHORIZED then
            error("This computer is no longer paired. To pair it again, run: blockdeck pair", 0)
        elseif terminal then
            local opened = clock.now()
            problem = session.run(terminal)
            if clock.now() - opened > LONGEST_RETRY_SECONDS then retry = 0 end
            if not problem then state.set("terminal", nil) end
        elseif answer and picker.run(answer) then
            return nil
        end

        -- A lost connection may mean that the panel was upgraded, so check for an update.
        may_be_outdated = problem ~= nil
        retry = problem and math.min(LONGEST_RETRY_SECONDS, math.max(0.5, retry * 2)) or 0
        if problem and menu.wait(problem, retry) then state.set("terminal", nil) end
    end
end

local function pair(code)
    if not code then
        print("Ask the admin for a code from Blockdeck's Terminals page.")
        write("Pairing code: ")
        code = read()
    end
    local paired, problem = install.pair(code)
    if not paired then printError(problem) end
    return paired
end

--- Runs the program.
-- @tparam string url The panel's address.
-- @tparam string|nil code A pairing code, if this copy was downloaded with one.
-- @tparam[opt] string command "pair" or "uninstall", as typed in the shell.
-- @tparam string ... The code, after "pair".
function main.run(url, code, command, ...)
    local argument = ... and table.concat({ ... }, " ")
    panel.url = url
    rawset(_G, "blockdeck_has_run", true)
    if command == "uninstall" then
        install.remove()
        return print("Blockdeck is removed. The admin can now revoke this computer.")
    elseif command and command ~= "pair" and command ~= "updated" then
        return printError("Usage: blockdeck [pair [code] | uninstall]")
    elseif (code or command == "pair" or not state.get("token")) and not pair(code or argument) then
        return
    end

    local update
    local tasks = { function() update = stay_connected() end, link.reap, programs.serve }
    if turtle then table.insert(tasks, remote.serve) end
    if commands then table.insert(tasks, probe.serve) end
    local ok, problem = pcall(function()
        update = command ~= "updated" and install.update()
        if not update then parallel.waitForAny(table.unpack(tasks)) end
    end)
    remote.close()
    probe.close()
    programs.close()
    if update then return update("updated") end

    screen.clear(term)
    if ok or problem == "Terminated" then
        print("To go back, run: blockdeck")
    else
        printError(problem)
    end
end

return main
