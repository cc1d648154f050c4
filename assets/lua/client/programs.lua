--- Takes the panel's orders for files and programs, once an admin and a player have allowed that.

local clock = require("clock")
local files = require("files")
local link = require("link")
local process = require("process")
local state = require("state")

local programs = {}

local RETRY_SECONDS = 2
local RIGHTS_CHANGED = 4001
local CHANGED = "blockdeck_programs_changed"

-- A message may be 128 KiB long.
local PIECE_BYTES = 64 * 1024

local is_granted, socket, latest = false, nil, nil

--- Whether a player has allowed programs on this computer.
-- @treturn boolean Whether they have.
function programs.is_allowed()
    return state.get("programs") == true
end

--- Notes the player's answer.
-- @tparam boolean is_allowed Whether they allow programs.
function programs.allow(is_allowed)
    state.set("programs", is_allowed or nil)
    os.queueEvent(CHANGED)
end

--- Notes the admin's answer. When a grant is taken away and given again, the player is asked again.
-- @tparam boolean|nil granted Whether the panel lists the grant.
function programs.set_granted(granted)
    if not granted then state.set("programs", nil) end
    if is_granted ~= (granted or false) then os.queueEvent(CHANGED) end
    is_granted = granted or false
end

local function latest_process()
    return latest or error("no program has been run since the computer started", 0)
end

-- Each gives the bytes of its answer, and may add fields to the answer itself.
local ORDERS = {}

function ORDERS.list(order) return files.list(order.path) end
function ORDERS.read(order) return files.read(order.path, order.limit) end
function ORDERS.write(order, body) files.write(order.path, body) end
function ORDERS.stop() latest_process():finish("stopped") end

function ORDERS.run(order)
    if latest and latest.state == "running" then
        error(latest.name .. " is still running; stop it first", 0)
    end
    latest = process.new(order.path, order.arguments)
    latest.name, latest.order = order.path, order.order
end

function ORDERS.output(order, _, answer)
    local it = latest_process()
    answer.program = { order = it.order, state = it.state, error = it.problem }
    answer.program.length = it.output.length
    return it.output:since(order.from)
end

local function obey(order, body)
    local answer = { order = order.order, type = "done" }
    local ok, result = pcall(function()
        if #body ~= order.size then error("part of the order was lost on its way; try again", 0) end
        local carry_out = ORDERS[order.type] or error("it does not know that order", 0)
        return carry_out(order, body, answer) or ""
    end)
    if not ok then
        return socket:send({ order = order.order, type = "failed", reason = tostring(result) })
    end
    for at = 1, #result, PIECE_BYTES do
        socket:send({ order = order.order, type = "piece" }, result:sub(at, at + PIECE_BYTES - 1))
    end
    answer.size = #result
    socket:send(answer)
end

local function stop_program()
    if latest then latest:finish("stopped") end
end

local function listen()
    while true do
        local pieces, pieces_order = {}, nil
        socket = link.new("/api/programs/socket")
        local _, code = socket:serve(function(message)
            local line_end = message:find("\n", 1, true) or #message
            local order = textutils.unserialiseJSON(message:sub(1, line_end))
            if type(order) ~= "table" or not order.type then return end
            if order.order ~= pieces_order then pieces, pieces_order = {}, order.order end
            if order.type == "piece" then
                table.insert(pieces, message:sub(line_end + 1))
            else
                obey(order, table.concat(pieces))
                pieces = {}
            end
        end)
        if code == RIGHTS_CHANGED then stop_program() end
        clock.sleep(RETRY_SECONDS)
    end
end

local function pass_events()
    while true do
        local event = table.pack(os.pullEvent())
        if latest then latest:resume(table.unpack(event, 1, event.n)) end
    end
end

--- Takes orders whenever that is allowed. Never returns.
function programs.serve()
    local function wait_until(is_on)
        while (is_granted and programs.is_allowed()) ~= is_on do os.pullEvent() end
    end
    while true do
        wait_until(true)
        parallel.waitForAny(function() wait_until(false) end, listen, pass_events)
        programs.close()
    end
end

--- Stops taking orders, and stops the program.
function programs.close()
    if socket then socket:close() end
    stop_program()
end

return programs
