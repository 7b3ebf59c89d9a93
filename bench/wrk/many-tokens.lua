-- Follows another script. Gives each request a random one of the tokens in tokens.txt, as a proxy's connections would.
local headers = {}
for token in io.lines("tokens.txt") do
  headers[#headers + 1] = "\r\nAuthorization: Bearer " .. token
end
local without = request

function request()
  local text = without()
  local lineEnd = text:find("\r\n", 1, true)
  return text:sub(1, lineEnd - 1) .. headers[math.random(#headers)] .. text:sub(lineEnd)
end
