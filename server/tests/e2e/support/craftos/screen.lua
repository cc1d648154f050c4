-- A terminal or a monitor. `screen.api` is what programs see.

local DEFAULT_PALETTE = {
    [0] = 0xF0F0F0, 0xF2B233, 0xE57FD8, 0x99B2F2, 0xDEDE6C, 0x7FCC19, 0xF2B2CC, 0x4C4C4C,
    0x999999, 0x4C99B2, 0xB266E5, 0x3366CC, 0x7F664C, 0x57A64E, 0xCC4C4C, 0x111111,
}
local LOW_CODES = {
    [0] = 32, 0x263A, 0x263B, 0x2665, 0x2666, 0x2663, 0x2660, 0x2022, 0x25D8, 32, 32, 0x2642,
    0x2640, 32, 0x266A, 0x266B, 0x25BA, 0x25C4, 0x2195, 0x203C, 0xB6, 0xA7, 0x25AC, 0x21A8, 0x2191,
    0x2193, 0x2192, 0x2190, 0x221F, 0x2194, 0x25B2, 0x25BC, [127] = 0x2592,
}

local function slot_of(colour)
    for slot = 0, 15 do
        if colour == 2 ^ slot then return slot end
    end
    error("Colour out of range", 3)
end

local function channels(rgb)
    return bit32.extract(rgb, 16, 8), bit32.extract(rgb, 8, 8), bit32.extract(rgb, 0, 8)
end

local screen = {}
screen.__index = screen

function screen.new(width, height, is_colour)
    local self = setmetatable({ is_colour = is_colour }, screen)
    self:reset(width, height)
    self.api = self:make_api()
    return self
end

function screen:reset(width, height)
    self.x, self.y, self.fg, self.bg, self.blink = 1, 1, 0, 15, false
    self.palette, self.fractions = setmetatable({}, { __index = DEFAULT_PALETTE }), {}
    self:resize(width or self.width, height or self.height)
end

function screen:blank_row()
    local row = {}
    for x = 1, self.width do row[x] = { code = 32, fg = self.fg, bg = self.bg } end
    return row
end

function screen:resize(width, height)
    self.width, self.height, self.rows = width, height, {}
    for y = 1, height do self.rows[y] = self:blank_row() end
end

function screen:make_api()
    local api = {}
    function api.blit(text, fg, bg)
        if #fg ~= #text or #bg ~= #text then error("Arguments must be the same length", 2) end
        local row = self.rows[self.y] or {}
        for at = 1, #text do
            local cell = row[self.x + at - 1] or {}
            cell.code = text:byte(at)
            cell.fg = assert(tonumber(fg:sub(at, at), 16))
            cell.bg = assert(tonumber(bg:sub(at, at), 16))
        end
        self.x = self.x + #text
    end
    function api.write(text)
        api.blit(text, ("%x"):format(self.fg):rep(#text), ("%x"):format(self.bg):rep(#text))
    end
    function api.scroll(count)
        for _ = 1, count do
            table.remove(self.rows, 1)
            table.insert(self.rows, self:blank_row())
        end
    end
    function api.setPaletteColour(colour, r, g, b)
        local function byte(part) return math.floor(part * 255 + 1e-9) end
        self.palette[slot_of(colour)] = g and byte(r) * 65536 + byte(g) * 256 + byte(b) or r
        self.fractions[colour] = g and { r, g, b }
    end
    -- The mod keeps the numbers that it was given, and rounds them only to draw.
    function api.getPaletteColour(colour)
        if self.fractions[colour] then return table.unpack(self.fractions[colour]) end
        local r, g, b = channels(self.palette[slot_of(colour)])
        return r / 255, g / 255, b / 255
    end
    function api.nativePaletteColour(colour)
        local r, g, b = channels(DEFAULT_PALETTE[slot_of(colour)])
        return r / 255, g / 255, b / 255
    end
    function api.clear() self:resize(self.width, self.height) end
    function api.getSize() return self.width, self.height end
    function api.isColour() return self.is_colour end
    function api.getCursorPos() return self.x, self.y end
    function api.setCursorPos(x, y) self.x, self.y = math.floor(x), math.floor(y) end
    function api.setCursorBlink(blink)
        assert(type(blink) == "boolean", "bad argument #1 (boolean expected)")
        self.blink = blink
    end
    function api.setTextColour(colour) self.fg = slot_of(colour) end
    function api.setBackgroundColour(colour) self.bg = slot_of(colour) end
    return api
end

-- A screen without colour shows the mean of the three channels.
function screen:shown(slot)
    local r, g, b = channels(self.palette[slot])
    return self.is_colour and self.palette[slot] or math.floor((r + g + b) / 3) * 0x010101
end

function screen:has_default_palette()
    for slot = 0, 15 do
        if self.palette[slot] ~= DEFAULT_PALETTE[slot] then return false end
    end
    return true
end

function screen:text()
    local lines = {}
    for y, row in ipairs(self.rows) do
        local line = {}
        for x, cell in ipairs(row) do line[x] = string.char(cell.code) end
        line = table.concat(line):gsub("[\127-\159]", "#"):gsub("%c", "^")
        lines[y] = line:gsub(" +$", "")
    end
    return table.concat(lines, "\n")
end

-- An SVG of the screen. Its letters are a stand-in too: the mod's font may not be copied.
function screen:picture()
    local parts = {}
    local function add(format, ...) table.insert(parts, format:format(...)) end
    local function rect(x, y, width, height, slot)
        local format = '<rect x="%d" y="%d" width="%d" height="%d" fill="#%06x"/>'
        add(format, x, y, width, height, self:shown(slot))
    end
    add('<svg xmlns="http://www.w3.org/2000/svg" width="%d" ', self.width * 12)
    add('viewBox="0 0 %d %d" ', self.width * 6, self.height * 9)
    add('font-family="monospace" font-size="8.6" shape-rendering="crispEdges">')
    for y, row in ipairs(self.rows) do
        for x, cell in ipairs(row) do
            local left, top, code = (x - 1) * 6, (y - 1) * 9, cell.code
            rect(left, top, 6, 9, cell.bg)
            for dot = 0, code >= 128 and code < 160 and 4 or -1 do
                if bit32.btest(code, 2 ^ dot) then
                    rect(left + dot % 2 * 3, top + math.floor(dot / 2) * 3, 3, 3, cell.fg)
                end
            end
            if code ~= 32 and (code < 128 or code > 160) then
                local format = '<text x="%d" y="%d" fill="#%06x">&#%d;</text>'
                add(format, left, top + 7, self:shown(cell.fg), LOW_CODES[code] or code)
            end
        end
    end
    return table.concat(parts) .. "</svg>"
end

return screen
