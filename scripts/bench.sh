# shellcheck shell=bash
# The parts of ./dev bench. docs/performance.md says what each measures.

speed() {
    need_rust
    cargo bench --locked --quiet -p dsc --bench speed -- "$@"
}

bench_peers() {
    has micromamba || fail "Install micromamba, which fetches glslang, then run this again."
    has pip || fail "Install Python's pip, which fetches Slang, then run this again."
    conda_install glslang glslang
    if [[ ! -d $TOOLS/slangpy ]]; then
        say "Installing slangpy into $TOOLS/slangpy"
        pip install --quiet --no-deps --target "$TOOLS/slangpy" slangpy
    fi
    speed peers "$TOOLS/glslang/lib" "$TOOLS"/slangpy/slangpy/libslang-compiler.*
}

bench_scaling() {
    need_gpu_driver
    speed scaling
}

bench_edits() {
    speed edits
    speed commands
}

bench_gpu() {
    need_gpu_driver
    speed gpu "${PASSLAB_BENCH_SIZE:-1920x1080}"
}

bench_browser() {
    need_chromium
    build_site
    npx playwright test -c www/bench downloads page projects trace
}

bench_limits() {
    need_chromium
    need_gpu_driver
    build_site
    build_cli
    npx playwright test -c www/bench limits
}
