-- A turtle with a pickaxe, no fuel and two coal, in front of one block of stone.

local natives = (...).natives

local fuel, selected, ahead = 0, 1, "minecraft:stone"
local slots = { { name = "minecraft:coal", count = 2 } }
local turtle = {}

-- Like the real ones, these yield, and so discard the events that come meanwhile.
local function action(name, work)
    turtle[name] = function(...)
        natives.queue("turtle_response")
        if coroutine.yield("turtle_response") == "terminate" then error("Terminated", 0) end
        return work(...)
    end
end

local function take_one()
    local stack = slots[selected]
    stack.count = stack.count - 1
    if stack.count == 0 then slots[selected] = nil end
    return stack.name
end

for _, name in ipairs({ "forward", "back", "up", "down" }) do
    action(name, function()
        if name == "forward" and ahead then return false, "Movement obstructed" end
        if fuel == 0 then return false, "Out of fuel" end
        fuel = fuel - 1
        return true
    end)
end
for _, side in ipairs({ "", "Up", "Down" }) do
    action("inspect" .. side, function()
        if side ~= "" or not ahead then return false, "No block to inspect" end
        return true, { name = ahead, state = {}, tags = {} }
    end)
    action("dig" .. side, function()
        if side ~= "" or not ahead then return false, "Nothing to dig here" end
        ahead, slots[2] = nil, { name = "minecraft:cobblestone", count = 1 }
        return true
    end)
    action("place" .. side, function()
        if not slots[selected] then return false, "No items to place" end
        if side ~= "" or ahead then return false, "Cannot place block here" end
        ahead = take_one()
        return true
    end)
end
action("turnLeft", function() return true end)
action("turnRight", function() return true end)
action("select", function(slot)
    assert(slot >= 1 and slot <= 16, "Slot out of range")
    selected = slot
    return true
end)
action("refuel", function()
    if not slots[selected] then return false, "No items to combust" end
    if slots[selected].name ~= "minecraft:coal" then return false, "Items not combustible" end
    fuel, slots[selected] = fuel + 80 * slots[selected].count, nil
    return true
end)

function turtle.getFuelLevel() return fuel end
function turtle.getSelectedSlot() return selected end
function turtle.getItemDetail(slot) return slots[slot] end

return turtle
