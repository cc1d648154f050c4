-- The computer's disk, which outlasts reboots. `disk.api` is `fs`.

local FOLDER = {}
local LEAST_FILE_BYTES = 500

local disk = { capacity = 1000000, entries = { [""] = FOLDER, rom = FOLDER } }
local entries, fs = disk.entries, {}
disk.api = fs

local function clean(path, keeps_wildcards)
    local kept = {}
    for part in path:gsub(keeps_wildcards and '[%c":<>|]' or '[%c"*:<>?|]', ""):gmatch("[^/\\]+") do
        part = part:match("^%s*(.-)%s*$")
        if part == ".." and #kept > 0 then
            table.remove(kept)
        elseif part == ".." or not part:find("^%.*$") then
            table.insert(kept, part)
        end
    end
    return table.concat(kept, "/")
end

local function used()
    local bytes = 0
    for path, entry in pairs(entries) do
        if not path:find("^rom") then bytes = bytes + math.max(LEAST_FILE_BYTES, #entry) end
    end
    return bytes
end

function fs.exists(path) return entries[clean(path)] ~= nil end
function fs.isDir(path) return entries[clean(path)] == FOLDER end
function fs.getDir(path) return clean(path):match("^(.*)/") or "" end

function fs.getName(path) return clean(path):match("[^/]*$") end
function fs.combine(path, other) return clean(path .. "/" .. other, true) end
function fs.getSize(path) return #assert(entries[clean(path)], "No such file") end
function fs.getFreeSpace() return math.max(0, disk.capacity - used()) end
function fs.isReadOnly(path) return (clean(path) .. "/"):find("^rom/") ~= nil end
function fs.getDrive(path) return fs.isReadOnly(path) and "rom" or "hdd" end

function fs.makeDir(path)
    path = clean(path)
    if entries[path] == FOLDER then return end
    if entries[path] then error("/" .. path .. ": File exists", 2) end
    fs.makeDir(fs.getDir(path))
    entries[path] = FOLDER
end

function fs.list(path)
    local names = {}
    for other in pairs(entries) do
        if other ~= "" and fs.getDir(other) == clean(path) then
            table.insert(names, other:match("[^/]*$"))
        end
    end
    table.sort(names)
    return names
end

function fs.delete(path)
    for _, name in ipairs(fs.list(path)) do fs.delete(path .. "/" .. name) end
    entries[clean(path)] = nil
end

function fs.move(from, to)
    if not fs.exists(from) then error("No such file", 2) end
    if fs.exists(to) then error("File exists", 2) end
    fs.makeDir(fs.getDir(to))
    entries[clean(from)], entries[clean(to)] = nil, entries[clean(from)]
end

function fs.copy(from, to)
    if fs.exists(to) then error("File exists", 2) end
    entries[clean(to)] = assert(entries[clean(from)], "No such file")
end

function fs.open(path, mode)
    path = clean(path)
    local handle = { close = function() end }
    if mode:find("^r") then
        if type(entries[path]) ~= "string" then return nil, "/" .. path .. ": No such file" end
        function handle.readAll() return entries[path] end
        return handle
    end
    if fs.isDir(path) then return nil, "/" .. path .. ": Cannot write to directory" end
    if path:find("^rom/") then return nil, "/" .. path .. ": Access denied" end
    fs.makeDir(fs.getDir(path))
    entries[path] = ""
    function handle.write(text)
        if used() + #text > disk.capacity then error("Out of space", 0) end
        entries[path] = entries[path] .. text
    end
    return handle
end

-- Reads and writes from outside the computer, the ROM included.
function disk.read(path) return not fs.isDir(path) and entries[clean(path)] or nil end
function disk.write(path, text)
    fs.makeDir(fs.getDir(path))
    entries[clean(path)] = text
end

return disk
