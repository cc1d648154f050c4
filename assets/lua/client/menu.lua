--- Menus, and the screen that says why there is no terminal.

local clock = require("clock")
local keyboard = require("keyboard")
local screen = require("screen")

local menu = {
    --- The event that makes a menu ask for its choices again.
    CHANGED = "blockdeck_menu_changed",
}

-- A program that runs beside the menu can make any number of other events.
local REDRAWS = {
    key = true, char = true, mouse_click = true, mouse_scroll = true, term_resize = true,
    peripheral = true, peripheral_detach = true, [menu.CHANGED] = true,
}

local function heading()
    screen.clear(term)
    screen.row(1, " Blockdeck", "f", term.isColour() and "5" or "0")
end

-- Returns the first row below the note.
local function draw_note(note)
    local width, y, line = term.getSize(), 2, ""
    for word in note:gmatch("%S+") do
        if line ~= "" and #line + 1 + #word > width then y, line = y + 1, "" end
        line = line .. " " .. word
        screen.row(y, line, "8")
    end
    return y + 1
end

local function draw_choices(choices, selected, first, top, room)
    for index = first, math.min(#choices, first + room - 1) do
        local choice = choices[index]
        local text = (" %s %s"):format(choice.key, choice.label)
        if index == selected then
            screen.row(top + index - first, text, "f", "0")
        else
            screen.row(top + index - first, text)
        end
    end
    local more = first + room <= #choices and "  \31 more" or ""
    screen.row(top + room, " \24\25 Enter, or its key" .. more, "8")
end

local function id_of(choice)
    return choice.id or choice.key
end

local function find(choices, is_wanted)
    for index, choice in ipairs(choices) do
        if is_wanted(choice) then return index end
    end
end

--- Lets the player pick with the arrows, a key or the mouse.
-- @tparam function describe Gives the choices, each with a `key`, a `label` and perhaps an `id`,
-- and a note to show above them.
-- @tparam table selection Its `id` names the selected choice, wherever that moves to.
-- @treturn table The choice.
function menu.choose(describe, selection)
    local first = 1
    while true do
        local choices, note = describe()
        local selected = find(choices, function(it) return id_of(it) == selection.id end) or 1
        heading()
        local top = draw_note(note)
        local room = math.max(1, select(2, term.getSize()) - top)
        first = math.max(math.min(first, selected), selected - room + 1)
        draw_choices(choices, selected, first, top, room)

        local event, value, y, _
        repeat event, value, _, y = os.pullEvent() until REDRAWS[event]
        local chosen
        if event == "key" and (value == keys.enter or value == keys.numPadEnter) then
            chosen = selected
        elseif event == "key" and (value == keys.up or value == keys.down) then
            local step = value == keys.up and -1 or 1
            selection.id = id_of(choices[(selected - 1 + step) % #choices + 1])
        elseif event == "mouse_scroll" then
            selection.id = id_of(choices[math.max(1, math.min(#choices, selected + value))])
        elseif event == "mouse_click" and y >= top and y < top + room then
            chosen = first + y - top
        elseif event == "char" then
            chosen = find(choices, function(it) return it.key == value:lower() end)
        end
        if choices[chosen] then return choices[chosen] end
    end
end

--- Shows a problem until it is time to try again.
-- @tparam string problem What is wrong.
-- @tparam number seconds How long to wait.
-- @treturn boolean Whether the player asked for the picker instead.
function menu.wait(problem, seconds)
    heading()
    term.setCursorPos(1, 3)
    print(problem)
    print("\nTrying again by itself.\nShift+F12: menu\nHold Ctrl+T: CraftOS")
    local retry, input = clock.alarm(seconds), keyboard.new()
    while true do
        local event, value, x, y = os.pullEvent()
        if keyboard.asks_for_menu(input:translate(event, value, x, y)) then return true end
        if retry:rings(event, value) then return false end
    end
end

return menu
