-- Answers a POST of one JSON record with its features and a linear model's score.
-- luacheck: globals ngx
local T = require "lutensor"
local json = require("cjson.safe").new()

json.decode_invalid_numbers(false)

local scoring = {}
local encoder, weights, bias

function scoring.load(folder)
  local model = T.load(folder .. "/model.safetensors")
  encoder = T.features.load(folder .. "/encoder.json")
  weights, bias = model.weights, model.bias:item()
  assert(#weights == #encoder:feature_names(), "the weights were not trained with this encoder")
end

-- cjson prints 14 digits, and a number needs up to 17 to keep every bit.
local function exact(number)
  return ("%.17g"):format(number)
end

local function answer_text(features, score)
  local texts = {}
  for i, feature in ipairs(features:totable()) do
    texts[i] = exact(feature)
  end
  return ('{"features":[%s],"score":%s}'):format(table.concat(texts, ","), exact(score))
end

local function refusal(message)
  return ngx.HTTP_BAD_REQUEST, json.encode { error = message }
end

-- An error starts with the caller's file and line, which are not for clients to see.
local function without_position(message)
  return message:match "transform_row: .*" or message
end

local function answer(body)
  -- Once decoded, [] could not be told from a record with every key missing.
  if not body:find "^%s*{" then return refusal "the body must be a JSON object" end
  local record, fault = json.decode(body)
  if not record then return refusal("the body is not JSON: " .. fault) end
  local ok, features = pcall(encoder.transform_row, encoder, record)
  if not ok then return refusal(without_position(features)) end
  local score = features:dot(weights) + bias
  -- A huge value can overflow float32, and JSON has no infinity.
  if not T.isfinite(score) then return refusal "a value is too large to score" end
  return ngx.HTTP_OK, answer_text(features, score)
end

function scoring.respond()
  if ngx.req.get_method() ~= "POST" then
    ngx.header.Allow = "POST"
    return ngx.exit(ngx.HTTP_NOT_ALLOWED)
  end
  ngx.req.read_body()
  local status, text = answer(ngx.req.get_body_data() or "")
  ngx.status = status
  ngx.say(text)
end

return scoring
