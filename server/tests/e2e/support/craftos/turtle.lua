-- A turtle at 10 64 10 with a pickaxe, no fuel and two coal. It faces east, and one block of stone.

local natives = (...).natives

local MOVE_TICKS = 8

local fuel, selected, ahead = 0, 1, "minecraft:stone"
local slots, dropped = { { name = "minecraft:coal", count = 2 } }, {}
local tools = { Left = "minecraft:diamond_pickaxe" }
local position, has_gps = { 10, 64, 10 }, false
local turtle = {}

-- Like the real ones, these yield, and so discard the events that come meanwhile.
local function action(name, ticks, work)
    turtle[name] = function(...)
        local id = natives.after_ticks(ticks, "turtle_response")
        repeat
            local event, finished = coroutine.yield("turtle_response")
            if event == "terminate" then error("Terminated", 0) end
        until finished == id
        return work(...)
    end
end

local function take(count)
    local stack = slots[selected]
    stack.count = stack.count - count
    if stack.count == 0 then slots[selected] = nil end
    return stack.name
end

local function pick_up(stack)
    local slot = selected
    while slots[slot] do slot = slot % 16 + 1 end
    slots[slot] = stack
end

local STEPS = { forward = { 1, 1 }, back = { 1, -1 }, up = { 2, 1 }, down = { 2, -1 } }
for name, step in pairs(STEPS) do
    action(name, MOVE_TICKS, function()
        if name == "forward" and ahead then return false, "Movement obstructed" end
        if fuel == 0 then return false, "Out of fuel" end
        fuel, position[step[1]] = fuel - 1, position[step[1]] + step[2]
        return true
    end)
end
for _, side in ipairs({ "", "Up", "Down" }) do
    action("inspect" .. side, 1, function()
        if side ~= "" or not ahead then return false, "No block to inspect" end
        return true, { name = ahead, state = {}, tags = {} }
    end)
    action("dig" .. side, MOVE_TICKS, function()
        if not next(tools) then return false, "No tool to dig with" end
        if side ~= "" or not ahead then return false, "Nothing to dig here" end
        ahead = nil
        pick_up({ name = "minecraft:cobblestone", count = 1 })
        return true
    end)
    action("place" .. side, MOVE_TICKS, function()
        if not slots[selected] then return false, "No items to place" end
        if side ~= "" or ahead then return false, "Cannot place block here" end
        ahead = take(1)
        return true
    end)
    action("drop" .. side, MOVE_TICKS, function()
        if not slots[selected] then return false, "No items to drop" end
        dropped[side], slots[selected] = slots[selected], nil
        return true
    end)
    action("suck" .. side, MOVE_TICKS, function()
        if not dropped[side] then return false, "No items to take" end
        pick_up(dropped[side])
        dropped[side] = nil
        return true
    end)
    action("attack" .. side, MOVE_TICKS, function() return false, "Nothing to attack here" end)
end
for _, side in ipairs({ "Left", "Right" }) do
    action("turn" .. side, MOVE_TICKS, function() return true end)
    action("equip" .. side, MOVE_TICKS, function()
        local held, old = slots[selected], tools[side]
        if held and not held.name:find("pickaxe") then return false, "Not a valid upgrade" end
        tools[side] = held and take(1)
        if old then pick_up({ name = old, count = 1 }) end
        return true
    end)
end
action("select", 1, function(slot)
    assert(slot >= 1 and slot <= 16, "Slot out of range")
    selected = slot
    return true
end)
-- With no count, it burns the whole stack.
action("refuel", 1, function(count)
    if not slots[selected] then return false, "No items to combust" end
    if slots[selected].name ~= "minecraft:coal" then return false, "Items not combustible" end
    count = math.min(count or 64, slots[selected].count)
    take(count)
    fuel = fuel + 80 * count
    return true
end)

function turtle.getFuelLevel() return fuel end
function turtle.getSelectedSlot() return selected end
function turtle.getItemDetail(slot) return slots[slot] end

-- Without a modem this answers at once. Trilateration leaves small errors.
local function locate()
    if not has_gps then return nil end
    local answered = natives.after_ticks(1, "modem_message")
    repeat until select(2, coroutine.yield()) == answered
    return position[1] - 0.01, position[2], position[3] + 0.01
end

return {
    api = turtle,
    gps = { locate = locate },
    build_gps = function() has_gps = true end,
    fill_slot = function(slot, name, count) slots[slot] = { name = name, count = count } end,
}
