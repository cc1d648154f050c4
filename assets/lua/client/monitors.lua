--- Finds the monitor to use, and tells which computer is using it.

local state = require("state")

local monitors = {}

-- Computers that share a monitor cannot speak to each other. So the one that draws leaves its id in
-- the monitor's black, as a fraction of one step of blue. The mod keeps that, and nobody sees it.
local BLACK, MARK_START, MARK_END, MARK_STEP = 17, 17.25, 18, 2 ^ -24

--- Gives a monitor's size in blocks, which its text scale does not change.
-- @tparam table monitor The monitor.
-- @treturn number Its width.
-- @treturn number Its height.
function monitors.blocks(monitor)
    local scale, columns, rows = monitor.getTextScale(), monitor.getSize()
    local function blocks(pixels) return math.floor((pixels * scale + 20) / 64 + 0.5) end
    return blocks(6 * columns), blocks(9 * rows)
end

--- Lists the monitors, also those on a wired network.
-- @treturn { string... } Their names.
function monitors.names()
    local names = {}
    -- Under `monitor SIDE blockdeck`, the program's own screen is the monitor.
    if term.current().setTextScale then return names end
    for _, name in ipairs(peripheral.getNames()) do
        if peripheral.getType(name) == "monitor" then table.insert(names, name) end
    end
    return names
end

local function area_of(name)
    local width, height = monitors.blocks(peripheral.wrap(name))
    return width * height
end

--- Finds the monitor that the player has chosen, or else the largest that touches the computer. One
-- on a wired network may be anyone's, and so is never taken unasked.
-- @treturn string|nil Its name, if there is one.
function monitors.find()
    local sides = {}
    for _, side in ipairs(redstone.getSides()) do sides[side] = true end
    local best, best_area = nil, 0
    for _, name in ipairs(monitors.names()) do
        if name == state.get("monitor") then return name end
        local is_there, area = pcall(area_of, name)
        if sides[name] and is_there and area > best_area then best, best_area = name, area end
    end
    return best
end

--- Tells which computer is using a monitor.
-- @tparam table monitor The monitor.
-- @treturn number|nil The id of the computer that last marked it, unless its palette was reset.
function monitors.user(monitor)
    local blue = select(3, monitor.getPaletteColour(colours.black)) * 255
    if blue < MARK_START - MARK_STEP / 2 or blue >= MARK_END - 0.01 then return nil end
    return math.floor((blue - MARK_START) / MARK_STEP + 0.5)
end

--- Marks a monitor as this computer's.
-- @tparam table monitor The monitor.
function monitors.mark(monitor)
    local id = os.getComputerID()
    -- Any change makes the game send the whole screen to its players again.
    if monitors.user(monitor) == id then return end
    local blue = (MARK_START + id * MARK_STEP) / 255
    monitor.setPaletteColour(colours.black, BLACK / 255, BLACK / 255, blue)
end

return monitors
