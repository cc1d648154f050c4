-- The part of CraftOS that is written in Lua. It runs inside the computer, on its native APIs.

local run_shell = (...).shell

return function(_ENV)
    local native, target = term, term
    term = { nativePaletteColour = native.nativePaletteColour }
    for name in pairs(native) do
        term[name] = term[name] or function(...) return target[name](...) end
    end
    function term.current() return target end
    function term.redirect(new)
        local old = target
        target = new
        return old
    end

    -- Bytes above 127 are taken as Latin-1, and sent as UTF-8.
    function textutils.urlEncode(text)
        return (text:gsub("[^%w%-_. ]", function(character)
            local byte = character:byte()
            if byte < 128 then return ("%%%02X"):format(byte) end
            return ("%%%02X%%%02X"):format(192 + math.floor(byte / 64), 128 + byte % 64)
        end):gsub(" ", "+"))
    end

    function os.pullEventRaw(filter) return coroutine.yield(filter) end
    function os.pullEvent(filter)
        local event = table.pack(os.pullEventRaw(filter))
        if event[1] == "terminate" then error("Terminated", 0) end
        return table.unpack(event, 1, event.n)
    end
    function sleep(seconds)
        local timer = os.startTimer(seconds)
        repeat until select(2, os.pullEvent("timer")) == timer
    end

    local function new_line()
        local _, y = term.getCursorPos()
        local _, height = term.getSize()
        term.setCursorPos(1, math.min(y + 1, height))
        if y >= height then term.scroll(1) end
    end
    function write(text)
        for word, gap in tostring(text):gmatch("(%S*)(%s?)") do
            local width = term.getSize()
            if #word <= width and term.getCursorPos() + #word - 1 > width then new_line() end
            -- Each row gets the whole rest of a long word, and the screen cuts it off.
            while word ~= "" do
                if term.getCursorPos() > width then new_line() end
                local room = width - term.getCursorPos() + 1
                term.write(word)
                word = word:sub(room + 1)
            end
            if gap == "\n" then new_line() else term.write(gap) end
        end
    end
    function print(...)
        local values = table.pack(...)
        for index = 1, values.n do values[index] = tostring(values[index]) end
        write(table.concat(values, "\t") .. "\n")
    end
    printError = print
    function read()
        local line = ""
        while true do
            local event, value = os.pullEvent()
            if event == "char" or event == "paste" then
                line = line .. value
                write(value)
            elseif event == "key" and value == keys.enter then
                print()
                return line
            end
        end
    end

    local function run_until(wanted, tasks)
        local threads, filters, event, ended = {}, {}, { n = 0 }, 0
        for index, task in ipairs(tasks) do threads[index] = coroutine.create(task) end
        while true do
            for index, thread in ipairs(threads) do
                local filter = filters[index]
                local is_due = not filter or filter == event[1] or event[1] == "terminate"
                if is_due and coroutine.status(thread) ~= "dead" then
                    local ok, result = coroutine.resume(thread, table.unpack(event, 1, event.n))
                    if not ok then error(result, 0) end
                    if coroutine.status(thread) == "dead" then ended = ended + 1 end
                    if ended == wanted then return index end
                    filters[index] = result
                end
            end
            event = table.pack(os.pullEventRaw())
        end
    end
    parallel = {}
    function parallel.waitForAny(...) return run_until(1, { ... }) end
    function parallel.waitForAll(...) run_until(select("#", ...), { ... }) end

    function http.get(request)
        if type(request) == "string" then request = { url = request } end
        http.request(request)
        while true do
            local event, url, first, second = os.pullEvent()
            if url == request.url and event == "http_success" then return first end
            if url == request.url and event == "http_failure" then return nil, first, second end
        end
    end
    http.post = http.get

    local settings_file = fs.open("/.settings", "r")
    local saved = settings_file and textutils.unserialiseJSON(settings_file.readAll()) or {}
    settings = {}
    function settings.get(name) return saved[name] end
    function settings.set(name, value) saved[name] = value end
    function settings.save() fs.open("/.settings", "w").write(textutils.serialiseJSON(saved)) end

    run_shell(_ENV)
end
