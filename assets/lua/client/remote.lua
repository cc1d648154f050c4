--- Carries out a turtle's orders, and takes them from the dashboard.

local clock = require("clock")
local link = require("link")

local remote = {
    --- How many slots a turtle has.
    SLOTS = 16,
    --- The event that follows each order from the dashboard.
    ACTED = "blockdeck_turtle_acted",
}

local RETRY_SECONDS = 5

-- Hosts answer within a tick or two. Without any, each order would wait this long for nothing.
local GPS_SECONDS, GPS_RETRY_SECONDS = 0.3, 20

local ACTIONS = {
    select = function() return true end,
    status = function() return true end,
    refuelOne = function() return turtle.refuel(1) end,
}
local function allow(name)
    ACTIONS[name] = function() return turtle[name]() end
end
for name in ("forward back up down turnLeft turnRight refuel equipLeft equipRight"):gmatch("%S+") do
    allow(name)
end
for name in ("dig place inspect drop suck attack"):gmatch("%S+") do
    for _, side in ipairs({ "", "Up", "Down" }) do allow(name .. side) end
end

local next_gps_try = 0

local function position()
    local asked = clock.now()
    if asked < next_gps_try then return nil end
    local x, y, z = gps.locate(GPS_SECONDS)
    -- With no modem the answer comes at once, and one may be equipped next.
    if not x and clock.now() - asked > GPS_SECONDS / 10 then
        next_gps_try = asked + GPS_RETRY_SECONDS
    end
    -- Hosts that stand badly, or lie, can make these anything, such as NaN.
    local function is_sane(number) return math.abs(number) < 2 ^ 25 end
    if not (x and is_sane(x) and is_sane(y) and is_sane(z)) then return nil end
    return { math.floor(x + 0.5), math.floor(y + 0.5), math.floor(z + 0.5) }
end

--- Carries out an order.
-- @tparam { action = string, slot? = number } order What to do, and the slot to select first.
-- @treturn table The report, as the panel expects it.
function remote.obey(order)
    local ok, detail = false, "This turtle's program does not know that action"
    if order.slot then turtle.select(order.slot) end
    if ACTIONS[order.action] then ok, detail = ACTIONS[order.action]() end
    local inventory = {}
    for slot = 1, remote.SLOTS do
        local item = turtle.getItemDetail(slot)
        if item then
            table.insert(inventory, { slot = slot, name = item.name, count = item.count })
        end
    end
    return {
        ok = ok,
        reason = not ok and detail or nil,
        block = type(detail) == "table" and detail.name or nil,
        fuel = tonumber(turtle.getFuelLevel()),
        selected = turtle.getSelectedSlot(),
        inventory = #inventory > 0 and inventory or textutils.empty_json_array,
        position = position(),
    }
end

local socket

--- Takes orders from the dashboard. Never returns.
function remote.serve()
    while true do
        socket = link.new("/api/turtle")
        -- The panel sends no order before the last is answered, so none is missed during a move.
        socket:serve(function(message)
            local order = textutils.unserialiseJSON(message)
            if type(order) == "table" and order.action then
                socket:send(remote.obey(order))
                os.queueEvent(remote.ACTED)
            end
        end)
        clock.sleep(RETRY_SECONDS)
    end
end

--- Stops taking orders.
function remote.close()
    if socket then socket:close() end
end

return remote
