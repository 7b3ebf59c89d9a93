-- Posts a JSON body with a new key each time.
-- Arguments: the body; a prefix that no other run has. The key replaces each run of # in the body and the headers.
local template, prefix, digits
local sent = 0

function init(args)
  wrk.headers["Content-Type"] = "application/json"
  template = wrk.format("POST", nil, nil, args[1])
  prefix = args[2]
  digits = "%0" .. (#template:match("#+") - #prefix) .. "d"
end

function request()
  sent = sent + 1
  -- Reversed, so that keys do not arrive in order, which would flatter an index.
  return (template:gsub("#+", prefix .. digits:format(sent):reverse()))
end
