--- Also shows the terminal on a monitor, and follows monitors being added and removed.

local clock = require("clock")
local link = require("link")
local monitors = require("monitors")
local screen = require("screen")
local state = require("state")

local wall = {
    --- The event that says that `columns` or `problem` of a wall has changed.
    CHANGED = "blockdeck_wall_changed",
}
wall.__index = wall

local SMALLEST_SCALE, LARGEST_SCALE = 0.5, 5
local RETRY_SECONDS = 2
local LEAD_SECONDS = 10

-- The terminal gives up so many columns for larger text. 5 blocks have 50, and a computer has 51.
local SPARE_COLUMNS = 2

--- Makes the object that drives the monitor. It shows nothing until `run` is called.
-- @tparam string path The terminal's socket.
-- @tparam string mode "mirror" copies the computer's screen, "main" fills the monitor, "off".
-- @tparam function room Gives the columns and rows that the computer has for its picture.
-- @treturn table The wall. Its `columns` is set while the computer should use no more than that,
-- and its `problem` while it cannot use the monitor.
function wall.new(path, mode, room)
    return setmetatable({ path = path, mode = mode, room = room }, wall)
end

local function report(self, columns, problem)
    if columns == self.columns and problem == self.problem then return end
    self.columns, self.problem = columns, problem
    os.queueEvent(wall.CHANGED)
end

-- Sets the monitor's scale, and gives the picture's size and its margins.
local function lay_out(self, monitor)
    monitor.setTextScale(SMALLEST_SCALE)
    local width, height = monitor.getSize()
    if self.mode == "main" then return width, height, 0, 0 end
    local columns, rows = self.room()
    local least_columns = math.max(1, columns - SPARE_COLUMNS)
    local steps = math.max(1, math.floor(math.min(width / least_columns, height / rows)))
    monitor.setTextScale(math.min(LARGEST_SCALE, steps * SMALLEST_SCALE))
    width, height = monitor.getSize()
    report(self, width >= least_columns and width < columns and width or nil)
    columns, rows = math.min(columns, width), math.min(rows, height)
    return columns, rows, math.floor((width - columns) / 2), math.floor((height - rows) / 2)
end

-- Another computer leaves its own mark, and a program on this one sets a scale or a palette.
local function is_taken(self, monitor)
    return monitors.user(monitor) ~= os.getComputerID() or monitor.getTextScale() ~= self.scale
end

local function borrow(self, monitor)
    -- A monitor keeps our text scale through a reboot, so its original scale is saved on disk.
    local scale = state.get("scale") or monitor.getTextScale()
    state.set("scale", scale)
    screen.clear(monitor)
    monitors.mark(monitor)
    self.give_back = function()
        state.set("scale", nil)
        if is_taken(self, monitor) then return end
        screen.reset(monitor)
        monitor.setTextScale(scale)
    end
end

local function changes_monitor(name, event, subject)
    return event == "peripheral" and subject == name
        or event:find("^peripheral") and monitors.find() ~= name
end

-- Shows the terminal on one monitor, until anything about the monitors changes. Returns true if
-- that is because someone else has taken it.
local function show_on(self, name)
    local monitor = peripheral.wrap(name)
    borrow(self, monitor)
    local columns, rows, left, top = lay_out(self, monitor)
    self.scale = monitor.getTextScale()
    local blocks_wide, blocks_high = monitors.blocks(monitor)
    local view = screen.view(monitor, columns, rows)
    view.main = self.mode == "main"
    self.link = link.new(self.path)
    self.link:send_first(view)

    local was_taken
    local function watch()
        while true do
            local event, subject, x, y = os.pullEvent()
            if event == "term_resize" or changes_monitor(name, event, subject) then return end
            local wide, high = monitors.blocks(monitor)
            if wide ~= blocks_wide or high ~= blocks_high then return end
            was_taken = is_taken(self, monitor)
            if was_taken then return end
            if event == "monitor_touch" and subject == name then
                x, y = x - 1 - left, y - 1 - top
                if x >= 0 and x < columns and y >= 0 and y < rows then
                    self.link:send({ type = "mouse", action = "press", x = x, y = y })
                    self.link:send({ type = "mouse", action = "release", x = x, y = y })
                end
            end
        end
    end
    local function draw()
        self.link:serve(function(frame)
            local ack = screen.draw(monitor, frame, left, top)
            monitors.mark(monitor)
            if ack then self.link:send(ack) end
            self.was_answered = true
        end)
        self.was_answered = true
        clock.sleep(RETRY_SECONDS)
    end
    -- `watch` sees each event first, so nothing is drawn on a monitor that has been taken.
    parallel.waitForAny(watch, draw)
    return was_taken
end

-- Leaves a monitor to whoever has taken it, until they give it back.
local function wait_for_monitor(self, name)
    self.link:close()
    self.was_answered = true
    local monitor = peripheral.wrap(name)
    local user = monitors.user(monitor)
    local is_computer = user and user ~= os.getComputerID()
    report(self, nil, is_computer and ("#%d has the monitor"):format(user) or "Monitor in use")
    local check = clock.alarm(RETRY_SECONDS)
    while true do
        local event, subject = os.pullEvent()
        if changes_monitor(name, event, subject) then return end
        if check:rings(event, subject) then
            if is_computer and not monitors.user(monitor) then return end
            if not is_taken(self, monitor) then return end
            check = clock.alarm(RETRY_SECONDS)
        end
    end
end

--- Keeps the terminal on the monitor. Never returns.
function wall:run()
    while true do
        -- Any call throws once its monitor has been broken.
        local ok, problem = pcall(function()
            local name = self.mode ~= "off" and monitors.find()
            if not name then
                os.pullEvent("peripheral")
            elseif show_on(self, name) then
                wait_for_monitor(self, name)
            end
        end)
        self:close()
        report(self)
        if problem == "Terminated" then error(problem, 0) end
        if not ok then clock.sleep(RETRY_SECONDS / 4) end
    end
end

--- Waits until a monitor in "main" mode has opened the terminal, so that the terminal starts at
-- that monitor's size. Some programs, such as lynx, miss a change of size while they start.
function wall:let_lead()
    if not self:leads() then return end
    local limit = clock.alarm(LEAD_SECONDS)
    repeat until limit:rings(os.pullEvent()) or self.was_answered
end

--- Whether the terminal has the monitor's size, so that the computer shows only a part of it.
-- @treturn boolean Whether it has.
function wall:leads()
    return self.mode == "main" and not self.problem and monitors.find() ~= nil
end

--- Closes the socket, and leaves the monitor as it was found.
function wall:close()
    if self.link then self.link:close() end
    if self.give_back then pcall(self.give_back) end
    self.link, self.give_back = nil, nil
end

return wall
