-- The shell, with `wget`, `monitor` and `require`. It runs inside the computer, and never returns.

return function(_ENV)
    local function read_file(path)
        local file = fs.open(path, "r")
        return file and file.readAll()
    end

    local function make_package(environment, folder)
        local package = { loaded = {} }
        local function require(name)
            local path = fs.combine(folder, name:gsub("%.", "/") .. ".lua")
            local source = read_file(path) or error("module '" .. name .. "' not found", 2)
            package.loaded[name] = package.loaded[name]
                or assert(load(source, "@/" .. path, "t", environment))()
            return package.loaded[name]
        end
        return require, package
    end
    function dofile(path)
        assert(path == "rom/modules/main/cc/require.lua", "File not found")
        return { make = make_package }
    end

    local shell = {}

    local function run_source(source, name, ...)
        local environment = setmetatable({ shell = shell }, { __index = _ENV })
        local ok, problem = load(source, name, "t", environment)
        if ok then ok, problem = pcall(ok, ...) end
        if not ok then printError(problem) end
        return ok
    end

    local function wget(_, url, ...)
        local response = http.get(url)
        if not response then return print("Failed.") end
        return run_source(response.readAll(), "wget", ...)
    end

    -- The program draws on the monitor, and gets its touches and resizes as a terminal's too.
    local function monitor(name, ...)
        local previous = term.redirect(peripheral.wrap(name))
        local thread, filter = coroutine.create(shell.execute), nil
        local function resume(event, ...)
            local is_wanted = not filter or filter == event or event == "terminate"
            if is_wanted and coroutine.status(thread) ~= "dead" then
                filter = select(2, coroutine.resume(thread, event, ...))
            end
        end
        resume(...)
        while coroutine.status(thread) ~= "dead" do
            local event = table.pack(os.pullEventRaw())
            resume(table.unpack(event, 1, event.n))
            if event[2] == name and event[1] == "monitor_resize" then resume("term_resize") end
            if event[2] == name and event[1] == "monitor_touch" then
                resume("mouse_click", 1, event[3], event[4])
            end
        end
        term.redirect(previous)
    end

    function shell.resolveProgram(name)
        local paths = { name, name .. ".lua" }
        if not name:find("/") then table.insert(paths, "/rom/programs/" .. name .. ".lua") end
        for _, path in ipairs(paths) do
            if fs.exists(path) and not fs.isDir(path) then return fs.combine(path, "") end
        end
    end

    function shell.execute(name, ...)
        if name == "wget" then return wget(...) end
        if name == "monitor" then return monitor(...) end
        local path = name and shell.resolveProgram(name)
        if not path then return printError(name and "No such program" or "") end
        return run_source(read_file(path), "@/" .. path, ...)
    end

    function shell.run(...)
        local words = {}
        for word in table.concat({ ... }, " "):gmatch("%S+") do table.insert(words, word) end
        return shell.execute(table.unpack(words))
    end

    local function run_all(folder)
        for _, name in ipairs(fs.isDir(folder) and fs.list(folder) or {}) do
            shell.run(folder .. "/" .. name)
        end
    end

    print("CraftOS 1.9")
    run_all("/rom/autorun")
    if shell.resolveProgram("/startup") then shell.run("/startup") end
    run_all("/startup")
    while true do
        write("> ")
        shell.run(read())
    end
end
