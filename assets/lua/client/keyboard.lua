--- Turns the game's input events into messages for the panel.

local keyboard = {}
keyboard.__index = keyboard

local NAMES = {
    [keys.enter] = "Enter", [keys.numPadEnter] = "Enter", [keys.tab] = "Tab",
    [keys.backspace] = "Backspace", [keys.insert] = "Insert", [keys.delete] = "Delete",
    [keys.up] = "ArrowUp", [keys.down] = "ArrowDown",
    [keys.left] = "ArrowLeft", [keys.right] = "ArrowRight",
    [keys.pageUp] = "PageUp", [keys.pageDown] = "PageDown",
    [keys.home] = "Home", [keys["end"]] = "End",
    -- The game keeps Escape for itself. F12 is in the same place on every layout, and neither
    -- Minecraft nor htop uses it.
    [keys.f12] = "Escape",
}
for number = 1, 11 do NAMES[keys["f" .. number]] = "F" .. number end

-- What Shift makes of each key of a US keyboard that is not a letter.
local SHIFTED = {}
for plain, shifted in ("`~1!2@3#4$5%6^7&8*9(0)-_=+[{]}\\|;:'\",<.>/?"):gmatch("(.)(.)") do
    SHIFTED[plain] = shifted
end

local BUTTONS = { "left", "right", "middle" }
local MOUSE_ACTIONS = { mouse_click = "press", mouse_drag = "drag", mouse_up = "release" }

--- Makes a keyboard with no key held.
-- @treturn table The keyboard.
function keyboard.new()
    return setmetatable({ held = {} }, keyboard)
end

local function key_message(self, code)
    local held = self.held
    -- Right Alt is AltGr, which types characters, and which Windows reports with a Ctrl.
    local ctrl = not held[keys.rightAlt] and (held[keys.leftCtrl] or held[keys.rightCtrl])
    local alt = held[keys.leftAlt]
    local name = NAMES[code]
    -- The codes of printable keys are the capitals of a US keyboard.
    self.in_chord = (ctrl or alt) and code >= keys.space and code <= keys.grave
    local shift = held[keys.leftShift] or held[keys.rightShift]
    if self.in_chord then
        name = string.char(code):lower()
        name = shift and not ctrl and SHIFTED[name] or name
    end
    return name and { type = "key", key = name, ctrl = ctrl or nil, alt = alt, shift = shift }
end

--- The message for an event.
-- @tparam string event The event's name.
-- @param value Its first value: a key's code, text, a button or a direction.
-- @tparam[opt] number x The column of a mouse event.
-- @tparam[opt] number y Its row.
-- @treturn table|nil The message, if the event is input.
function keyboard:translate(event, value, x, y)
    if event == "key" then
        self.held[value] = true
        return key_message(self, value)
    elseif event == "key_up" then
        self.held[value], self.in_chord = nil, false
    elseif event == "char" and not self.in_chord or event == "paste" and value ~= "" then
        return { type = "codes", codes = { value:byte(1, -1) }, paste = event == "paste" }
    elseif event == "mouse_scroll" then
        local action = value < 0 and "wheel_up" or "wheel_down"
        return { type = "mouse", action = action, x = x - 1, y = y - 1 }
    elseif MOUSE_ACTIONS[event] and BUTTONS[value] then
        local action = MOUSE_ACTIONS[event]
        return { type = "mouse", action = action, button = BUTTONS[value], x = x - 1, y = y - 1 }
    end
end

--- Whether a message is the key that leads to the picker.
-- @tparam table|nil message What `translate` gave.
-- @treturn boolean Whether it is Shift+F12.
function keyboard.asks_for_menu(message)
    return message ~= nil and message.key == "Escape" and message.shift == true
end

return keyboard
