-- wrk script. Arguments: a body template, the first serial number, and the number of racks.
-- @N@ becomes a serial number, so that no two bodies are alike; @R@ becomes a rack's number.
local threads = {}
function setup(thread) table.insert(threads, thread) end

function init(args)
  local file = assert(io.open(args[1]))
  pieces, marks = {}, {}
  for text, mark in (file:read("*a") .. "@E@"):gmatch("(.-)@([NRE])@") do
    table.insert(pieces, text)
    table.insert(pieces, "")
    marks[#pieces] = mark
  end
  serial, racks, wrong, pending = tonumber(args[2]), tonumber(args[3]), 0, {}
end

function request()
  serial = serial + 1
  local values = {N = string.format("%d", serial), R = string.format("%04d", serial % racks), E = ""}
  for index, mark in pairs(marks) do pieces[index] = values[mark] end
  pending[values.N] = true
  return wrk.format("POST", nil, {["Content-Type"] = "application/json"}, table.concat(pieces))
end

-- A right answer admits, without a warning, a review that was sent and not yet answered.
function response(status, _, body)
  local uid = body:match('"uid":"(%d+)"')
  if status ~= 200 or not pending[uid] or not body:find('"allowed":true', 1, true) or body:find("warnings", 1, true) then
    wrong = wrong + 1
  end
  if uid then pending[uid] = nil end
end

function done(summary)
  local errors = summary.errors
  print(string.format("RESULT %d %d", summary.requests, threads[1]:get("wrong") + errors.connect + errors.read + errors.write))
end
