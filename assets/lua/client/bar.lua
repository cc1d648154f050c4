--- The row below a terminal, with the keys that the game lacks.

local screen = require("screen")

local bar = {}

local MENU_BUTTON = "Shift+F12 Menu"

-- A watcher has no use for Escape, and even a pocket computer has room for this.
local function first_button(terminal)
    return terminal.access == "watch" and "(watching)" or "F12 Esc"
end

--- Draws the bar. Frames redefine every colour but white and black, so it uses those.
-- @tparam table terminal The terminal's entry in the panel's list.
-- @tparam[opt] string note Something that must be seen, if need be in place of the buttons.
-- @tparam[opt] string hint Something to show beside the terminal's name, if there is room.
function bar.draw(terminal, note, hint)
    local width, height = term.getSize()
    local first = first_button(terminal)
    local room = width - #first - #MENU_BUTTON - 2
    if note and #note > room then return screen.row(height, note, "f", "0") end
    local text = note or hint and hint .. "  " .. terminal.name
    if not text or #text > room then text = #terminal.name <= room and terminal.name or "" end
    screen.row(height, (" "):rep(width - #text) .. text)
    for x, label in pairs({ [1] = first, [#first + 2] = MENU_BUTTON }) do
        term.setCursorPos(x, height)
        term.blit(label, ("f"):rep(#label), ("0"):rep(#label))
    end
end

--- Gives the key that a click on the bar stands for.
-- @tparam table terminal The terminal's entry in the panel's list.
-- @tparam table click The mouse message.
-- @treturn table|nil The key message, if the click was on a button.
function bar.key(terminal, click)
    local menu_start = #first_button(terminal) + 1
    if click.action ~= "press" or click.x >= menu_start + #MENU_BUTTON then return nil end
    return { type = "key", key = "Escape", shift = click.x >= menu_start }
end

return bar
