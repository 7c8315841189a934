# shellcheck shell=bash
# The parts of ./dev fuzz. A find is saved under fuzz/artifacts/.

# fuzz_from TARGET PATTERN: the project's own files of that name seed the corpus.
fuzz_from() {
    local target=$1 corpus=fuzz/corpus/$1 seed
    need_rust
    has c++ || apt_install "a C++ compiler, for libFuzzer" build-essential
    has cargo-fuzz || cargo_install cargo-fuzz 0.13.2 cargo-fuzz --locked
    mkdir -p "$corpus"
    git ls-files "$2" | while read -r seed; do cp "$seed" "$corpus/"; done
    # The code is safe Rust, so a sanitizer would only slow it down.
    cargo fuzz run --sanitizer none --features libfuzzer "$target" -- \
        -max_total_time="${PASSLAB_FUZZ_SECONDS:-600}" -max_len=4096 -timeout=5 -rss_limit_mb=1024
}

fuzz_pipeline() { fuzz_from pipeline '*.dsp'; }
fuzz_hlsl() { fuzz_from hlsl '*.hlsl'; }
fuzz_material() { fuzz_from material '*.dss'; }
fuzz_link() { fuzz_from link 'fuzz/seeds/*.json'; }
