// Reads one texel, and sums up a whole buffer.

const BINS = 128u;
const THREADS = 64u;

struct Tally {
    // Per channel, as keys that sort like the floats. The lowest is inverted, so that cleared memory means "none yet".
    lowest: array<atomic<u32>, 4>,
    highest: array<atomic<u32>, 4>,
    not_a_number: atomic<u32>,
    infinite: atomic<u32>,
    bins: array<atomic<u32>, BINS * 4>,
}

struct Probe {
    stored: vec4u,
    decoded: vec4u,
}

@group(1) @binding(0) var<storage, read_write> tally: Tally;
@group(1) @binding(0) var<storage, read_write> probe: Probe;

var<workgroup> row_bins: array<atomic<u32>, BINS * 4>;

@compute @workgroup_size(1)
fn read_texel() {
    let raw = stored(layer.probe);
    probe = Probe(bitcast<vec4u>(raw), bitcast<vec4u>(decoded(layer.probe, raw)));
}

fn sort_key(value: vec4f) -> vec4u {
    let bits = bitcast<vec4u>(value);
    return select(bits | vec4u(0x80000000u), ~bits, bits >= vec4u(0x80000000u));
}

// One group for each row.
@compute @workgroup_size(THREADS)
fn count(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    var lowest = vec4u(0u);
    var highest = vec4u(0u);
    var faults = vec2u(0u);
    for (var x = thread; x < textureDimensions(subject).x; x += THREADS) {
        let texel = vec2u(x, group.x);
        let raw = stored(texel);
        faults += vec2u(vec2(any(is_nan(raw)), any(is_infinite(raw))));
        let value = decoded(texel, raw);
        let counted = chosen() & !(is_nan(value) | is_infinite(value) | vec4(is_sky(raw) || is_unreached(raw)));
        lowest = select(lowest, max(lowest, ~sort_key(value)), counted);
        highest = select(highest, max(highest, sort_key(value)), counted);
        let bin = min(vec4u(saturate(in_range(value)) * f32(BINS)), vec4u(BINS - 1u));
        for (var channel = 0u; channel < 4u; channel++) {
            if counted[channel] {
                atomicAdd(&row_bins[channel * BINS + bin[channel]], 1u);
            }
        }
    }
    for (var channel = 0u; channel < 4u; channel++) {
        atomicMax(&tally.lowest[channel], lowest[channel]);
        atomicMax(&tally.highest[channel], highest[channel]);
    }
    atomicAdd(&tally.not_a_number, faults.x);
    atomicAdd(&tally.infinite, faults.y);
    workgroupBarrier();
    for (var bin = thread; bin < BINS * 4u; bin += THREADS) {
        atomicAdd(&tally.bins[bin], atomicLoad(&row_bins[bin]));
    }
}
