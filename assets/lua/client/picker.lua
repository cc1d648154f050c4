--- The menu in which the player picks a terminal, and sets the computer up.

local clock = require("clock")
local driving = require("driving")
local menu = require("menu")
local monitors = require("monitors")
local panel = require("panel")
local probe = require("probe")
local programs = require("programs")
local state = require("state")

local picker = {}

local GRANT_POLL_SECONDS = 5

local WALL_LABELS = { mirror = "mirror", main = "main screen", off = "off" }
local NEXT_WALL = { mirror = "main", main = "off", off = "mirror" }

-- The selection outlasts each showing of the picker.
local selection = {}

-- Goes through the monitors that would not be used unasked, and then back to the default.
local function use_next_monitor()
    local current = monitors.find()
    state.set("monitor", nil)
    local default = monitors.find()
    local is_next = current == default
    for _, name in ipairs(monitors.names()) do
        if is_next and name ~= default then return state.set("monitor", name) end
        is_next = is_next or name == current
    end
end

local function confirm_programs()
    if programs.is_allowed() then return programs.allow(false) end
    local choices = { { key = "n", label = "No" }, { key = "y", label = "Yes, allow programs" } }
    local question = ("Let the panel's admins, shells and agents change files and run %s here?")
        :format(commands and "programs and game commands" or "programs")
    local answer = menu.choose(function() return choices, question end, {})
    programs.allow(answer.key == "y")
end

local function describe(granted)
    local choices = {}
    local function add(key, label, act, id)
        table.insert(choices, { key = key, label = label, act = act, id = id })
    end
    for index, terminal in ipairs(granted.sessions) do
        local note = terminal.access == "watch" and "watch only" or terminal.running and "running"
        local label = ("%-9s %s"):format(terminal.name, note or "")
        local function open() state.set("terminal", terminal.name) end
        add(tostring(index % 10), label, open, terminal.name)
        selection.id = selection.id or terminal.name
    end
    local monitor, mode = monitors.find(), state.get("wall") or "mirror"
    if monitor then
        add("m", "Monitor: " .. WALL_LABELS[mode], function()
            state.set("wall", NEXT_WALL[mode])
        end)
    end
    if #monitors.names() > (monitor and monitor ~= state.get("monitor") and 1 or 0) then
        add("n", "Use monitor: " .. (monitor or "none"), use_next_monitor)
    end
    if granted.programs then
        local answer = programs.is_allowed() and "allowed" or "not allowed"
        add("p", "Programs: " .. answer, confirm_programs)
    end
    if turtle then add("t", "Drive this turtle", driving.run) end
    add("q", "Quit to CraftOS")

    if #granted.sessions > 0 then return choices, "Pick a terminal." end
    return choices, probe.is_connected() and "Serving as a probe." or "No terminal granted yet."
end

--- Shows the picker until the player chooses something, or the panel stops answering.
-- @tparam table granted The panel's list of what this computer may do.
-- @treturn boolean Whether the player wants to leave.
function picker.run(granted)
    local choice
    local function choose()
        choice = menu.choose(function() return describe(granted) end, selection)
    end
    local function follow_grants()
        while true do
            clock.sleep(GRANT_POLL_SECONDS)
            local latest = panel.json("/api/sessions")
            if not latest then return end
            granted = latest
            programs.set_granted(granted.programs)
            os.queueEvent(menu.CHANGED)
        end
    end
    parallel.waitForAny(choose, follow_grants)
    if choice and choice.act then choice.act() end
    return choice ~= nil and not choice.act
end

return picker
