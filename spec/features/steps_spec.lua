-- What a new step must not forget.
local T = require "lutensor"
local kinds = require "lutensor.features.model.kinds"
local step_names = require "lutensor.features.step_names"

local FUNCTIONS = "check start add absorb settle save restore features names summary"

for _, name in ipairs(step_names) do
  it("the step " .. name .. " is public, and has all that lutensor.Kind asks for", function()
    assert.is_function(T.features[name])
    assert.is_string(kinds[name].options)
    assert.is_table(kinds[name].fitted_form)
    for member in FUNCTIONS:gmatch "%S+" do
      assert(type(kinds[name][member]) == "function", member)
    end
  end)
end
