--- The computer's files, as far as the panel may have them. Each function throws its refusal.

local state = require("state")

local files = {}

-- What is left over lets the computer still save its settings.
local SPARE_BYTES = 2000

local OWN_PROGRAMS = { ["blockdeck.lua"] = true, ["startup/zz_blockdeck.lua"] = true }

-- The server's disk may ignore letter case, and on Windows also dots at the end of a name.
-- `fs.combine` keeps wildcards, which `fs.open` then drops.
local function canonical(path)
    return (fs.combine(path:gsub("[*?]", ""), ""):lower():gsub("%.+/", "/"):gsub("%.+$", ""))
end

--- Refuses a path that leads into the folder with the computer's token.
-- @tparam string path The path.
function files.require_public(path)
    local folder = canonical(path):match("^[^/]*")
    -- Windows also knows each folder by a short name, such as BLOCKD~1.
    if folder == ".blockdeck" or folder:find("~%d") then
        error("/.blockdeck holds the computer's token, and is private", 0)
    end
end

--- Lists a folder, or one file.
-- @tparam string path Its path.
-- @treturn string The listing, as JSON.
function files.list(path)
    files.require_public(path)
    if not fs.exists(path) then error("there is no " .. path, 0) end
    local folder, names = fs.getDir(path), { fs.getName(path) }
    if fs.isDir(path) then folder, names = path, fs.list(path) end
    local entries = {}
    for _, name in ipairs(names) do
        local inside = fs.combine(folder, name)
        if pcall(files.require_public, inside) then
            local size = not fs.isDir(inside) and fs.getSize(inside) or nil
            table.insert(entries, { name = name, size = size })
        end
    end
    return textutils.serialiseJSON({
        files = #entries > 0 and entries or textutils.empty_json_array,
        free = tonumber(fs.getFreeSpace(folder)),
    })
end

--- Reads a file.
-- @tparam string path Its path.
-- @tparam number limit The most bytes that it may have.
-- @treturn string Its contents.
function files.read(path, limit)
    files.require_public(path)
    if fs.isDir(path) then error(path .. " is a folder", 0) end
    local file = fs.open(path, "rb") or error("there is no " .. path, 0)
    local contents = fs.getSize(path) <= limit and (file.readAll() or "")
    file.close()
    return contents or error(("%s is larger than %d bytes"):format(path, limit), 0)
end

--- Makes or replaces a file. If that fails, the old one stays.
-- @tparam string path Its path.
-- @tparam string contents Its new contents.
function files.write(path, contents)
    files.require_public(path)
    if OWN_PROGRAMS[canonical(path)] then error(path .. " is Blockdeck's own program", 0) end
    if fs.isDir(path) then error(path .. " is a folder; give a file's name", 0) end
    if fs.isReadOnly(path) then error(path .. " is read-only", 0) end
    local free = (tonumber(fs.getFreeSpace(fs.getDir(path))) or math.huge) - SPARE_BYTES
    if #contents > free then
        local refusal = "the disk has room for %d more bytes, and the file has %d. An old file "
            .. "keeps its room until the new one is whole"
        error(refusal:format(math.max(0, free), #contents), 0)
    end
    local written, problem = state.replace_file(path, contents)
    if not written then error(problem, 0) end
end

return files
