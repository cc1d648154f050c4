--- Samples blocks for the panel, on a command computer that is paired as a probe.

local clock = require("clock")
local link = require("link")

local probe = {}

local RETRY_SECONDS = 5
local NEW_ORDER = "blockdeck_probe_order"

-- A message may be 128 KiB long.
local STATES_PER_MESSAGE = 128

local socket

local function game_tick()
    local _, lines = commands.exec("time query gametime")
    return tonumber((lines[1] or ""):match("time is (%d+)"))
        or error("it cannot run commands; set enable-command-block=true", 0)
end

-- Reading an unloaded chunk would make the mod load or generate it in the middle of a tick. A chunk
-- that is loaded now has been generated, so one check is enough.
local function require_loaded(order)
    local tests = {}
    for index, corner in ipairs(order.chunks) do
        local place = table.concat(corner, " ")
        tests[index] = function()
            if not commands.exec(("execute in %s if loaded %s"):format(order.dimension, place)) then
                error("the chunk at " .. place .. " is not loaded", 0)
            end
        end
    end
    parallel.waitForAll(table.unpack(tests))
end

-- Calls that start together run in one tick while the computer's time budget lasts. The game tick
-- is read before and after them, so that the panel can tell when they took longer.
local function read(order)
    local pieces, first, last = {}, nil, nil
    local calls = { function() first = game_tick() end }
    for index, piece in ipairs(order.pieces) do
        local a, b = piece.min, piece.max
        table.insert(calls, function()
            pieces[index] =
                commands.getBlockInfos(a[1], a[2], a[3], b[1], b[2], b[3], order.dimension)
        end)
    end
    table.insert(calls, function() last = game_tick() end)
    parallel.waitForAll(table.unpack(calls))
    return pieces, first, last
end

local function state_text(block)
    if not next(block.state) then return block.name end
    local properties = {}
    for name, value in pairs(block.state) do
        table.insert(properties, name .. "=" .. tostring(value))
    end
    table.sort(properties)
    return ("%s[%s]"):format(block.name, table.concat(properties, ","))
end

-- Returns a function that reports one piece of a sample, after sending any block states that the
-- panel does not know yet.
local function piece_reporter(report)
    local places, known = {}, 0
    return function(blocks)
        local runs, new = {}, {}
        local function report_states()
            if #new > 0 then report({ type = "states", first = known - #new, states = new }) end
            new = {}
        end
        for _, block in ipairs(blocks) do
            local text = state_text(block)
            if not places[text] then
                places[text], known = known, known + 1
                table.insert(new, text)
                if #new == STATES_PER_MESSAGE then report_states() end
            end
            if runs[#runs - 1] == places[text] then
                runs[#runs] = runs[#runs] + 1
            else
                table.insert(runs, places[text])
                table.insert(runs, 1)
            end
        end
        report_states()
        report({ type = "piece", runs = table.concat(runs, " ") })
    end
end

local function sample(order, report)
    -- With command blocks off, every chunk would seem not to be loaded.
    game_tick()
    require_loaded(order)
    local report_piece, taken, due = piece_reporter(report), 0, 0
    while taken < order.count do
        local pieces, first, last = read(order)
        if first >= due then
            for _, blocks in ipairs(pieces) do report_piece(blocks) end
            report({ type = "sampled", tick = first, last_tick = last })
            taken, due = taken + 1, first + math.max(order.interval, 1)
        end
        -- A call runs at the start of the next tick, so the read goes out one tick early.
        while taken < order.count and last < due - 1 do last = game_tick() end
    end
end

local function obey(order)
    local function report(message)
        message.order = order.order
        socket:send(message)
    end
    local ok, problem = pcall(sample, order, report)
    if problem == "Terminated" then error(problem, 0) end
    if ok then return end
    problem = tostring(problem)
    if problem:find("Co-ordinates out of range", 1, true) then
        problem = "the box reaches above or below the height that can be built in"
    end
    report({ type = "problem", message = problem })
end

--- Whether the panel has accepted this computer as a probe.
-- @treturn boolean Whether it takes orders right now.
function probe.is_connected()
    return socket ~= nil and socket.socket ~= nil
end

--- Takes orders from the panel. Never returns.
function probe.serve()
    local latest
    local function listen()
        socket:serve(function(message)
            local order = textutils.unserialiseJSON(message)
            if type(order) == "table" and order.type then
                latest = order
                os.queueEvent(NEW_ORDER)
            end
        end)
    end
    -- A new order also ends one that hangs because an event was dropped.
    local function work()
        while true do
            while not latest do os.pullEvent(NEW_ORDER) end
            local order = latest
            latest = nil
            if order.type == "sample" then
                parallel.waitForAny(
                    function() obey(order) end,
                    function() while not latest do os.pullEvent() end end
                )
            end
        end
    end
    while true do
        socket, latest = link.new("/api/probe"), nil
        parallel.waitForAny(listen, work)
        clock.sleep(RETRY_SECONDS)
    end
end

--- Stops taking orders.
function probe.close()
    if socket then socket:close() end
end

return probe
