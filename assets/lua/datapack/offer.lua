-- Runs on every computer at every boot, before the player's own startup. It offers to connect once,
-- on a computer with no files, and otherwise returns at once.

local OFFERED = "blockdeck.offered"
local SECONDS = 10

local function has_disk()
    for _, name in ipairs(peripheral.getNames()) do
        if disk.hasData(name) then return true end
    end
    return false
end

-- A new computer has nothing but the ROM.
if not http or settings.get(OFFERED) or #fs.list("/") > 1 or has_disk() then return end
settings.set(OFFERED, true)
settings.save()

print("Connect to Blockdeck? It takes a code from the admin.")
print("Paste the code, or press Y. Other keys skip.")
local timer = os.startTimer(SECONDS)
local event, value
repeat
    event, value = os.pullEvent()
    local is_other_key = event == "key" and value > keys.grave and value < keys.leftShift
    local is_over = event == "timer" and value == timer
until event == "char" or event == "paste" or is_other_key or is_over

if event == "paste" and value ~= "" then
    shell.execute("/rom/programs/blockdeck.lua", "pair", value)
elseif value == "y" or value == "Y" then
    shell.run("/rom/programs/blockdeck.lua")
else
    print("To connect later, run: blockdeck")
end
