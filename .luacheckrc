-- CC:Tweaked is Lua 5.2 with its own APIs.
std = "lua52"
max_line_length = 100
read_globals = {
    "colours", "commands", "disk", "gps", "http", "keys", "parallel", "peripheral", "printError", "read",
    "redstone", "settings", "shell", "term", "textutils", "turtle", "write",
    -- `process` guards its functions while a program runs.
    fs = { read_only = false, other_fields = true },
    os = {
        fields = {
            "cancelTimer", "epoch", "getComputerID", "getComputerLabel", "pullEvent", "pullEventRaw",
            "queueEvent", "startTimer",
        },
    },
}

-- The stand-in for CraftOS is what defines those APIs.
files["server/tests/**/*.lua"] = { ignore = { "111", "112", "113", "121", "122", "142", "143" } }

-- Released programs are kept exactly as they were served.
exclude_files = { "server/tests/releases" }
