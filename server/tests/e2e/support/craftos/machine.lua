-- The computer itself: its native APIs, and what a test can do to it.

local parts, kind = ...
local natives, disk, peripherals = parts.natives, parts.disk, parts.peripherals

local SIZES = {
    Advanced = { 51, 19 }, Normal = { 51, 19 }, Turtle = { 39, 13 }, Pocket = { 26, 20 },
    Command = { 51, 19 },
}

-- GLFW's codes. There is no Escape: it closes the game's window instead.
local KEYS = {
    space = 32, leftBracket = 91, grave = 96, enter = 257, tab = 258, backspace = 259, insert = 260,
    delete = 261, right = 262, left = 263, down = 264, up = 265, pageUp = 266, pageDown = 267,
    home = 268, ["end"] = 269, numPadEnter = 335, leftShift = 340, leftCtrl = 341, leftAlt = 342,
    period = 46, rightShift = 344, rightCtrl = 345, rightAlt = 346,
}
for code = 65, 90 do KEYS[string.char(code):lower()] = code end
for number = 1, 25 do KEYS["f" .. number] = 289 + number end

local machine = {}
local screens, cancelled_timers = peripherals.screens, {}
screens.term = parts.screen.new(SIZES[kind][1], SIZES[kind][2], kind ~= "Normal")
local id, label, thread, filter = 42, nil, nil, nil

local function pick(source, names)
    local picked = {}
    for name in names:gmatch("%S+") do picked[name] = source[name] end
    return picked
end

local function socket_handle(socket)
    return {
        send = function(data, is_binary)
            local problem = natives.send(socket, data, is_binary or false)
            if problem then error(problem, 2) end
        end,
        close = function() natives.close(socket) end,
    }
end

local function response_handle(status, body)
    return {
        readAll = function() return body end,
        getResponseCode = function() return status end,
        close = function() end,
    }
end

local function dropped_files(name, contents)
    local file = { close = function() end }
    function file.getName() return name end
    function file.readAll() return contents end
    return { getFiles = function() return { file } end }
end

local function make_environment()
    local env = pick(_G, [[assert bit32 coroutine error getmetatable ipairs load math next pairs
        pcall rawget rawset select setmetatable string table tonumber tostring type xpcall]])
    local booted = natives.ticks()
    local empty_json_array = setmetatable({}, {
        __newindex = function() error("attempt to mutate textutils.empty_json_array", 2) end,
    })
    env._G, env.term, env.keys, env.peripheral = env, screens.term.api, KEYS, peripherals.api
    env.fs = {}
    for name, native in pairs(disk.api) do env.fs[name] = native end
    env.turtle, env.gps = kind == "Turtle" and parts.turtle.api or nil, parts.turtle.gps
    env.redstone = {
        getSides = function() return { "top", "bottom", "left", "right", "front", "back" } end,
    }
    env.commands = kind == "Command" and parts.commands.api or nil
    env.colours = { white = 1, black = 32768 }
    env.disk = { hasData = function() return false end }
    env.os = {
        clock = function() return (natives.ticks() - booted) / 20 end,
        epoch = natives.epoch,
        getComputerID = function() return id end,
        getComputerLabel = function() return label end,
        queueEvent = natives.queue,
        startTimer = function(seconds)
            return natives.after_ticks(math.max(1, math.floor(seconds * 20 + 0.5)), "timer")
        end,
        cancelTimer = function(timer) cancelled_timers[timer] = true end,
    }
    env.textutils = {
        empty_json_array = empty_json_array,
        serialiseJSON = function(value) return natives.to_json(value, empty_json_array) end,
        unserialiseJSON = function(text) return natives.from_json(text, empty_json_array) end,
    }
    env.http = {
        request = function(it) natives.request(it.url, it.body, it.headers) end,
        websocketAsync = function(url, headers)
            if natives.open_socket(url, headers) then return true end
            error("Too many websockets already open", 2)
        end,
    }
    return env
end

local function resume(...)
    local ok, wanted = coroutine.resume(thread, ...)
    if not ok then thread = nil end
    filter = wanted
end

function machine.boot()
    screens.term:reset()
    thread = coroutine.create(parts.rom)
    resume(make_environment())
end

function machine.dispatch(name, ...)
    local subject, value, status, body = ...
    if name == "http_response" and status < 400 then
        return machine.dispatch("http_success", subject, response_handle(status, body))
    elseif name == "http_response" then
        return machine.dispatch("http_failure", subject, value, response_handle(status, body))
    elseif not thread or filter and name ~= filter and name ~= "terminate" then
        return
    elseif name == "websocket_success" then
        resume(name, subject, socket_handle(value))
    elseif name == "file_transfer" then
        resume(name, dropped_files(subject, value))
    elseif name ~= "timer" or not cancelled_timers[subject] then
        resume(name, ...)
    end
end

function machine.event(name, ...)
    assert(kind ~= "Normal" or not name:find("^mouse"), "a normal computer has no mouse")
    natives.queue(name, ...)
end

-- A letter gives a char event too, unless Ctrl is held.
function machine.press(chord)
    local codes = {}
    for name in chord:gmatch("%S+") do
        table.insert(codes, (assert(KEYS[name], "there is no key " .. name)))
        natives.queue("key", KEYS[name], false)
        local character = name == "period" and "." or #name == 1 and name
        if character and not chord:find("Ctrl") then natives.queue("char", character) end
    end
    for index = #codes, 1, -1 do natives.queue("key_up", codes[index]) end
end

function machine.type(byte)
    local code = KEYS[string.char(byte):lower()] or KEYS.grave
    natives.queue("key", code, false)
    natives.queue("char", string.char(byte))
    natives.queue("key_up", code)
end

-- The game keeps only the start of the first line, and sends no key event for V.
function machine.paste(text)
    natives.queue("key", KEYS.leftCtrl, false)
    natives.queue("paste", text:match("[^\r\n]*"):sub(1, 512))
    natives.queue("key_up", KEYS.leftCtrl)
end

-- The glyph's code, and the colours of the glyph and of its background as the player sees them.
function machine.cell(name, x, y)
    local cell = screens[name].rows[y][x]
    return cell.code, screens[name]:shown(cell.fg), screens[name]:shown(cell.bg)
end

function machine.cursor(name) return screens[name].x, screens[name].y, screens[name].blink end
function machine.size(name) return screens[name].width, screens[name].height end
function machine.text(name) return screens[name]:text() end
function machine.picture(name) return screens[name]:picture() end
function machine.has_default_palette(name) return screens[name]:has_default_palette() end
function machine.set_label(new) label = new end
function machine.set_id(new) id = new end
function machine.notes() return peripherals.notes end
function machine.switch_command_blocks_off() parts.commands.are_disabled = true end
machine.attach_monitor, machine.detach_monitor = peripherals.attach_monitor, peripherals.detach
machine.attach_speaker, machine.call_peripheral = peripherals.attach_speaker, peripherals.api.call
machine.attach_shared_monitor = peripherals.attach_shared_monitor
machine.report_resizes = peripherals.report_resizes
machine.fill_slot, machine.build_gps = parts.turtle.fill_slot, parts.turtle.build_gps
function machine.set_disk_capacity(bytes) disk.capacity = bytes end
machine.run_tasks = parts.commands.run_tasks
machine.read_file, machine.write_file = disk.read, disk.write

return machine
