# shellcheck shell=bash
# Each need_* function installs one kind of tool if it is missing. Tools go outside the checkout, under $TOOLS.

TOOLS=${PASSLAB_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/passlab}
WASM=wasm32-unknown-unknown
CONDA_RUST=1.96
MIN_RUST=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
BINDGEN=$(sed -n 's/^wasm-bindgen = "=\(.*\)"/\1/p' Cargo.toml)

say() { printf '==> %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null; }

fail() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

# conda_install FOLDER PACKAGE...: does nothing the second time, and starts over after an interrupted install.
conda_install() {
    local prefix=$TOOLS/$1
    shift
    if [[ ! -e $prefix/.complete ]]; then
        say "Installing $* from conda-forge into $prefix"
        rm -rf "$prefix"
        micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
        touch "$prefix/.complete"
    fi
    PATH=$prefix/bin:$PATH
}

# cargo_install TOOL VERSION CRATE [FLAG...]
cargo_install() {
    local tool=$1 version=$2 prefix=$TOOLS/$1-$2
    shift 2
    if [[ ! -x $prefix/bin/$tool ]]; then
        say "Building $tool $version into $prefix"
        # Light optimisation: these tools are built once on every new machine, and run for seconds.
        CARGO_PROFILE_DEV_OPT_LEVEL=1 CARGO_PROFILE_DEV_DEBUG=false \
            cargo install --debug --root "$prefix" --version "$version" --bin "$tool" "$@"
    fi
    PATH=$prefix/bin:$PATH
}

# npm_install PACKAGE VERSION
npm_install() {
    local prefix=$TOOLS/$1-$2
    if [[ ! -d $prefix/node_modules/.bin ]]; then
        say "Installing $1 $2 from npm into $prefix"
        npm install --no-audit --no-fund --prefix "$prefix" "$1@$2"
    fi
    PATH=$prefix/node_modules/.bin:$PATH
}

# apt_install WHAT PACKAGE...
apt_install() {
    local what=$1 as_root=()
    shift
    if ((EUID != 0)); then as_root=(sudo); fi
    if ! has apt-get || { ((EUID != 0)) && ! has sudo; }; then
        fail "Install $what (on Debian: $*), then run this again."
    fi
    say "Installing $* with apt-get"
    ${as_root[@]+"${as_root[@]}"} sh -c \
        'apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"' sh "$@"
}

rust_is_recent() {
    has rustc && printf '%s\n' "$MIN_RUST" "$(rustc --version | cut -d' ' -f2)" | sort --check=quiet --version-sort
}

rust_has_wasm() {
    rust_is_recent && compgen -G "$(rustc --print target-libdir --target "$WASM")/libstd-*" >/dev/null
}

need_rust() {
    has cc || apt_install "a C compiler, which Rust links with" build-essential
    if rust_has_wasm; then
        return
    elif has micromamba; then
        conda_install rust "rust=$CONDA_RUST" "rust-std-$WASM=$CONDA_RUST"
    elif has rustup && rust_is_recent; then
        say "Adding the $WASM target with rustup"
        rustup target add "$WASM" || true
    fi
    rust_has_wasm || fail "Install Rust $MIN_RUST or later with the $WASM target, or micromamba, then run this again."
}

need_node_modules() {
    if ! has npm; then
        has micromamba || fail "Install Node.js 20 or later, or micromamba, then run this again."
        conda_install node nodejs
    fi
    if ! cmp -s package-lock.json node_modules/.installed-lock; then
        say "Installing the npm packages"
        npm ci --no-audit --no-fund
        cp package-lock.json node_modules/.installed-lock
    fi
}

need_site_tools() {
    need_rust
    need_node_modules
    if ! has trunk || ! has wasm-opt || ! has mdbook; then
        if has micromamba; then
            conda_install tools trunk=0.21 binaryen mdbook=0.5
        else
            has wasm-opt || npm_install binaryen 132
            has trunk || cargo_install trunk 0.21.14 trunk --locked
            has mdbook || cargo_install mdbook 0.5.2 mdbook --locked
        fi
    fi
    if [[ $(wasm-bindgen --version 2>/dev/null) != "wasm-bindgen $BINDGEN" ]]; then
        cargo_install wasm-bindgen "$BINDGEN" wasm-bindgen-cli --no-default-features
    fi
    cargo_install wasm-split-cli 0.2.4 wasm_split_cli_support --features build-binary --locked
    # Trunk builds offline, so that it never fetches tools of its own.
    cargo fetch --locked --quiet
}

need_gpu_driver() {
    if [[ $(uname) == Linux ]] && ! compgen -G '/usr/share/vulkan/icd.d/lvp_icd*' >/dev/null; then
        apt_install "Mesa's software Vulkan driver, lavapipe" mesa-vulkan-drivers libvulkan1
    fi
}

need_chromium() {
    has chromium || apt_install "Chromium" chromium
}

need_firefox() {
    has firefox-esr || has firefox || apt_install "Firefox" firefox-esr
}
