--- A WebSocket to the panel.

local clock = require("clock")
local panel = require("panel")

local link = {}
link.__index = link

-- The panel sends something every five seconds. Old versions of the mod never report a dead
-- socket, and any event can be dropped, so silence is the only sure sign.
local SILENCE_SECONDS = 15

-- The mod can drop a message that is sent just after the socket has opened, without an error.
local RESEND_SECONDS = 0.4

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

--- Whether a URL is that of a link.
-- @tparam string url The URL, as an event gives it.
-- @treturn boolean Whether it is.
function link.owns(url)
    return url:find("^wss?://.*%?attempt=%d+%-%d+$") ~= nil
end

-- The message is sent as a binary frame, because the mod re-encodes text frames.
local function transmit(self, text)
    pcall(self.socket.send, text, true)
end

local function next_event(self)
    local silence = clock.alarm(SILENCE_SECONDS)
    local resend = self.socket and self.first and clock.alarm(RESEND_SECONDS)
    while true do
        local event, subject, value, code = os.pullEvent()
        if subject == self.url then
            silence:cancel()
            return event, value, code
        elseif silence:rings(event, subject) then
            return "silence", "The panel has stopped answering."
        elseif resend and resend:rings(event, subject) then
            transmit(self, self.first)
            resend = clock.alarm(RESEND_SECONDS)
        end
    end
end

local function flush(self)
    if not self.socket or self.first then return end
    for _, text in ipairs(self.queue) do transmit(self, text) end
    self.queue = {}
end

--- Sends a message, or keeps it until the socket is ready. Never throws.
-- @tparam table message What to send, as JSON.
-- @tparam[opt] string bytes What to send after that, on a new line.
function link:send(message, bytes)
    if #self.queue == MAX_QUEUED then return end
    table.insert(self.queue, textutils.serialiseJSON(message) .. (bytes and "\n" .. bytes or ""))
    flush(self)
end

--- Sends the message that the panel needs before any other, and repeats it until the panel answers.
-- @tparam table message What to send, as JSON.
function link:send_first(message)
    if self.was_answered then return self:send(message) end
    self.first = textutils.serialiseJSON(message)
    -- The panel's answer may be to an earlier one, so this one follows that answer in any case.
    if self.socket then self:send(message) end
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
            self.was_answered, self.first = true, nil
            flush(self)
            on_message(value)
        elseif event == "websocket_success" then
            self.socket = value
            if self.first then transmit(self, self.first) end
            flush(self)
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
