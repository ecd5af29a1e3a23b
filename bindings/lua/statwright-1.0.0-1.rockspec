rockspec_format = "3.0"
package = "statwright"
version = "1.0.0-1"

-- The rock is on no server: run `luarocks make` in this folder.
source = { url = "statwright-1.0.0.tar.gz", dir = "statwright-1.0.0/bindings/lua" }

description = {
  summary = "Game character stats from one readable rules file",
  license = "MIT",
}

dependencies = { "lua >= 5.1, < 5.5" }

build = {
  type = "cmake",
  variables = { LUA_INCDIR = "$(LUA_INCDIR)" },

  -- LuaRocks skips CMake's own installing when it packs a rock.
  install_pass = false,
  install = { lib = { statwright = "build.luarocks/statwright.so" } },

  platforms = {
    windows = {
      variables = { LUA_LIBRARY = "$(LUA_LIBDIR)/$(LUALIB)" },
      install = { lib = { statwright = "build.luarocks/statwright.dll" } },
    },
  },
}
