--- Pairs the computer, and puts the program on its disk.

local panel = require("panel")
local state = require("state")

local install = {}

local PROGRAM = "/blockdeck.lua"
local LAST_LINE = "-- End of Blockdeck.\n"

-- CraftOS runs /startup.lua, then the files in /startup by name. This one never returns, so it
-- comes last.
local STARTUP = "/startup/zz_blockdeck.lua"

local function add_startup()
    if fs.exists("/startup") and not fs.isDir("/startup") then
        -- The folder needs this name, so the player's /startup file becomes /startup.lua. CraftOS
        -- runs that too, from the same folder, so its requires still work. An existing /startup.lua
        -- is moved aside; CraftOS was ignoring it anyway.
        local aside = "/startup.lua"
        while fs.exists(aside) do aside = aside .. ".unused" end
        if aside ~= "/startup.lua" then fs.move("/startup.lua", aside) end
        fs.move("/startup", "/startup.lua")
    end
    fs.makeDir("/startup")
    -- The datapack runs the program before this file, and a player who has quit it means that.
    local startup = "if not _G.blockdeck_has_run then shell.run(%q) end\n"
    return state.replace_file(STARTUP, startup:format(PROGRAM))
end

--- Trades a pairing code for this computer's token, and makes the program run at boot.
-- @tparam string code The code from the Terminals page, or that page's whole `wget` line.
-- @treturn boolean Whether that worked.
-- @treturn string|nil The reason, if it failed.
function install.pair(code)
    -- The panel refuses control characters, which the game's font has pictures for.
    local label = (os.getComputerLabel() or ""):gsub("[^\32-\126\161-\255]", "?"):match("%S.*")
    local claim = { computer_id = os.getComputerID(), label = label }
    local paired, problem = panel.json("/api/pair", claim, code:match("code=(%w*)") or code)
    if not paired then return false, problem end
    state.set("programs", nil)
    if state.set("token", paired.token) and add_startup() then return true end
    return false, "This computer's disk is full. Free some space, and pair with a new code."
end

local function installed_source()
    local file = fs.open(PROGRAM, "rb")
    if not file then return nil end
    local source = file.readAll()
    file.close()
    return source
end

--- Installs the panel's program if it differs from the one on disk. The old one stays unless the
-- new one has arrived whole, compiles and fits.
-- @treturn function|nil The new program, if there is one.
function install.update()
    local source = panel.request("/api/setup")
    if not source or source:sub(-#LAST_LINE) ~= LAST_LINE or source == installed_source() then
        return nil
    end
    local program = load(source, "@" .. PROGRAM, "t", _ENV)
    return program and state.replace_file(PROGRAM, source) and program or nil
end

--- Removes the program, its startup file and its token.
function install.remove()
    for _, path in ipairs({ STARTUP, PROGRAM, "/.blockdeck" }) do
        fs.delete(path)
    end
end

return install
