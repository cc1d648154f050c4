--- HTTP requests to the panel.

local state = require("state")

local panel = {
    --- The panel's address, without a slash at its end.
    url = nil,
}

local BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

local function base64(text)
    return (text:gsub("..?.?", function(group)
        local a, b, c = group:byte(1, 3)
        local bits, digits = a * 65536 + (b or 0) * 256 + (c or 0), ""
        for place = 3, 3 - #group, -1 do
            local digit = math.floor(bits / 64 ^ place) % 64 + 1
            digits = digits .. BASE64:sub(digit, digit)
        end
        return digits .. ("="):rep(3 - #group)
    end))
end

--- The headers that sign a request in. The mod drops credentials that are in a URL.
-- @tparam[opt] string secret A pairing code to use in place of the computer's token.
-- @treturn table The headers.
function panel.headers(secret)
    return { Authorization = "Basic " .. base64("computer:" .. (secret or state.get("token"))) }
end

--- Makes a request.
-- @tparam string path The route.
-- @tparam[opt] table|string body What to post: a table as JSON, or bytes.
-- @tparam[opt] string secret A pairing code to use in place of the computer's token.
-- @treturn[1] string The response's body.
-- @treturn[2] nil
-- @treturn[2] string Why there is none.
-- @treturn[2] number|nil The HTTP status, if the panel answered.
function panel.request(path, body, secret)
    -- The mod would send the token on to wherever a redirect points.
    local request = {
        url = panel.url .. path,
        headers = panel.headers(secret),
        binary = true,
        redirect = false,
        timeout = 15,
    }
    if body then
        local is_json = type(body) == "table"
        request.body = is_json and textutils.serialiseJSON(body) or body
        request.headers["Content-Type"] = "application/" .. (is_json and "json" or "octet-stream")
    end
    local response, problem, refusal = (body and http.post or http.get)(request)
    local handle = response or refusal
    if not handle then
        if problem == "Domain not permitted" then
            return nil, "CC:Tweaked blocks the panel's address. The admin must add the http.rules "
                .. "entry from the Terminals page."
        end
        return nil, ("Cannot reach %s: %s."):format(panel.url, problem)
    end
    local text, status = handle.readAll() or "", handle.getResponseCode()
    handle.close()
    if status < 300 then return text end
    local answer = textutils.unserialiseJSON(text)
    local explained = type(answer) == "table" and type(answer.error) == "table"
    return nil, explained and answer.error.message or ("The panel answered " .. status), status
end

--- Makes a request whose answer is JSON. Takes the same arguments as `request`.
-- @tparam string path The route.
-- @param ... The body and the secret.
-- @treturn[1] table The answer.
-- @treturn[2] nil
-- @treturn[2] string Why there is none.
-- @treturn[2] number|nil The HTTP status, if the panel answered.
function panel.json(path, ...)
    local text, problem, status = panel.request(path, ...)
    if not text then return nil, problem, status end
    local answer = textutils.unserialiseJSON(text)
    if type(answer) == "table" then return answer end
    return nil, ("What answers at %s is not Blockdeck."):format(panel.url)
end

return panel
