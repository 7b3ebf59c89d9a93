-- Posts a random line of a file each time, as JSON.
-- Arguments: the file.
local requests = {}

function init(args)
  wrk.headers["Content-Type"] = "application/json"
  for body in io.lines(args[1]) do
    requests[#requests + 1] = wrk.format("POST", nil, nil, body)
  end
  math.randomseed(os.time())
end

function request()
  return requests[math.random(#requests)]
end
