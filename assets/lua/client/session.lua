--- One terminal on the computer's screen, above its bar.

local bar = require("bar")
local keyboard = require("keyboard")
local link = require("link")
local panel = require("panel")
local screen = require("screen")
local state = require("state")
local wall = require("wall")

local session = {}

local TERMINAL_ENDED = 4000
local BELL = "\2"
local NOTE = "blockdeck_note"
local PAN_HINT = "Ctrl+Shift+\24\25\27\26 pans"

local function room()
    local width, height = term.getSize()
    return width, math.max(1, height - 1)
end

-- A speaker on a wired network may be in someone else's house.
local function ring_bell()
    for _, side in ipairs(redstone.getSides()) do
        if peripheral.getType(side) == "speaker" then
            return pcall(peripheral.call, side, "playNote", "bell", 3)
        end
    end
end

local function relay_input(socket, terminal, monitor)
    local columns, note
    local function draw_bar()
        -- The terminal's cursor must stay where the last frame left it.
        local x, y = term.getCursorPos()
        bar.draw(terminal, note, monitor.problem or monitor:leads() and PAN_HINT or nil)
        term.setCursorPos(x, y)
    end
    local function start_over()
        local width, rows = room()
        columns = monitor.columns
        screen.clear(term)
        draw_bar()
        socket:send_first(screen.view(term, math.min(width, columns or width), rows))
    end
    local function show(new_note)
        note = new_note
        draw_bar()
    end

    start_over()
    local input = keyboard.new()
    while true do
        local event, value, x, y = os.pullEvent()
        if event == "term_resize" or monitor.columns ~= columns then start_over() end
        if event == wall.CHANGED then show(monitor.problem) end
        if event == NOTE then show(value) end

        local message = input:translate(event, value, x, y)
        if message and message.type == "mouse" and message.y >= select(2, room()) then
            message = bar.key(terminal, message)
        end
        if keyboard.asks_for_menu(message) then return end
        if message and message.key == "Insert" and message.shift then
            -- The game gives out its clipboard for Ctrl+V alone.
            show("Paste with Ctrl+V")
        elseif message then
            if note then show(nil) end
            socket:send(message)
        end
    end
end

local function upload(terminal, file)
    local name = file.getName()
    local path = ("/api/sessions/%s/files?file=%s"):format(terminal.name, textutils.urlEncode(name))
    local contents = file.readAll() or ""
    file.close()
    os.queueEvent(NOTE, "Sending " .. name)
    local saved, problem = panel.json(path, contents)
    os.queueEvent(NOTE, saved and "Saved as ~/" .. saved.file or problem)
    return saved
end

-- Files that are dropped meanwhile are not taken, and the game tells the player so.
local function relay_dropped_files(terminal)
    while true do
        local _, dropped = os.pullEvent("file_transfer")
        for _, file in ipairs(dropped.getFiles()) do
            if not upload(terminal, file) then break end
        end
    end
end

--- Shows a terminal until the player leaves it, it ends, or the connection is lost.
-- @tparam table terminal Its entry in the panel's list of terminals.
-- @treturn string|nil Why the connection was lost, if it was.
function session.run(terminal)
    local path = "/screen/" .. terminal.name
    local socket = link.new(path)
    local monitor = wall.new(path, state.get("wall") or "mirror", room)
    local give_back = screen.borrow(term)
    local lost

    local function draw()
        monitor:let_lead()
        local reason, code = socket:serve(function(message)
            if message == BELL then return ring_bell() end
            local ack = screen.draw(term, message, 0, 0)
            if ack then socket:send(ack) end
        end)
        if code ~= TERMINAL_ENDED then lost = reason end
    end
    -- The monitor comes first, since it can narrow the picture that the computer asks for.
    local ok, problem = pcall(
        parallel.waitForAny,
        function() monitor:run() end,
        function() relay_input(socket, terminal, monitor) end,
        function() relay_dropped_files(terminal) end,
        draw
    )

    socket:close()
    monitor:close()
    give_back()
    if not ok then error(problem, 0) end
    return lost
end

return session
