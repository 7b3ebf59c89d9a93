-- Appended to every script. Prints the line that Wrk.java reads.
function done(summary, latency)
  local errors = summary.errors
  io.write(string.format("SUMMARY %.0f %.0f %.0f %.0f %.0f %.0f %.0f %.0f\n",
    summary.duration, summary.requests, summary.bytes, latency:percentile(50), latency:percentile(99), latency.max,
    errors.status, errors.connect + errors.read + errors.write + errors.timeout))
end
