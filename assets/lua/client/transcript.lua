--- A screen that nobody sees, and that keeps what is written on it as text.

local transcript = {}
transcript.__index = transcript

-- So large that `print` seldom wraps a line, and programs seldom wait for a key to show more.
local WIDTH, HEIGHT = 200, 100

local KEPT_BYTES = 64 * 1024

local function append(self, text)
    if text == "" then return end
    table.insert(self.pieces, text)
    self.length, self.kept = self.length + #text, self.kept + #text
    self.is_at_line_start, self.has_jumped = text:sub(-1) == "\n", false
    if self.kept > 2 * KEPT_BYTES then
        self.pieces, self.kept = { table.concat(self.pieces):sub(-KEPT_BYTES) }, KEPT_BYTES
    end
end

-- Both spellings of each function are in use.
local function add_colours(api)
    local text, background = colours.white, colours.black
    local functions = {
        isColour = function() return false end,
        getTextColour = function() return text end,
        setTextColour = function(colour) text = colour end,
        getBackgroundColour = function() return background end,
        setBackgroundColour = function(colour) background = colour end,
        getPaletteColour = term.nativePaletteColour,
        setPaletteColour = function() end,
    }
    for name, it in pairs(functions) do api[name], api[name:gsub("Colour", "Color")] = it, it end
end

local function make_screen(self)
    local api, x, y, blinks, is_in_word = {}, 1, 1, false, false
    function api.write(text)
        text = tostring(text)
        if self.has_jumped and not self.is_at_line_start then append(self, "\n") end
        -- `print` writes all that is left of a long word on each row, and relies on the edge.
        local room = math.max(0, WIDTH - x + 1)
        append(self, text:sub(1, room))
        x, is_in_word = x + #text, text:find("%S", room + 1) ~= nil
    end
    local function new_line()
        if not is_in_word then append(self, "\n") end
        is_in_word, self.has_jumped = false, false
    end
    function api.setCursorPos(new_x, new_y)
        new_x, new_y = math.floor(new_x), math.floor(new_y)
        if new_y == y + 1 and new_x == 1 then
            new_line()
        elseif new_y == y and new_x >= x then
            append(self, (" "):rep(math.min(new_x - x, WIDTH)))
        else
            self.has_jumped = true
        end
        x, y = new_x, new_y
    end
    function api.clear() self.has_jumped = true end
    function api.getCursorPos() return x, y end
    function api.getSize() return WIDTH, HEIGHT end
    function api.getCursorBlink() return blinks end
    function api.setCursorBlink(blink) blinks = blink end
    api.blit, api.clearLine, api.scroll = api.write, api.clear, new_line
    add_colours(api)
    return api
end

--- Makes an empty transcript.
-- @treturn table The transcript. Its `screen` is for `term.redirect`, and its `length` counts all
-- that has been written.
function transcript.new()
    local self = { pieces = {}, length = 0, kept = 0, is_at_line_start = true }
    self.screen = make_screen(self)
    return setmetatable(self, transcript)
end

--- Gives the text from some place on, as far as it is still kept.
-- @tparam number from How many bytes to leave out.
-- @treturn string The text.
function transcript:since(from)
    local wanted = math.min(self.length - from, KEPT_BYTES)
    if wanted <= 0 then return "" end
    self.pieces = { table.concat(self.pieces) }
    return self.pieces[1]:sub(-wanted)
end

return transcript
