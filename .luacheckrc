-- CC:Tweaked is Lua 5.2 with its own APIs.
std = "lua52"
max_line_length = 100
read_globals = {
    "colours", "commands", "disk", "fs", "http", "keys", "parallel", "peripheral", "printError", "read",
    "settings", "shell", "sleep", "term", "textutils", "turtle", "write",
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
