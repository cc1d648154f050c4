-- The `blockdeck` command: runs the installed client, or fetches it with a pairing code.

local URL = "PANEL_URL"
local INSTALLED = "/blockdeck.lua"

if fs.exists(INSTALLED) then return shell.run(INSTALLED, ...) end

write("Pairing code: ")
local code = read():gsub("%W", "")
local response, problem, refusal = http.get(URL .. "/api/setup?code=" .. code)
if refusal then
    refusal.close()
    return printError("That code is wrong, used or over 10 minutes old. To retry, run: blockdeck")
elseif not response then
    return printError(("Cannot reach %s: %s. Please tell the admin."):format(URL, problem))
end
local source = response.readAll()
response.close()
return assert(load(source, "@blockdeck", "t", _ENV))()
