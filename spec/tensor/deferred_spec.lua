local T = require "lutensor"

describe("T.eval", function()
  it("returns its arguments, whatever they are", function()
    local x, list = T.ones { 1e5 } * 2, {}
    list.itself = list
    local results = { T.eval(x, nil, "text", list, io.stdout) }
    assert(rawequal(x, results[1]))
    assert.same(
      { nil, "text", list, io.stdout },
      { results[2], results[3], results[4], results[5] }
    )
    assert.equal(2, select("#", T.eval(nil, nil)))
  end)
end)
