-- The API of a command computer. Each call waits for the start of the next tick.

local natives = (...).natives

local commands = { api = {} }
local queued, results, last_id = {}, {}, 0

local function on_main_thread(work)
    return function(...)
        last_id = last_id + 1
        local id = last_id
        table.insert(queued, { id = id, work = work, arguments = table.pack(...) })
        repeat
            local event, finished = coroutine.yield("task_complete")
            if event == "terminate" then error("Terminated", 0) end
        until finished == id
        local result = results[id]
        results[id] = nil
        if not result[1] then error(result[2], 2) end
        return table.unpack(result, 2, result.n)
    end
end

commands.api.exec = on_main_thread(function(game, command)
    if commands.are_disabled then return false, { "Command blocks disabled by server" } end
    local reply = game.exec(command)
    return not (reply == "Test failed" or reply:find("<--[HERE]", 1, true)), { reply }, 1
end)

-- A flat list, x fastest, then z, then y. Values are numbers, booleans or strings.
commands.api.getBlockInfos = on_main_thread(function(game, x1, y1, z1, x2, y2, z2, dimension)
    if dimension ~= "minecraft:overworld" then error("Unknown dimension", 0) end
    if y1 < -64 or y2 > 319 then error("Co-ordinates out of range", 0) end
    if (x2 - x1 + 1) * (y2 - y1 + 1) * (z2 - z1 + 1) > 4096 then error("Too many blocks", 0) end
    local blocks = {}
    for y = y1, y2 do
        for z = z1, z2 do
            for x = x1, x2 do
                local name, state = game.block(x, y, z)
                for key, value in pairs(state) do
                    local is_truth = value == "true" or value == "false"
                    state[key] = tonumber(value) or not is_truth and value or value == "true"
                end
                table.insert(blocks, { name = name, state = state, tags = {} })
            end
        end
    end
    return blocks
end)

function commands.run_tasks(game)
    local tasks = queued
    queued = {}
    for _, task in ipairs(tasks) do
        results[task.id] = table.pack(pcall(task.work, game, table.unpack(task.arguments)))
        natives.queue("task_complete", task.id)
    end
end

return commands
