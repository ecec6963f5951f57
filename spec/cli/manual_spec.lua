local examples = require "spec.support.examples"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"

describe("the manual", function()
  local folder

  before_each(function()
    folder = examples.new_folder()
  end)

  after_each(function()
    examples.remove_folder(folder)
  end)

  -- The pages in docs/reference hold the help's examples, which its own spec runs.
  for page in shell.start_line "ls README.md docs/*.md"():gmatch "[^\n]+" do
    it(page .. " has code that runs, and links that lead somewhere", function()
      local text = expect.read(page)
      for code in text:gmatch "```lua\n(.-)```" do
        examples.run(code, folder)
      end
      for link in text:gsub("```.-```", ""):gsub("`.-`", ""):gmatch "%]%(([%w_./-]+%.md)" do
        expect.read((page:match "^.*/" or "") .. link)
      end
    end)
  end

  it("has a reference and definitions that are up to date", function()
    local new = shell.quote(folder)
    local prefix = ("mkdir -p %s/docs/reference %s/types;"):format(new, new)
    expect.same(
      { shell.lutensor({ "tools/reference.lua", folder }, { prefix = prefix }) },
      { "", 0 }
    )
    for _, path in ipairs { "docs/reference.md", "docs/reference", "types" } do
      local output, status = shell.start_line(("diff -rq %s %s/%s"):format(path, new, path))()
      assert(status == 0, "run `make docs`: " .. output)
    end
  end)
end)
