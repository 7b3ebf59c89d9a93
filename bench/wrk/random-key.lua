-- Posts a JSON body for a random key each time.
-- Arguments: the body, whose run of # stands for the key's digits; the number of keys.
local before, digits, after, keys

function init(args)
  wrk.headers["Content-Type"] = "application/json"
  local hole
  before, hole, after = wrk.format("POST", nil, nil, args[1]):match("^(.-)(#+)(.*)$")
  digits = "%0" .. #hole .. "d"
  keys = tonumber(args[2])
  math.randomseed(os.time())
end

function request()
  return before .. digits:format(math.random(0, keys - 1)) .. after
end
