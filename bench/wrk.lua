-- wrk's script: a new id for each request, and a check of each reply.
-- Its arguments: the body with %d for the id, a pattern that a right reply matches, the first id.
local threads, id, body, pattern = {}, 0
right, wrong, example = 0, 0, ""

function setup(thread)
  table.insert(threads, thread)
end

function init(args)
  body, pattern, id = args[1], args[2], tonumber(args[3])
end

function request()
  id = id + 1
  return wrk.format("POST", nil, nil, body:format(id))
end

function response(status, _, text)
  if status == 200 and text:find(pattern) and not text:find('"isError": ?true') then
    right = right + 1
  else
    wrong, example = wrong + 1, status .. " " .. text
  end
end

function done(summary)
  local thread, errors = threads[1], summary.errors
  local failed = thread:get("wrong") + errors.connect + errors.read + errors.write + errors.timeout
  local rate = thread:get("right") / summary.duration * 1e6
  print(("rate=%f failed=%d %s"):format(rate, failed, thread:get("example")))
end
