# shellcheck shell=bash
# Set-up steps for Debian and Ubuntu, sourced by the commands beside this file and by bench/run.
# Each step returns at once when there is nothing to do.

set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Installed only when the machine has no version that is new enough.
RUST_RELEASE=1.95.0
NODE_RELEASE=22.12.0

export CARGO_TARGET_DIR=$ROOT/target
export PATH=$ROOT/target/node/bin:${CARGO_HOME:-$HOME/.cargo}/bin:$PATH

BUILD_PACKAGES=(
  build-essential ca-certificates curl pkg-config
  libwebkit2gtk-4.1-dev xvfb xauth fonts-dejavu-core
)
TEST_PACKAGES=(cmake dbus-daemon git iproute2 jq poppler-utils python3-venv python3-doc x11-utils xclip xdotool xz-utils)

say() {
  printf '==> %s\n' "$*" >&2
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# at_least MINIMUM COMMAND...: whether the first version number that the command prints is new enough.
at_least() {
  [[ $("${@:2}" 2>/dev/null) =~ [0-9]+(\.[0-9]+)+ ]] && printf '%s\n' "$1" "${BASH_REMATCH[0]}" | sort -CV
}

need_packages() {
  if ! command -v apt-get >/dev/null; then
    say "This is not Debian or Ubuntu. Going on, assuming that it has the equivalents of: $*"
    return
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Installing ${missing[*]}"
  # One unreachable third-party source fails the update, but need not fail the installation.
  as_root apt-get update -qq >&2 || true
  # Minimal images leave out /usr/share/doc, which holds the sites that tests and benchmarks browse.
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=300 -o 'DPkg::Options::=--path-include=/usr/share/doc/*' \
    "${missing[@]}" >/dev/null
}

need_rust() {
  at_least "$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$ROOT/Cargo.toml")" rustc --version && return
  # This leaves the shell's profile and the default toolchain as they are.
  export RUSTUP_TOOLCHAIN=$RUST_RELEASE
  if ! command -v rustup >/dev/null; then
    say "Installing rustup"
    curl --proto '=https' -fsSL https://sh.rustup.rs | sh -s -- -y -q --no-modify-path --default-toolchain none
    hash -r
  fi
  [[ $(rustup toolchain list) == *"$RUST_RELEASE"* ]] || rustup toolchain install --profile minimal "$RUST_RELEASE"
}

need_rust_linters() {
  { cargo clippy --version && cargo fmt --version; } &>/dev/null || rustup component add clippy rustfmt
}

need_node() {
  at_least 20 node --version && command -v npm >/dev/null && return
  say "Installing Node.js $NODE_RELEASE in target/node"
  local cpu
  cpu=$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
  mkdir -p "$ROOT/target/node"
  curl --proto '=https' -fsSL "https://nodejs.org/dist/v$NODE_RELEASE/node-v$NODE_RELEASE-linux-$cpu.tar.xz" |
    tar -xJ --strip-components=1 -C "$ROOT/target/node"
  hash -r
}

# need_node_modules FOLDER
need_node_modules() {
  local lock=$ROOT/$1/package-lock.json installed=$ROOT/$1/node_modules/.installed-lock.json
  cmp -s "$lock" "$installed" && return
  say "Installing the npm packages of $1"
  npm ci --prefix "$ROOT/$1" --ignore-scripts --no-audit --no-fund --loglevel=error >&2
  cp "$lock" "$installed"
}

need_python_packages() {
  local tools=$ROOT/tests/requirements.txt pages=$ROOT/tests/requirements-pages.txt
  local installed=$ROOT/.venv/installed-requirements.txt
  cat "$tools" "$pages" | cmp -s - "$installed" && return
  say "Installing Python packages in .venv"
  [[ -x $ROOT/.venv/bin/pip ]] || python3 -m venv "$ROOT/.venv"
  "$ROOT/.venv/bin/pip" install --quiet --disable-pip-version-check -r "$tools"
  "$ROOT/.venv/bin/pip" install --quiet --disable-pip-version-check --no-deps -r "$pages"
  cat "$tools" "$pages" >"$installed"
}

build_release() {
  cargo build --manifest-path "$ROOT/Cargo.toml" --locked --profile release-ffi --workspace "$@"
}
