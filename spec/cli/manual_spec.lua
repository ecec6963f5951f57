local examples = require "spec.support.examples"
local expect = require "spec.support.expect"
local lfs = require "lfs"
local shell = require "spec.support.shell"

describe("the manual", function()
  local folder

  before_each(function()
    folder = examples.new_folder()
  end)

  after_each(function()
    examples.remove_folder(folder)
  end)

  -- Its blocks of code are one script, whose output is its blocks of text.
  local function check_tutorial(text)
    local blocks = { lua = "", text = "" }
    for kind, block in text:gmatch "```(%l+)\n(.-)```" do
      blocks[kind] = blocks[kind] .. block
    end
    local script = ("require('lfs').chdir(%q) %s"):format(folder, blocks.lua)
    local path = ("%s/lua/?.lua;%s/lua/?/init.lua;;"):format(lfs.currentdir(), lfs.currentdir())
    local output = shell.lutensor({ "-e", script }, { env = { COLUMNS = 80, LUA_PATH = path } })
    expect.same(output, blocks.text)
  end

  -- The pages in docs/reference hold the help's examples, which its own spec runs.
  for page in shell.start_line "ls README.md docs/*.md"():gmatch "[^\n]+" do
    it(page .. " has code that runs, and links that lead somewhere", function()
      local text = expect.read(page)
      if page == "docs/tutorial.md" then
        check_tutorial(text)
      else
        for code in text:gmatch "```lua\n(.-)```" do
          examples.run(code, folder)
        end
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
