-- Gets a random range each time, at any offset.
-- Arguments: the length of a range; the length of the resource.
local before, after, length, starts

function init(args)
  wrk.headers["Range"] = "bytes=#"
  before, after = wrk.format():match("^(.-bytes=)#(.*)$")
  length = tonumber(args[1])
  starts = tonumber(args[2]) - length + 1
  math.randomseed(os.time())
end

function request()
  local first = math.floor(math.random() * starts)
  return before .. string.format("%d-%d", first, first + length - 1) .. after
end
