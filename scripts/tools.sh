# shellcheck shell=bash
# Gets what the other scripts need. They source this file.

WASM_TARGET=wasm32-unknown-unknown
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/blockdeck

has() { command -v "$1" >/dev/null 2>&1; }

# Installs each `command:package` that is missing, where that needs no password.
# Otherwise it names the one command that will, and fails.
need_programs() {
    local pair missing=() as_root=()
    for pair in "$@"; do has "${pair%%:*}" || missing+=("${pair##*:}"); done
    [ ${#missing[@]} -eq 0 ] && return 0

    [ "$(id -u)" -eq 0 ] || as_root=(sudo -n)
    if has apt-get && "${as_root[@]}" true 2>/dev/null; then
        echo "Installing ${missing[*]}" >&2
        "${as_root[@]}" apt-get update -qq >&2 || true
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 && return 0
    fi
    echo "Some programs are missing. On Debian: sudo apt-get install ${missing[*]}" >&2
    return 1
}

has_wasm_target() { has rustc && [ -d "$(rustc --print sysroot)/lib/rustlib/$WASM_TARGET" ]; }

# Puts a Rust with the wasm target on PATH: rustup's, or else conda-forge's.
need_wasm_target() {
    has_wasm_target && return 0
    local conda_rust=$CACHE/rust-1.96.0 limit=()
    if [ ! -d "$conda_rust/lib/rustlib/$WASM_TARGET" ]; then
        has timeout && limit=(timeout 120)
        has rustup && "${limit[@]}" rustup target add "$WASM_TARGET" >&2 && has_wasm_target && return 0
        has micromamba && micromamba create -y -q -p "$conda_rust" -c conda-forge \
            rust=1.96.0 "rust-std-$WASM_TARGET=1.96.0" >&2
    fi
    [ -d "$conda_rust/bin" ] && export PATH=$conda_rust/bin:$PATH
    has_wasm_target && return 0

    if has cargo; then
        echo "Rust's wasm target is missing. Get it with: rustup target add $WASM_TARGET" >&2
    else
        echo "Rust 1.95 or later is missing. Get it from https://rustup.rs" >&2
    fi
    return 1
}

# Sets PYTHON to a Python 3.14 that has the packages which check the simulator.
need_check_python() {
    local packages=(mecha==0.107.0 nucleation==0.12.0) env=$CACHE/python-3.14
    PYTHON=$env/bin/python
    [ "$(cat "$env/packages" 2>/dev/null)" = "${packages[*]}" ] && return 0

    rm -rf "$env"
    if has python3.14; then
        python3.14 -m venv "$env"
    elif has micromamba; then
        micromamba create -y -q -p "$env" -c conda-forge python=3.14 pip >&2
    elif has uv; then
        uv venv --quiet --seed --python 3.14 "$env"
    else
        echo "Python 3.14 is missing. Install it, or micromamba or uv." >&2
        return 1
    fi
    "$PYTHON" -m pip install --quiet --root-user-action ignore "${packages[@]}" >&2
    echo "${packages[*]}" >"$env/packages"
}

# Puts conda-forge's packages on PATH, in a folder of this name. A changed list needs a new name.
need_conda_programs() {
    local env=$CACHE/$1
    shift
    if [ ! -f "$env/installed" ]; then
        has micromamba || { echo "micromamba is missing. It installs: $*" >&2; return 1; }
        rm -rf "$env"
        micromamba create -y -q -p "$env" -c conda-forge "$@" >&2 || return 1
        touch "$env/installed"
    fi
    export PATH=$PATH:$env/bin
}

# Puts promtool on PATH. Its package is only unpacked, since installing it would start Prometheus.
need_promtool() {
    local folder=$CACHE/promtool
    export PATH=$PATH:$folder/usr/bin
    has promtool && return 0
    mkdir -p "$folder"
    (
        cd "$folder"
        download() { apt-get download -qq promtool 2>/dev/null || apt-get download -qq prometheus; }
        download || { apt-get update -qq && download; }
        dpkg --extract ./*.deb .
        rm ./*.deb
    ) >&2
}
