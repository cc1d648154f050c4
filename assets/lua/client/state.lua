--- What a computer remembers. A chunk can unload at any moment, so each change is saved at once.

local state = {}

local PATH = "/.blockdeck/state.json"

local values

local function load_values()
    local file = fs.open(PATH, "r")
    if not file then return {} end
    local saved = textutils.unserialiseJSON(file.readAll() or "")
    file.close()
    return type(saved) == "table" and saved or {}
end

--- Replaces a file, and leaves the old one whole if the disk is full.
-- @tparam string path The file.
-- @tparam string contents Its new contents.
-- @treturn boolean Whether it was written.
-- @treturn string|nil The reason, if it was not.
function state.replace_file(path, contents)
    -- The draft is on the file's own drive, so that putting it in place takes no more room.
    local top = fs.combine(path, ""):match("^[^/]*")
    local is_on_floppy = fs.isDir(top) and fs.getDrive(top) ~= "hdd"
    local draft = is_on_floppy and top .. "/.blockdeck-draft" or "/.blockdeck/draft"
    local written, problem = pcall(function()
        fs.makeDir(fs.getDir(draft))
        fs.makeDir(fs.getDir(path))
        local file = assert(fs.open(draft, "wb"))
        local ok, cause = pcall(file.write, contents)
        file.close()
        assert(ok, cause)
        fs.delete(path)
        fs.move(draft, path)
    end)
    if not written then fs.delete(draft) end
    return written, problem
end

--- Reads a value.
-- @tparam string key "token", "terminal", "wall", "monitor", "scale" or "programs".
-- @treturn string|number|boolean|nil The value, if it is set.
function state.get(key)
    values = values or load_values()
    return values[key]
end

--- Sets a value.
-- @tparam string key The name of the value.
-- @tparam string|number|boolean|nil value The value, or nil to forget it.
-- @treturn boolean Whether it was saved.
function state.set(key, value)
    if state.get(key) == value then return true end
    values[key] = value
    return state.replace_file(PATH, textutils.serialiseJSON(values))
end

return state
