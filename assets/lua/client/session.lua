--- One terminal on the computer's screen, above a bar with the keys that the game lacks.

local keyboard = require("keyboard")
local link = require("link")
local screen = require("screen")
local state = require("state")
local wall = require("wall")

local session = {}

local TERMINAL_ENDED = 4000

local ESCAPE_BUTTON, MENU_BUTTON = "F12 Esc", "Shift+F12 Menu"
local MENU_START = #ESCAPE_BUTTON + 2

local function picture_size()
    local width, height = term.getSize()
    return width, math.max(1, height - 1)
end

-- Frames redefine every colour but white and black, so the bar uses those.
local function draw_bar(terminal)
    local width, height = term.getSize()
    local title = terminal.access == "watch" and terminal.name .. " (watching)" or terminal.name
    local room = width - MENU_START - #MENU_BUTTON
    screen.row(height, #title <= room and (" "):rep(width - #title) .. title or "")
    for x, label in pairs({ [1] = ESCAPE_BUTTON, [MENU_START] = MENU_BUTTON }) do
        term.setCursorPos(x, height)
        term.blit(label, ("f"):rep(#label), ("0"):rep(#label))
    end
end

-- The key that a click on the bar stands for.
local function bar_key(click)
    if click.action ~= "press" or click.x + 1 >= MENU_START + #MENU_BUTTON then return nil end
    return { type = "key", key = "Escape", shift = click.x + 1 >= MENU_START }
end

local function relay_input(socket, terminal)
    local function start_over()
        screen.clear(term)
        draw_bar(terminal)
        socket:send(screen.view(term, picture_size()))
    end
    start_over()
    local input = keyboard.new()
    while true do
        local event, value, x, y = os.pullEvent()
        local message = input:translate(event, value, x, y)
        if event == "term_resize" then start_over() end
        if message and message.type == "mouse" and message.y >= select(2, picture_size()) then
            message = bar_key(message)
        end
        if message and message.key == "Escape" and message.shift then return end
        if message then socket:send(message) end
    end
end

--- Shows a terminal until the player leaves it, it ends, or the connection is lost.
-- @tparam table terminal Its entry in the panel's list of terminals.
-- @treturn string|nil Why the connection was lost, if it was.
function session.run(terminal)
    local path = "/screen/" .. terminal.name
    local socket = link.new(path)
    local monitor = wall.new(path, state.get("wall") or "mirror", picture_size)
    local give_back = screen.borrow(term)
    local lost

    local function draw()
        monitor:let_lead()
        local reason, code = socket:serve(function(frame)
            local ack = screen.draw(term, frame, 0, 0)
            if ack then socket:send(ack) end
        end)
        if code ~= TERMINAL_ENDED then lost = reason end
    end
    local ok, problem = pcall(
        parallel.waitForAny,
        function() relay_input(socket, terminal) end,
        function() monitor:run() end,
        draw
    )

    socket:close()
    monitor:close()
    give_back()
    if not ok then error(problem, 0) end
    return lost
end

return session
