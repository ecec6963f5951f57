-- The limits of cgroups, read from made-up copies of /proc and /sys.
local examples = require "spec.support.examples"
local expect = require "spec.support.expect"
local quota = require("lutensor.core").private.quota
local shell = require "spec.support.shell"
local same = expect.same

local V2 = "30 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
local V1 = "35 27 0:31 %s /cg/cpuset rw - cgroup cgroup rw,cpuset\n"
  .. "36 27 0:32 %s /cg/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
  .. "37 27 0:33 %s /cg/memory rw - cgroup cgroup rw,memory\n"

local function quota_of(files)
  local root = examples.new_folder()
  for path, content in pairs(files) do
    shell.start_line("mkdir -p " .. shell.quote(root .. "/" .. path:match "^.*/"))()
    expect.write(root .. "/" .. path, content)
  end
  local cores, bytes = quota(root)
  examples.remove_folder(root)
  return { cores, bytes }
end

describe("the quota", function()
  it("is the tightest among a v2 group and its ancestors", function()
    local found = quota_of {
      ["proc/self/cgroup"] = "0::/pod/job/step\n",
      ["proc/self/mountinfo"] = V2,
      ["sys/fs/cgroup/pod/cpu.max"] = "250000 100000\n",
      ["sys/fs/cgroup/pod/memory.max"] = "max\n",
      ["sys/fs/cgroup/pod/job/cpu.max"] = "800000 100000\n",
      ["sys/fs/cgroup/pod/job/memory.max"] = "4096000\n",
      ["sys/fs/cgroup/pod/job/step/cpu.max"] = "max 100000\n",
      ["sys/fs/cgroup/other/cpu.max"] = "100000 100000\n",
    }
    same(found, { 3, 4096000 })
  end)

  it("is found in v1, also where a container sees only its own group", function()
    for top, folder in pairs { ["/"] = "docker/a/", ["/docker/a"] = "" } do
      local cpu = "cg/cpu,cpuacct/" .. folder
      local found = quota_of {
        ["proc/self/cgroup"] = "5:cpuset:/\n4:memory:/docker/a\n2:cpu,cpuacct:/docker/a/b\n0::/\n",
        ["proc/self/mountinfo"] = V1:format(top, top, top),
        [cpu .. "cpu.cfs_quota_us"] = "100000\n",
        [cpu .. "cpu.cfs_period_us"] = "50000\n",
        [cpu .. "b/cpu.cfs_quota_us"] = "-1\n",
        [cpu .. "b/cpu.cfs_period_us"] = "100000\n",
        ["cg/memory/" .. folder .. "memory.limit_in_bytes"] = "9223372036854771712\n",
      }
      same(found, { 2, math.huge })
    end
  end)

  it("is none where there are no cgroups", function()
    same(quota_of {}, { math.huge, math.huge })
  end)
end)
