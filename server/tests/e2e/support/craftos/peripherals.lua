-- Monitors and speakers. `peripherals.api` is `peripheral`, and the rest is for tests.

local parts = ...
local natives = parts.natives

local peripherals = { api = {}, screens = {}, notes = {} }
local api, attached, resize_listeners = peripherals.api, {}, {}

-- A name is a side, or one such as `monitor_0` for what is on a wired network.
function api.getNames()
    local names = {}
    for name in pairs(attached) do table.insert(names, name) end
    table.sort(names)
    return names
end

function api.getType(name) return attached[name] and attached[name].type end

function api.call(name, method, ...)
    return assert(attached[name], "No peripheral attached").methods[method](...)
end

function api.wrap(name)
    local wrapped = attached[name] and {}
    for method in pairs(wrapped and attached[name].methods or {}) do
        wrapped[method] = function(...) return api.call(name, method, ...) end
    end
    return wrapped
end

local function attach(name, type, methods)
    attached[name] = { type = type, methods = methods }
    natives.queue("peripheral", name)
end

function peripherals.detach(name)
    attached[name] = nil
    natives.queue("peripheral_detach", name)
end

function peripherals.attach_speaker(name)
    attach(name, "speaker", {
        playNote = function(instrument, volume)
            assert(volume >= 0 and volume <= 3, "the volume is out of range")
            table.insert(peripherals.notes, instrument)
            return true
        end,
    })
end

function peripherals.attach_monitor(name, blocks_wide, blocks_high, is_colour)
    local scale = 1
    local function size()
        return math.floor((64 * blocks_wide - 20) / (6 * scale) + 0.5),
            math.floor((64 * blocks_high - 20) / (9 * scale) + 0.5)
    end
    local width, height = size()
    local screen = parts.screen.new(width, height, is_colour)
    function screen.api.getTextScale() return scale end
    -- Every computer that the monitor touches hears of a new scale.
    function screen.api.setTextScale(new)
        assert(new >= 0.5 and new <= 5 and new % 0.5 == 0, "Expected number in range 0.5-5")
        if new == scale then return end
        scale = new
        screen:resize(size())
        natives.queue("monitor_resize", name)
        if resize_listeners[name] then resize_listeners[name]("monitor_resize", name) end
    end
    peripherals.screens[name] = screen
    attach(name, "monitor", screen.api)
end

function peripherals.report_resizes(name, queue) resize_listeners[name] = queue end

function peripherals.attach_shared_monitor(name, call)
    local methods = { getTextScale = true, setTextScale = true }
    for method in pairs(parts.screen.new(1, 1).api) do methods[method] = true end
    for method in pairs(methods) do
        methods[method] = function(...) return call(name, method, ...) end
    end
    attach(name, "monitor", methods)
end

return peripherals
