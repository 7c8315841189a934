//! Edits that tend to leave code compiling. Changed bytes seldom get past the parser, to where most can go wrong.

use fastrand::Rng;

/// Words that can stand in each other's place.
const FAMILIES: [&str; 7] = [
    "+ - * / % < > & | ^ && || == != <= >= << >>",
    "= += -= *= /= %= &= |= ^= <<= >>=",
    "0 1 2 3 31 32 255 65536 2147483647 4294967295 0u 1u 0x80000000 1e38 1e99 true false",
    "float float2 float3 float4 int int2 int3 int4 uint uint2 uint3 uint4 bool bool2 bool3 bool4 half half3 float1 \
     float2x2 float3x3 float4x4 float2x3 float1x4 int2x2",
    "x y z w xy yx zw xx xyz zyx rgb xyzw wzyx",
    "break continue discard return",
    "in out inout const static groupshared",
];

pub fn mutate_code(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = Rng::with_seed(seed.into());
    let edited = str::from_utf8(&data[..size]).ok().and_then(|text| match random.u8(..4) {
        0 => None,
        1 => edit_lines(text, &mut random),
        _ => swap_word(text, &mut random),
    });
    match edited.filter(|text| text.len() <= max_size) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

/// Drops a line, or copies one to another place.
fn edit_lines(text: &str, random: &mut Rng) -> Option<String> {
    let mut lines: Vec<&str> = text.split_inclusive(['\n', ';']).collect();
    let place = random.choice(0..lines.len())?;
    if random.bool() {
        lines.remove(place);
    } else {
        lines.insert(place, random.choice(lines.clone())?);
    }
    Some(lines.concat())
}

/// Replaces a word by one of its family, or else by another name in the text.
fn swap_word(text: &str, random: &mut Rng) -> Option<String> {
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let is_operator = |byte: &u8| b"+-*/%<>&|^=!".contains(byte);
    let joins = |a: &u8, b: &u8| is_name(a) && is_name(b) || is_operator(a) && is_operator(b);
    let mut words: Vec<&[u8]> = text.as_bytes().chunk_by(joins).collect();
    let places = (0..words.len()).filter(|&place| is_name(&words[place][0]) || is_operator(&words[place][0]));
    let place = random.choice(places.collect::<Vec<_>>())?;

    let mut families = FAMILIES.iter().map(|family| family.split(' ').map(str::as_bytes).collect::<Vec<_>>());
    let family = families.find(|family| family.contains(&words[place]));
    let names = || words.iter().copied().filter(|word| is_name(&word[0])).collect();
    words[place] = random.choice(family.unwrap_or_else(names))?;
    String::from_utf8(words.concat()).ok()
}
