--- Draws the panel's frames on a terminal or a monitor.

local screen = {}

local FRAME = 1
local HEADER_BYTES, PALETTE_BYTES = 9, 48

--- Blanks a screen, in white on black.
-- @tparam table target A terminal or a monitor.
function screen.clear(target)
    target.setCursorBlink(false)
    target.setTextColour(colours.white)
    target.setBackgroundColour(colours.black)
    target.clear()
    target.setCursorPos(1, 1)
end

--- Blanks a screen, and gives it the game's own palette.
-- @tparam table target A terminal or a monitor.
function screen.reset(target)
    for slot = 0, 15 do target.setPaletteColour(2 ^ slot, term.nativePaletteColour(2 ^ slot)) end
    screen.clear(target)
end

--- Saves a screen's palette, because frames redefine it.
-- @tparam table target A terminal or a monitor.
-- @treturn function Blanks the screen and puts its palette back.
function screen.borrow(target)
    local palette = {}
    for slot = 0, 15 do palette[slot] = { target.getPaletteColour(2 ^ slot) } end
    screen.clear(target)
    return function()
        for slot = 0, 15 do target.setPaletteColour(2 ^ slot, table.unpack(palette[slot])) end
        screen.clear(target)
    end
end

--- Draws a frame.
-- @tparam table target A terminal or a monitor.
-- @tparam string frame The message from the panel.
-- @tparam number left How many columns to leave free on the left.
-- @tparam number top How many rows to leave free above.
-- @treturn table|nil The acknowledgement to send, unless the message was not a frame.
function screen.draw(target, frame, left, top)
    local kind, high, low, width, _, x, y, cursor_slot, has_palette = frame:byte(1, HEADER_BYTES)
    if kind ~= FRAME then return nil end
    local at = HEADER_BYTES + 1
    if has_palette == 1 then
        for slot = 0, 15 do
            local r, g, b = frame:byte(at + 3 * slot, at + 3 * slot + 2)
            target.setPaletteColour(2 ^ slot, r * 65536 + g * 256 + b)
        end
        at = at + PALETTE_BYTES
    end
    for row = at, #frame, 1 + 3 * width do
        local text, fg, bg = row + 1, row + 1 + width, row + 1 + 2 * width
        target.setCursorPos(left + 1, top + frame:byte(row))
        target.blit(frame:sub(text, fg - 1), frame:sub(fg, bg - 1), frame:sub(bg, bg + width - 1))
    end
    target.setCursorBlink(x > 0)
    target.setTextColour(2 ^ cursor_slot)
    target.setCursorPos(left + x, top + y)
    return { type = "ack", frame = high * 256 + low }
end

--- Makes the message that tells the panel the screen's size and capabilities.
-- @tparam table target A terminal or a monitor.
-- @tparam number columns The width to fill.
-- @tparam number rows The height to fill.
-- @treturn table The message.
function screen.view(target, columns, rows)
    local grey = not target.isColour()
    return { type = "view", encoding = "blit", columns = columns, rows = rows, grey = grey }
end

--- Writes one whole row, cut or padded to the screen's width.
-- @tparam number y The row of the computer's own screen.
-- @tparam string text What to write.
-- @tparam[opt] string fg The text's colour, as a blit digit.
-- @tparam[opt] string bg The colour behind it.
function screen.row(y, text, fg, bg)
    local width = term.getSize()
    term.setCursorPos(1, y)
    text = (text .. (" "):rep(width)):sub(1, width)
    term.blit(text, (fg or "0"):rep(width), (bg or "f"):rep(width))
end

return screen
