--- The picker, and the screen that says why there is no terminal.

local screen = require("screen")

local menu = {}

local FIRST_ROW = 3

local function heading()
    screen.clear(term)
    screen.row(1, " Blockdeck", "f", term.isColour() and "5" or "0")
end

local function draw(choices, selected, first, room)
    for index = first, math.min(#choices, first + room - 1) do
        local choice = choices[index]
        local text = (" %s %s"):format(choice.key, choice.label)
        if index == selected then
            screen.row(FIRST_ROW + index - first, text, "f", "0")
        else
            screen.row(FIRST_ROW + index - first, text)
        end
    end
    local more = first + room <= #choices and "  \31 more" or ""
    screen.row(FIRST_ROW + room, " \24\25 Enter, or its key" .. more, "8")
end

--- Lets the player pick with the arrows, a key or the mouse.
-- @tparam { { key = string, label = string }... } choices The entries of the menu.
-- @tparam[opt] string note A line to show above them.
-- @tparam[opt] number seconds How long to wait for an answer.
-- @treturn table|nil The choice, unless the time ran out or the monitors changed.
function menu.choose(choices, note, seconds)
    local selected, first = 1, 1
    local timer = seconds and os.startTimer(seconds)
    while true do
        local room = math.max(1, select(2, term.getSize()) - FIRST_ROW)
        first = math.max(math.min(first, selected), selected - room + 1)
        heading()
        screen.row(2, " " .. (note or ""), "8")
        draw(choices, selected, first, room)

        local event, value, _, y = os.pullEvent()
        if event == "key" and (value == keys.enter or value == keys.numPadEnter) then
            return choices[selected]
        elseif event == "key" and (value == keys.up or value == keys.down) then
            selected = (selected - 1 + (value == keys.up and -1 or 1)) % #choices + 1
        elseif event == "mouse_scroll" then
            selected = math.max(1, math.min(#choices, selected + value))
        elseif event == "mouse_click" and y >= FIRST_ROW and y < FIRST_ROW + room then
            if choices[first + y - FIRST_ROW] then return choices[first + y - FIRST_ROW] end
        elseif event == "char" then
            for _, choice in ipairs(choices) do
                if choice.key == value:lower() then return choice end
            end
        elseif event == "timer" and value == timer or event:find("^peripheral") then
            return nil
        end
    end
end

--- Shows a problem until it is time to try again.
-- @tparam string problem What is wrong.
-- @tparam number seconds How long to wait.
-- @treturn boolean Whether the player asked for the picker instead.
function menu.wait(problem, seconds)
    heading()
    term.setCursorPos(1, FIRST_ROW)
    print(problem)
    print("\nTrying again by itself.\nShift+F12: menu\nHold Ctrl+T: CraftOS")
    local deadline, timer = os.clock() + seconds, os.startTimer(seconds)
    while true do
        local event, value = os.pullEvent()
        if event == "key" and value == keys.f12 then return true end
        if event == "timer" and value == timer or os.clock() > deadline then return false end
    end
end

return menu
