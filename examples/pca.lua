-- Principal components and least squares with named dims, on synthetic data: six noisy sensors that
-- follow two hidden signals.
local T = require "lutensor"

T.seed(1)
local signals = T.randn({ 500, 2 }, { names = { "sample", "signal" } })
local mixing = T.randn({ 2, 6 }, { names = { "signal", "sensor" } })
local readings = T.contract(signals, mixing, "signal") + 0.1 * T.randn { 500, 6 } + 20
local target = signals:matmul { 3, -2 } + 5

-- No dim is ever counted or unsqueezed: operands line up by name.
local centred = readings - readings:mean "sample"
local _, singular, axes = centred:svd()
local variance = singular:square():rename { "component" }
print "Share of the variance in each component:"
print(variance / variance:sum())

axes = axes:refine_names({ "component", "sensor" })[{ component = { 1, 2 } }]
local scores = T.contract(centred, axes, "sensor")

local weights = T.lstsq(scores, target - target:mean())
local residual = target - target:mean() - T.contract(scores, weights, "component")
print "\nLeast-squares weights on the first two:"
print(weights)
print(("\nR squared: %.3f"):format(1 - residual:var() / target:var()))
