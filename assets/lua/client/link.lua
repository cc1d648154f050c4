--- A WebSocket to the panel.

local panel = require("panel")

local link = {}
link.__index = link

-- The panel sends something every five seconds. Old versions of the mod never report a dead
-- socket, and any event can be dropped, so silence is the only sure sign.
local SILENCE_SECONDS = 15

-- How many messages, such as keys, are kept while the socket is still opening.
local MAX_QUEUED = 128

local attempts = 0

-- The URLs of links that were closed while they were still opening.
local abandoned = {}

--- Makes a link that is not yet connected.
-- @tparam string path The socket's route.
-- @treturn table The link. Close it when done: a computer has only four sockets.
function link.new(path)
    -- Events name a socket by its URL alone, so no two attempts may share one.
    attempts = attempts + 1
    local query = ("?attempt=%d-%d"):format(os.epoch("utc") % 1e9, attempts)
    return setmetatable({ url = panel.url:gsub("^http", "ws") .. path .. query, queue = {} }, link)
end

local function next_event(self)
    local deadline, timer = os.clock() + SILENCE_SECONDS, os.startTimer(SILENCE_SECONDS)
    while true do
        local event, subject, value, code = os.pullEvent()
        if subject == self.url then
            os.cancelTimer(timer)
            return event, value, code
        elseif event == "timer" and subject == timer or os.clock() > deadline then
            return "silence", "The panel has stopped answering."
        end
    end
end

--- Sends a message, or keeps it until the socket is open. Never throws.
-- @tparam table message What to send, as JSON.
function link:send(message)
    if self.socket then
        -- The message is sent as a binary frame, because the mod re-encodes text frames.
        pcall(self.socket.send, textutils.serialiseJSON(message), true)
    elseif #self.queue < MAX_QUEUED then
        table.insert(self.queue, message)
    end
end

--- Connects, and passes each message to `on_message` until the socket closes.
-- @tparam function(string) on_message What to do with a message.
-- @treturn string Why it closed.
-- @treturn number|nil The close code, if the panel gave one.
function link:serve(on_message)
    if not pcall(http.websocketAsync, self.url, panel.headers()) then
        return "This computer has too many sockets open, or the server has switched them off."
    end
    self.is_opening = true
    while true do
        local event, value, code = next_event(self)
        self.is_opening = self.is_opening and event == "silence"
        if event == "websocket_message" then
            on_message(value)
        elseif event == "websocket_success" then
            self.socket = value
            for _, message in ipairs(self.queue) do self:send(message) end
        else
            self:close()
            return value ~= "" and value or "The connection was lost.", code
        end
    end
end

--- Closes the socket, now or as soon as it has opened.
function link:close()
    if self.socket then pcall(self.socket.close) end
    if self.is_opening then abandoned[self.url] = true end
    self.socket, self.is_opening = nil, false
end

--- Closes the sockets that open after their link was closed. Never returns.
function link.reap()
    while true do
        local event, url, socket = os.pullEvent()
        if abandoned[url] then
            abandoned[url] = nil
            if event == "websocket_success" then socket.close() end
        end
    end
end

return link
