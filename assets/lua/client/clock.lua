--- Real time. The mod's timers count game ticks, which `/tick rate` can make pass at any speed.

local clock = {}

local alarm = {}
alarm.__index = alarm

--- Reads the clock.
-- @treturn number The seconds since 1970.
function clock.now()
    return os.epoch("utc") / 1000
end

--- Sets an alarm.
-- @tparam number seconds How long from now it rings.
-- @treturn table The alarm. Pass every event to its `rings`.
function clock.alarm(seconds)
    return setmetatable({ due = clock.now() + seconds, timer = os.startTimer(seconds) }, alarm)
end

--- Whether the time is up. A timer that has come early is started again.
-- @tparam string event The name of the event that has just come.
-- @param subject Its first value.
-- @treturn boolean Whether the time is up.
function alarm:rings(event, subject)
    local left = self.due - clock.now()
    if left > 0 and event == "timer" and subject == self.timer then
        self.timer = os.startTimer(left)
    end
    return left <= 0
end

--- Keeps the alarm's timer from taking a place in the event queue.
function alarm:cancel()
    os.cancelTimer(self.timer)
end

--- Waits, and discards the events that come meanwhile.
-- @tparam number seconds How long.
function clock.sleep(seconds)
    local wake = clock.alarm(seconds)
    repeat until wake:rings(os.pullEvent())
end

return clock
