-- Follows another script. Stops wrk at an answer that is neither a success nor a 429 with Retry-After.
function response(status, headers, body)
  if status ~= 200 and not (status == 429 and headers["retry-after"]) then
    io.stderr:write(status, " ", body, "\n")
    os.exit(1)
  end
end
