-- Follows another script. Makes a quiet client, which rests between requests.
function delay()
  return 2
end
