-- The `blockdeck` command: runs the installed client, or fetches it with a pairing code.

local URL = "PANEL_URL"
local INSTALLED = "/blockdeck.lua"

if fs.exists(INSTALLED) then return shell.run(INSTALLED, ...) end

local typed = table.concat({ ... }, " "):match("^pair (.+)")
if not typed then
    write("Pairing code: ")
    typed = read()
end
-- The Terminals page also shows a whole `wget` line, and players paste that.
local code = (typed:match("code=(%w*)") or typed):gsub("%W", "")
local response, problem, refusal = http.get(URL .. "/api/setup?code=" .. code)
if refusal then
    local answer = textutils.unserialiseJSON(refusal.readAll() or "")
    refusal.close()
    local is_explained = type(answer) == "table" and type(answer.error) == "table"
    printError(is_explained and answer.error.message or problem)
    return print("To try again, run: blockdeck")
elseif not response then
    return printError(("Cannot reach %s: %s. Please tell the admin."):format(URL, problem))
end
local source = response.readAll()
response.close()
return assert(load(source, "@blockdeck", "t", _ENV))()
