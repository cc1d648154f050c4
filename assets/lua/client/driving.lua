--- Drives a turtle from its own keyboard.

local remote = require("remote")
local screen = require("screen")

local driving = {}

-- At 0.4 s a move, a longer queue would go on for a good while after the last key.
local MAX_QUEUED = 8

-- By each key's character on a US keyboard. E is left alone, since players close screens with it.
local ACTIONS = {
    W = "forward", S = "back", A = "turnLeft", D = "turnRight", R = "up", F = "down",
    T = "digUp", Y = "placeUp", U = "inspectUp", I = "dropUp", O = "suckUp", P = "attackUp",
    G = "dig", H = "place", J = "inspect", K = "drop", L = "suck", [";"] = "attack",
    B = "digDown", N = "placeDown", M = "inspectDown",
    [","] = "dropDown", ["."] = "suckDown", ["/"] = "attackDown",
    C = "refuelOne", Z = "equipLeft", X = "equipRight",
}

local HELP = {
    " W S move  A D turn  R F up, down",
    "       dig place look drop suck attack",
    " up     T    Y    U    I    O     P",
    " ahead  G    H    J    K    L     ;",
    " down   B    N    M    ,    .     /",
    " C burn one  Z X equip  \27\26 slot",
}

local function draw(report)
    screen.clear(term)
    screen.row(1, (" Turtle  Fuel: %-10s Enter menu"):format(report.fuel or "unlimited"), "f", "0")
    for index, line in ipairs(HELP) do screen.row(1 + index, line, "8") end
    local counts, holding = {}, "empty"
    for _, stack in ipairs(report.inventory) do
        counts[stack.slot] = stack.count
        if stack.slot == report.selected then holding = stack.name:gsub("^minecraft:", "") end
    end
    for row = 0, 1 do
        local cells = {}
        for slot = row * remote.SLOTS / 2 + 1, (row + 1) * remote.SLOTS / 2 do
            local cell = slot == report.selected and "[%2s]" or " %2s "
            table.insert(cells, cell:format(counts[slot] or "."))
        end
        screen.row(9 + row, " " .. table.concat(cells))
    end
    screen.row(11, (" Slot %d: %s"):format(report.selected, holding))
    if report.position then screen.row(12, " At " .. table.concat(report.position, " ")) end
    screen.row(13, " " .. (report.reason or report.block or ""), report.ok and "0" or "4")
end

local function order_of(key)
    if key == keys.left or key == keys.right then
        return { action = "select", step = key == keys.left and -1 or 1 }
    end
    local action = key < 128 and ACTIONS[string.char(key)]
    return action and { action = action } or nil
end

--- Lets the player drive until they press Enter.
function driving.run()
    local queue, is_busy = { { action = "status" } }, false
    -- A move discards every event for 8 ticks, so keys are read beside it.
    local function read_keys()
        local held = {}
        while true do
            local event, key, is_repeat = os.pullEvent()
            if event == "key" and key == keys.enter then return end
            if event == "key" or event == "key_up" then held[key] = event == "key" end
            -- Ctrl+T, Ctrl+R and Ctrl+S are the mod's, which also reports them as keys.
            local is_chord = held[keys.leftCtrl] or held[keys.rightCtrl]
            local order = event == "key" and not is_chord and order_of(key)
            local is_idle = #queue == 0 and not is_busy
            if is_idle and (event == "turtle_inventory" or event == remote.ACTED) then
                order = { action = "status" }
            end
            -- A held key must not leave moves behind when it is let go.
            if order and (is_idle or not is_repeat) and #queue < MAX_QUEUED then
                table.insert(queue, order)
            end
        end
    end
    local function act()
        while true do
            while #queue == 0 do os.pullEvent() end
            local order = table.remove(queue, 1)
            if order.step then
                order.slot = (turtle.getSelectedSlot() - 1 + order.step) % remote.SLOTS + 1
            end
            is_busy = true
            draw(remote.obey(order))
            is_busy = false
        end
    end
    parallel.waitForAny(read_keys, act)
end

return driving
