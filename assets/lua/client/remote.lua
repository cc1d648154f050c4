--- Drives a turtle, from its own keyboard and from the dashboard.

local link = require("link")
local screen = require("screen")

local remote = {}

local RETRY_SECONDS = 5
local SLOTS = 16

local KEYS = {
    [keys.w] = "forward", [keys.s] = "back", [keys.a] = "turnLeft", [keys.d] = "turnRight",
    [keys.r] = "up", [keys.f] = "down",
    [keys.t] = "digUp", [keys.g] = "dig", [keys.b] = "digDown",
    [keys.y] = "placeUp", [keys.h] = "place", [keys.n] = "placeDown",
    [keys.u] = "inspectUp", [keys.j] = "inspect", [keys.m] = "inspectDown",
    [keys.e] = "refuel",
}

local HELP = {
    " W S move  A D turn  R F up, down",
    "          up ahead down",
    " dig      T  G     B     E refuel",
    " place    Y  H     N     \27\26 slot",
    " inspect  U  J     M     Enter menu",
}

local ALLOWED = {}
for _, action in pairs(KEYS) do ALLOWED[action] = true end

-- Carries out an order, and reports as the panel expects.
local function obey(order)
    local ok, detail = true, nil
    if order.slot then turtle.select(order.slot) end
    if ALLOWED[order.action] then
        ok, detail = turtle[order.action]()
    elseif order.action ~= "select" and order.action ~= "status" then
        ok, detail = false, "This turtle's program does not know that action"
    end
    local inventory = {}
    for slot = 1, SLOTS do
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
    }
end

local function draw(report)
    screen.clear(term)
    screen.row(1, (" Turtle    Fuel: %s"):format(report.fuel or "unlimited"), "f", "0")
    for index, line in ipairs(HELP) do screen.row(1 + index, line, "8") end
    local counts, holding = {}, "empty"
    for _, stack in ipairs(report.inventory) do
        counts[stack.slot] = stack.count
        if stack.slot == report.selected then holding = stack.name:gsub("^minecraft:", "") end
    end
    for row = 0, 1 do
        local cells = {}
        for slot = row * SLOTS / 2 + 1, (row + 1) * SLOTS / 2 do
            local cell = slot == report.selected and "[%2s]" or " %2s "
            table.insert(cells, cell:format(counts[slot] or "."))
        end
        screen.row(8 + row, " " .. table.concat(cells))
    end
    screen.row(10, (" Slot %d: %s"):format(report.selected, holding))
    screen.row(12, " " .. (report.reason or report.block or ""), report.ok and "0" or "4")
end

--- Lets the player drive until they press Enter.
function remote.drive()
    local order = { action = "status" }
    while true do
        local report = obey(order)
        draw(report)
        repeat
            local event, key = os.pullEvent()
            order = nil
            if event == "key" and key == keys.enter then
                return
            elseif event == "key" and (key == keys.left or key == keys.right) then
                local slot = (report.selected - 1 + (key == keys.left and -1 or 1)) % SLOTS + 1
                order = { action = "select", slot = slot }
            elseif event == "key" and KEYS[key] then
                order = { action = KEYS[key] }
            elseif event == "turtle_inventory" or event == "blockdeck_turtle_acted" then
                order = { action = "status" }
            end
        until order
    end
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
                socket:send(obey(order))
                os.queueEvent("blockdeck_turtle_acted")
            end
        end)
        sleep(RETRY_SECONDS)
    end
end

--- Stops taking orders.
function remote.close()
    if socket then socket:close() end
end

return remote
