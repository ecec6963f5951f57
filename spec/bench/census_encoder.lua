-- The encoder of the benchmarks, for the columns that workloads.py makes.
local F = require("lutensor").features

return F.encoder {
  F.numeric { "c1", "c3", "c5", "c11", "c12", "c13" },
  F.one_hot { "c2", "c4", "c6", "c7", "c8", "c9", "c10", "c14" },
  F.buckets({ "c1", "c13" }, { quantiles = 10 }),
}
