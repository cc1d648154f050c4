--- Also shows the terminal on the largest monitor, and follows monitors being added and removed.

local link = require("link")
local screen = require("screen")
local state = require("state")

local wall = {}
wall.__index = wall

local SMALLEST_SCALE, LARGEST_SCALE = 0.5, 5
local RETRY_SECONDS = 2
local LEAD_SECONDS = 10

local function area_of(name)
    local width, height = peripheral.call(name, "getSize")
    return width * height * peripheral.call(name, "getTextScale") ^ 2
end

--- Finds the monitor with the most blocks.
-- @treturn string|nil Its name, if there is one.
function wall.find()
    local best, best_area = nil, 0
    for _, name in ipairs(peripheral.getNames()) do
        if peripheral.getType(name) == "monitor" then
            local is_there, area = pcall(area_of, name)
            if is_there and area > best_area then best, best_area = name, area end
        end
    end
    return best
end

--- Makes the object that drives the monitor. It shows nothing until `run` is called.
-- @tparam string path The terminal's socket.
-- @tparam string mode "mirror" copies the computer's screen, "main" fills the monitor, "off".
-- @tparam function mirrored_size Gives the columns and rows of the computer's picture.
-- @treturn table The wall.
function wall.new(path, mode, mirrored_size)
    return setmetatable({ path = path, mode = mode, mirrored_size = mirrored_size }, wall)
end

-- Sets the monitor's scale, and gives the picture's size and its margins.
local function lay_out(self, monitor)
    monitor.setTextScale(SMALLEST_SCALE)
    local width, height = monitor.getSize()
    if self.mode == "main" then return width, height, 0, 0 end
    local columns, rows = self.mirrored_size()
    local steps = math.max(1, math.floor(math.min(width / columns, height / rows)))
    monitor.setTextScale(math.min(LARGEST_SCALE, steps * SMALLEST_SCALE))
    width, height = monitor.getSize()
    columns, rows = math.min(columns, width), math.min(rows, height)
    return columns, rows, math.floor((width - columns) / 2), math.floor((height - rows) / 2)
end

-- Shows the terminal on one monitor, until anything about the monitors changes.
local function show_on(self, name)
    local monitor = peripheral.wrap(name)
    -- A monitor keeps our text scale through a reboot, so its original scale is saved on disk.
    local scale = state.get("scale") or monitor.getTextScale()
    state.set("scale", scale)
    screen.clear(monitor)
    self.give_back = function()
        state.set("scale", nil)
        screen.reset(monitor)
        monitor.setTextScale(scale)
    end
    local columns, rows, left, top = lay_out(self, monitor)
    local width, height = monitor.getSize()
    local view = screen.view(monitor, columns, rows)
    view.main = self.mode == "main"
    self.link = link.new(self.path)
    self.link:send(view)

    local function draw()
        self.link:serve(function(frame)
            local ack = screen.draw(monitor, frame, left, top)
            if ack then self.link:send(ack) end
            self.was_answered = true
        end)
        self.was_answered = true
        sleep(RETRY_SECONDS)
    end
    local function watch()
        while true do
            local event, subject, x, y = os.pullEvent()
            if event == "monitor_touch" and subject == name then
                x, y = x - 1 - left, y - 1 - top
                if x >= 0 and x < columns and y >= 0 and y < rows then
                    self.link:send({ type = "mouse", action = "press", x = x, y = y })
                    self.link:send({ type = "mouse", action = "release", x = x, y = y })
                end
            elseif event == "monitor_resize" and subject == name then
                -- Setting the scale also fires this event, one tick later.
                local new_width, new_height = monitor.getSize()
                if new_width ~= width or new_height ~= height then return end
            elseif event == "term_resize" or event == "peripheral" and subject == name then
                return
            elseif event:find("^peripheral") and wall.find() ~= name then
                return
            end
        end
    end
    parallel.waitForAny(draw, watch)
end

--- Keeps the terminal on the largest monitor. Never returns.
function wall:run()
    while true do
        -- Any call throws once its monitor has been broken.
        local ok, problem = pcall(function()
            local name = self.mode ~= "off" and wall.find()
            if name then show_on(self, name) else os.pullEvent("peripheral") end
        end)
        self:close()
        if problem == "Terminated" then error(problem, 0) end
        if not ok then sleep(RETRY_SECONDS / 4) end
    end
end

--- Waits until a monitor in "main" mode has opened the terminal, so that the terminal starts at
-- that monitor's size. Some programs, such as lynx, miss a change of size while they start.
function wall:let_lead()
    if self.mode ~= "main" or not wall.find() then return end
    local timer = os.startTimer(LEAD_SECONDS)
    repeat
        local event, subject = os.pullEvent()
    until self.was_answered or event == "timer" and subject == timer
end

--- Closes the socket, and leaves the monitor as it was found.
function wall:close()
    if self.link then self.link:close() end
    if self.give_back then pcall(self.give_back) end
    self.link, self.give_back = nil, nil
end

return wall
