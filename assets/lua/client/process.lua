--- One program that the panel has started. It runs beside the client, with no screen or keyboard.

local files = require("files")
local link = require("link")
local transcript = require("transcript")

local process = {}
process.__index = process

local PLAYER_EVENTS = {}
for name in ([[char key key_up paste file_transfer term_resize mouse_click mouse_drag mouse_scroll
    mouse_up]]):gmatch("%S+") do
    PLAYER_EVENTS[name] = true
end

-- `io`, `loadfile` and the ROM's programs all go through these. The number counts their paths.
local GUARDED = { open = 1, delete = 1, copy = 2, move = 2 }

local function require_public(count, ...)
    for index = 1, count do
        local path = select(index, ...)
        if type(path) == "string" then files.require_public(path) end
    end
end

local function make_guards(self)
    local guards = {}
    for name, paths in pairs(GUARDED) do
        local real = fs[name]
        guards[name] = function(...)
            local ok, handle, problem = pcall(require_public, paths, ...)
            if ok then ok, handle, problem = pcall(real, ...) end
            -- The error must name the program's line, and not this one.
            if not ok then error(handle, 2) end
            if handle then self.handles[handle] = true end
            return handle, problem
        end
    end
    return guards
end

local function load_program(path, arguments)
    local own_shell = { getRunningProgram = function() return path end }
    local environment = { shell = setmetatable(own_shell, { __index = shell }), arg = arguments }
    local make_package = dofile("rom/modules/main/cc/require.lua").make
    environment.require, environment.package = make_package(environment, fs.getDir(path))
    setmetatable(environment, { __index = _G })
    -- Editors on Windows start a file with a byte-order mark, which is not Lua.
    local source = files.read(path, math.huge):gsub("^\239\187\191", "")
    return load(source, "@/" .. path, "t", environment)
end

--- Loads a program. It starts with the next call of `resume`. Throws if there is no such program.
-- @tparam string name Its path, or its name as the shell would find it.
-- @tparam { string... } arguments Its arguments.
-- @treturn table The process. Its `state` is "running", "ended", "failed" or "stopped", its
-- `problem` says why it failed, and its `output` is a transcript.
function process.new(name, arguments)
    local path = shell.resolveProgram("/" .. name) or shell.resolveProgram(name)
        or error("there is no program " .. name, 0)
    local self = { state = "running", output = transcript.new() }
    self.screen, self.handles = self.output.screen, setmetatable({}, { __mode = "k" })
    self.guards = make_guards(self)
    -- A copy, because an empty JSON array is parsed to a table that cannot be changed.
    arguments = { [0] = name, table.unpack(arguments) }
    local program, problem = load_program(path, arguments)
    self.thread = coroutine.create(function()
        if not program then error(problem, 0) end
        return program(table.unpack(arguments))
    end)
    return setmetatable(self, process)
end

--- Ends the program, which cannot refuse, and closes its files.
-- @tparam string outcome Its state from now on.
function process:finish(outcome)
    if self.state ~= "running" then return end
    self.state, self.thread = outcome, nil
    for handle in pairs(self.handles) do pcall(handle.close) end
end

local function swap_guards(self)
    for name in pairs(GUARDED) do fs[name], self.guards[name] = self.guards[name], fs[name] end
end

-- The client's own events carry its sockets, and what its terminal shows.
local function is_clients(event, subject)
    return PLAYER_EVENTS[event]
        or type(event) == "string" and event:find("^blockdeck_")
        or type(subject) == "string" and link.owns(subject)
end

--- Passes an event to the program, if it is waiting for that.
-- @tparam string event The event's name.
-- @param ... Its values.
function process:resume(event, ...)
    local is_unwanted = self.filter and event ~= self.filter or is_clients(event, ...)
    if self.state ~= "running" or self.has_started and is_unwanted then return end
    self.has_started = true

    local clients_screen = term.redirect(self.screen)
    swap_guards(self)
    local ok, result = coroutine.resume(self.thread, event, ...)
    swap_guards(self)
    self.screen, self.filter = term.redirect(clients_screen), result

    if not ok then
        -- `error()` with no message is how CraftOS programs exit.
        self.problem = result ~= nil and result ~= "" and tostring(result):sub(1, 2000) or nil
        self:finish(self.problem and "failed" or "ended")
    elseif coroutine.status(self.thread) == "dead" then
        self:finish("ended")
    end
end

return process
