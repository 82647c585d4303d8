# make && sudo make install: the program, the library, its header, a pkg-config file and a CMake package.

PREFIX ?= /usr/local
BUILD ?= $(or $(CARGO_TARGET_DIR),target)/release-ffi

prefix := $(shell realpath --canonicalize-missing --no-symlinks "$(PREFIX)")
root := $(DESTDIR)$(prefix)
version := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
soname := libagent_dock.so.$(shell sed -n 's/^.define AD_ABI_VERSION_MAJOR //p' include/agent_dock.h)
fill := sed 's/@VERSION@/$(version)/; s/@SONAME@/$(soname)/'
described := pkgconfig/agent-dock.pc cmake/agent-dock/agent-dock-config.cmake \
	cmake/agent-dock/agent-dock-config-version.cmake

# The loader finds libraries in system folders through a cache, which only root can refresh.
refresh_loader = if [ -z "$(DESTDIR)" ] && [ "$$(id -u)" = 0 ]; then ldconfig; fi

.PHONY: build install uninstall

build:
	cargo build --locked --profile release-ffi --workspace

# It does not build, so that cargo never runs under sudo.
install:
	@test -f "$(BUILD)/libagent_dock.so" || { echo "$(BUILD)/libagent_dock.so is missing: run make first" >&2; false; }
	install -D -m 644 include/agent_dock.h "$(root)/include/agent_dock.h"
	install -D -m 755 "$(BUILD)/libagent_dock.so" "$(root)/lib/$(soname)"
	install -D -m 755 "$(BUILD)/agent-dock" "$(root)/bin/agent-dock"
	ln -sf $(soname) "$(root)/lib/libagent_dock.so"
	for file in $(described); do \
		$(fill) "packaging/$${file##*/}.in" | install -D -m 644 /dev/stdin "$(root)/lib/$$file" || exit; \
	done
	$(refresh_loader)

uninstall:
	cd "$(root)" && rm -f bin/agent-dock include/agent_dock.h $(addprefix lib/,libagent_dock.so $(soname) $(described))
	$(refresh_loader)
