--- The main program: pairs if necessary, and then keeps the chosen terminal connected.

local install = require("install")
local link = require("link")
local menu = require("menu")
local panel = require("panel")
local probe = require("probe")
local remote = require("remote")
local screen = require("screen")
local session = require("session")
local state = require("state")
local wall = require("wall")

local main = {}

local UNAUTHORIZED = 401
local LONGEST_RETRY_SECONDS = 8
local GRANT_POLL_SECONDS = 5

local WALL_LABELS = { mirror = "mirror", main = "main screen", off = "off" }
local NEXT_WALL = { mirror = "main", main = "off", off = "mirror" }

-- Shows the picker once, and acts on the choice. Returns true if the player wants to leave.
local function pick(roster)
    local choices = {}
    local function add(key, label, act)
        table.insert(choices, { key = key, label = label, act = act })
    end
    for index, terminal in ipairs(roster) do
        local note = terminal.access == "watch" and "watch only" or terminal.running and "running"
        add(tostring(index % 10), ("%-9s %s"):format(terminal.name, note or ""), function()
            state.set("terminal", terminal.name)
        end)
    end
    if wall.find() then
        local mode = state.get("wall") or "mirror"
        add("m", "Monitor: " .. WALL_LABELS[mode], function()
            state.set("wall", NEXT_WALL[mode])
        end)
    end
    if turtle then add("t", "Drive this turtle", remote.drive) end
    add("q", "Quit to CraftOS")

    local choice
    if #roster == 0 then
        local note = probe.is_connected() and "Serving as a probe." or "No terminal granted yet."
        choice = menu.choose(choices, note, GRANT_POLL_SECONDS)
    else
        choice = menu.choose(choices, "Pick a terminal.")
    end
    if choice and choice.act then choice.act() end
    return choice ~= nil and not choice.act
end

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
        if status == UNAUTHORIZED then
            error("This computer is no longer paired. To pair it again, run: blockdeck pair", 0)
        elseif terminal then
            local opened = os.clock()
            problem = session.run(terminal)
            if os.clock() - opened > LONGEST_RETRY_SECONDS then retry = 0 end
            if not problem then state.set("terminal", nil) end
        elseif answer and pick(answer.sessions) then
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
-- @tparam[opt] string argument The code, after "pair".
function main.run(url, code, command, argument)
    panel.url = url
    if command == "uninstall" then
        install.remove()
        return print("Blockdeck is removed. The admin can now revoke this computer.")
    elseif command and command ~= "pair" and command ~= "updated" then
        return printError("Usage: blockdeck [pair [code] | uninstall]")
    elseif (code or command == "pair" or not state.get("token")) and not pair(code or argument) then
        return
    end

    local update
    local tasks = { function() update = stay_connected() end, link.reap }
    if turtle then table.insert(tasks, remote.serve) end
    if commands then table.insert(tasks, probe.serve) end
    local ok, problem = pcall(function()
        update = command ~= "updated" and install.update()
        if not update then parallel.waitForAny(table.unpack(tasks)) end
    end)
    remote.close()
    probe.close()
    if update then return update("updated") end

    screen.clear(term)
    if ok or problem == "Terminated" then
        print("To go back, run: blockdeck")
    else
        printError(problem)
    end
end

return main
