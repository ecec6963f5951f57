"""The Lua state that the tests share."""

import ctypes as C
import gc
import sys

BUILD, LUAJIT = sys.argv[1:3]


class Lua:
    """A LuaJIT state, with lutensor loaded as T."""

    def __init__(self):
        self.api = C.CDLL(LUAJIT, C.RTLD_GLOBAL)
        self.api.luaL_newstate.restype = self.api.lua_touserdata.restype = C.c_void_p
        self.api.lua_tolstring.restype = C.c_char_p
        self.state = C.c_void_p(self.api.luaL_newstate())
        self.api.luaL_openlibs(self.state)
        self(f"package.path = '{BUILD}/lua/?.lua;{BUILD}/lua/?/init.lua;./?.lua'")
        self(f"package.cpath = '{BUILD}/lib/?.so'")
        self("T, same = require 'lutensor', require('spec.support.expect').same")
        self("function grid(dtype) return T.tensor{{0, 3}, {1, 4}, {2, 100}}:to(dtype):transpose() end")
        self("function is_grid(x, dtype) same({x, x.dtype}, {grid(dtype), dtype}) end")

    def __call__(self, code, pointer=None):
        """Runs code with the pointer as its `...`, and gives the pointer that it returns."""
        api, state = self.api, self.state
        api.lua_settop(state, 0)
        failed = api.luaL_loadstring(state, code.encode())
        if not failed:
            api.lua_pushlightuserdata(state, C.c_void_p(pointer))
            failed = api.lua_pcall(state, 1, 1, 0)
        assert not failed, api.lua_tolstring(state, -1, None).decode()
        return api.lua_touserdata(state, -1)

    def live_bytes_are(self, expression):
        gc.collect()
        self(f"collectgarbage() collectgarbage() same(T.memory().live, {expression})")


lua = Lua()
