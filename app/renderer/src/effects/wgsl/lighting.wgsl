// Returns a row of the matrix from translated world space to the shadow map's clip space.
fn shadow_row(index: u32) -> vec4f { return params[6u + index]; }
// xy is the size of a shadow map texel in cm, z is the map's size in texels, and w is 1 if shadows are on.
fn shadow_scale() -> vec4f { return params[9]; }

fn lit_texels(corner: vec2f, receiver: f32, across: vec2f, down: vec2f) -> f32 {
    let casters = textureGather(0, shadow_map, point_clamp, corner / shadow_scale().z);
    return dot(step(casters, vec4f(receiver)), across.xyyx * down.yyxx);
}

// Returns 0 in shadow and 1 in sunlight, with percentage-closer filtering over 4x4 texels.
fn sun_visibility(position: vec3f, normal: vec3f) -> f32 {
    let texel = shadow_scale().xy;
    // The point is offset along the normal, so that the surface does not shadow itself within the filter's footprint.
    let slope = abs(vec2f(dot(normal, normalize(shadow_row(0u).xyz)), dot(normal, normalize(shadow_row(1u).xyz))));
    let lifted = vec4f(position + normal * (1.8 * dot(slope, texel)) + View.DirectionalLightDirection * texel.x, 1.0);
    let clip = vec3f(dot(shadow_row(0u), lifted), dot(shadow_row(1u), lifted), dot(shadow_row(2u), lifted));
    let outside = smoothstep(0.9, 1.0, max(abs(clip.x), abs(clip.y)));
    if outside == 1.0 || clip.z <= 0.0 || shadow_scale().w == 0.0 {
        return 1.0;
    }
    let place = (clip.xy * vec2f(0.5, -0.5) + 0.5) * shadow_scale().z - 0.5;
    let corner = floor(place);
    let t = place - corner;
    let first = vec4f(1.0 - t.x, 2.0 - t.x, 1.0 - t.y, 2.0 - t.y);
    let second = vec4f(1.0 + t.x, t.x, 1.0 + t.y, t.y);
    let lit = lit_texels(corner, clip.z, first.xy, first.zw)
        + lit_texels(corner + vec2f(2.0, 0.0), clip.z, second.xy, first.zw)
        + lit_texels(corner + vec2f(0.0, 2.0), clip.z, first.xy, second.zw)
        + lit_texels(corner + vec2f(2.0, 2.0), clip.z, second.xy, second.zw);
    return mix(lit / 16.0, 1.0, outside);
}

fn pow5(x: f32) -> f32 { return x * x * x * x * x; }

// Evaluates GGX with height-correlated Smith visibility and Schlick's Fresnel. The result is multiplied by pi, because
// the sun's colour is already divided by pi.
fn sun_specular(f0: vec3f, roughness: f32, normal: vec3f, eye: vec3f) -> vec3f {
    let sun = View.DirectionalLightDirection;
    let between = sun + eye;
    let halfway = between * inverseSqrt(max(dot(between, between), 1e-8));
    let n_l = saturate(dot(normal, sun));
    let n_v = max(dot(normal, eye), 1e-3);
    let n_h = saturate(dot(normal, halfway));
    // No highlight is smaller than the sun's disc.
    let alpha = max(roughness * roughness, 0.012);
    let a2 = alpha * alpha;
    let spread = n_h * n_h * (a2 - 1.0) + 1.0;
    let visibility = 0.5 / (n_l * sqrt(n_v * n_v * (1.0 - a2) + a2) + n_v * sqrt(n_l * n_l * (1.0 - a2) + a2));
    let fresnel = mix(f0, vec3f(grazing_reflectance(f0)), pow5(1.0 - saturate(dot(eye, halfway))));
    return fresnel * min(a2 / (spread * spread) * visibility, 2000.0);
}

// As in Unreal, a reflectance under 2% fades the reflection out, so that Specular = 0 is fully matte.
fn grazing_reflectance(f0: vec3f) -> f32 { return saturate(50.0 * max(f0.r, max(f0.g, f0.b))); }

fn sky_specular(f0: vec3f, roughness: f32, normal: vec3f, eye: vec3f) -> vec3f {
    let alpha = roughness * roughness;
    let mirrored = normalize(mix(reflect(-eye, normal), normal, alpha * 0.9));
    var seen = mix(environment(mirrored, alpha), ambient(mirrored), saturate(alpha * 1.6));
    if roughness < 0.3 && mirrored.z > 0.0 {
        seen = mix(with_clouds(seen, mirrored), seen, smoothstep(0.1, 0.3, roughness));
    }
    let gloss = (1.0 - roughness) * (1.0 - roughness);
    let rim = max(f0, vec3f(grazing_reflectance(f0) * gloss));
    return seen * mix(f0, rim, pow5(1.0 - saturate(dot(normal, eye))));
}

fn reflected_light(pixel: vec2i, position: vec3f, eye: vec3f, surface: vec4f) -> vec3f {
    let stored = textureLoad(gbuffer_a, pixel, 0).xyz * 2.0 - 1.0;
    let normal = stored * inverseSqrt(max(dot(stored, stored), 1e-8));
    let base = textureLoad(gbuffer_c, pixel, 0);
    let diffuse = base.rgb * (1.0 - surface.r);
    let f0 = mix(vec3f(0.08 * surface.g), base.rgb, surface.r);

    var light = (diffuse * ambient(normal) + sky_specular(f0, surface.b, normal, eye)) * base.a;
    let facing = dot(normal, View.DirectionalLightDirection);
    if facing > 0.0 {
        let sunlight = View.DirectionalLightColor.rgb * (facing * sun_visibility(position, normal));
        light += (diffuse + sun_specular(f0, surface.b, normal, eye)) * sunlight;
    }
    return light;
}

@fragment
fn main(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(place.xy);
    let emissive = textureLoad(color, pixel, 0);
    let device_z = textureLoad(depth, pixel, 0).r;
    // The sky is at infinity, so any depth gives its direction.
    let projected = View.SVPositionToTranslatedWorld * vec4f(place.xy, select(device_z, 0.01, device_z == 0.0), 1.0);
    let position = projected.xyz / projected.w;
    let ray = normalize(position);
    if device_z == 0.0 {
        return within_half_range(vec4f(emissive.rgb + sky(ray) * View.PreExposure, emissive.a));
    }
    let surface = textureLoad(gbuffer_b, pixel, 0);
    let is_unlit = surface.a == 0.0;
    if is_unlit {
        return emissive;
    }
    var light = emissive.rgb + reflected_light(pixel, position, -ray, surface) * View.PreExposure;
    if extinction() > 0.0 {
        let hidden = 1.0 - exp(-extinction() * length(position));
        // Haze is blue over short distances, and takes the colour of the horizon over long ones.
        light = mix(light, mix(light_from_above(), clear_sky(ray), 0.12 + 0.88 * hidden * hidden) * View.PreExposure, hidden);
    }
    return within_half_range(vec4f(light, emissive.a));
}
