-- Posts one JSON object, padded with spaces.
-- Arguments: the object; the length of the padding.
local post

function init(args)
  wrk.headers["Content-Type"] = "application/json"
  post = wrk.format("POST", nil, nil, string.rep(" ", tonumber(args[2])) .. args[1])
end

function request()
  return post
end
