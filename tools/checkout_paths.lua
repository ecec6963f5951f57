do -- Finds the modules of the checkout that this command was built in.
  local build = arg[0]:match "^(.*)/" or "."
  package.path = ("%s/lua/?.lua;%s/lua/?/init.lua;"):format(build, build) .. package.path
  package.cpath = build .. "/lib/?.so;" .. package.cpath
end
