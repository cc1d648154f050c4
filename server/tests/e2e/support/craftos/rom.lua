-- The part of CraftOS that is written in Lua. It runs inside the computer, on its native APIs.

return function(_ENV)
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
        if y >= height then term.scroll(1) end
        term.setCursorPos(1, math.min(y + 1, height))
    end
    function write(text)
        for word, gap in tostring(text):gmatch("(%S*)(%s?)") do
            local width = term.getSize()
            if #word <= width and term.getCursorPos() + #word - 1 > width then new_line() end
            for character in word:gmatch(".") do
                if term.getCursorPos() > width then new_line() end
                term.write(character)
            end
            if gap == "\n" then new_line() else term.write(gap) end
        end
    end
    function print(text) write(tostring(text or "") .. "\n") end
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

    local function read_file(path)
        local file = fs.open(path, "r")
        return file and file.readAll()
    end

    local saved = textutils.unserialiseJSON(read_file("/.settings") or "{}")
    settings = {}
    function settings.get(name) return saved[name] end
    function settings.set(name, value) saved[name] = value end
    function settings.save() fs.open("/.settings", "w").write(textutils.serialiseJSON(saved)) end

    local function run_source(source, name, ...)
        local environment = setmetatable({ shell = {} }, { __index = _ENV })
        for key, value in pairs(_ENV.shell_api) do environment.shell[key] = value end
        local ok, problem = load(source, name, "t", environment)
        if ok then ok, problem = pcall(ok, ...) end
        if not ok then printError(problem) end
        return ok
    end

    local function resolve(name)
        for _, path in ipairs({ name, name .. ".lua", "/rom/programs/" .. name .. ".lua" }) do
            if read_file(path) then return path end
        end
    end

    local function run(...)
        local words = {}
        for word in table.concat({ ... }, " "):gmatch("%S+") do table.insert(words, word) end
        if words[1] == "wget" and words[2] == "run" then
            local response = http.get(words[3])
            if not response then return print("Failed.") end
            return run_source(response.readAll(), "wget", table.unpack(words, 4))
        end
        local path = words[1] and resolve(words[1])
        if not path then return printError(words[1] and "No such program") end
        return run_source(read_file(path), "@" .. path, table.unpack(words, 2))
    end
    shell_api = { run = run }

    local function run_all(folder)
        for _, name in ipairs(fs.isDir(folder) and fs.list(folder) or {}) do
            run(folder .. "/" .. name)
        end
    end

    print("CraftOS 1.9")
    run_all("/rom/autorun")
    if resolve("/startup") then run("/startup") end
    run_all("/startup")
    while true do
        write("> ")
        run(read())
    end
end
