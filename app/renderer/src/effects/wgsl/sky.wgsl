fn zenith_color() -> vec3f { return params[1].rgb; }
fn horizon_color() -> vec3f { return params[2].rgb; }
fn glow_color() -> vec3f { return params[3].rgb; }
fn light_from_above() -> vec3f { return params[4].rgb; }
fn light_from_below() -> vec3f { return params[5].rgb; }
fn extinction() -> f32 { return params[1].w; }

// Returns the sky without clouds or the sun's disc. Below the horizon it is the haze that hides distant ground.
fn clear_sky(ray: vec3f) -> vec3f {
    let low = 1.0 - saturate(ray.z);
    let low2 = low * low;
    let band = low2 * low2 * low2;
    let away = 1.0 - dot(ray, View.DirectionalLightDirection);
    let halo = 0.3 / (1.0 + 45.0 * away) + 1.4 / (1.0 + 700.0 * away);
    // Near the horizon, sunlight has crossed more air, so it is warmer and less blue.
    let along_horizon = band * band * (0.12 + 0.85 / (1.0 + 4.0 * away));
    let air = mix(zenith_color(), horizon_color(), band * 0.85 + low2 * 0.15) * (1.0 - 0.45 * along_horizon);
    return air + glow_color() * (halo + along_horizon) + luminance(glow_color()) * halo * vec3f(0.1, 0.35, 0.15);
}

// Returns the environment for reflections: the clear sky above an infinite lit ground.
fn environment(ray: vec3f, blur: f32) -> vec3f {
    // The ground darkens toward the nadir, where a mirror would see its own shadow.
    let ground = mix(light_from_below(), light_from_above() * 0.3, 0.35) * (1.25 + min(ray.z, 0.0));
    return mix(clear_sky(ray), ground, smoothstep(-blur, 0.05 + blur, -ray.z));
}

// Approximates the diffuse light that a surface with this normal receives from the environment.
fn ambient(normal: vec3f) -> vec3f {
    let upright = 1.0 - normal.z * normal.z;
    let sunward = 0.5 + 0.5 * dot(normal, View.DirectionalLightDirection);
    let from_horizon = (horizon_color() * 0.16 + glow_color() * (0.04 + 0.15 * sunward * sunward)) * upright;
    return mix(light_from_below(), light_from_above(), normal.z * 0.5 + 0.5) + from_horizon;
}

fn value_noise(point: vec2f) -> f32 {
    let cell = bitcast<vec2u>(vec2i(floor(point)));
    var bits = (cell.x + vec4u(0u, 1u, 0u, 1u)) * 0x8da6b343u + (cell.y + vec4u(0u, 0u, 1u, 1u)) * 0xd8163841u;
    bits = (bits ^ (bits >> vec4u(15u))) * 0x2c1b3c6du;
    let corners = vec4f(bits >> vec4u(16u)) / 65535.0;
    let t = smoothstep(vec2f(0.0), vec2f(1.0), fract(point));
    let rows = mix(corners.xz, corners.yw, t.x);
    return mix(rows.x, rows.y, t.y);
}

// The clouds stand still, so that the sky's motion is the camera's alone.
fn cloud_density(ray: vec3f) -> f32 {
    let place = ray.xy / (ray.z + 0.14) * vec2f(2.3, 1.5) + vec2f(3.7, 11.2);
    let broad = value_noise(place);
    let medium = value_noise(place.yx * 2.3 + broad);
    let fine = value_noise(place * 5.7 + medium * 1.5) * 0.13 + value_noise(place.yx * 14.0) * 0.06;
    return broad * 0.55 + medium * 0.26 + fine;
}

// Blends the clouds over the clear sky. The ray must point above the horizon.
fn with_clouds(clear: vec3f, ray: vec3f) -> vec3f {
    let away = 1.0 - dot(ray, View.DirectionalLightDirection);
    let density = cloud_density(ray);
    let cover = smoothstep(0.52, 0.72, density) * smoothstep(0.02, 0.16, ray.z);
    let lit = horizon_color() * 0.85 + glow_color() * (0.4 + 1.3 / (1.0 + 18.0 * away));
    let shaded = mix(zenith_color(), horizon_color(), 0.4) + glow_color() * 0.3 / (1.0 + 14.0 * away);
    return mix(clear, mix(lit, shaded, smoothstep(0.6, 0.8, density)), cover * 0.9);
}

fn sky(ray: vec3f) -> vec3f {
    let clear = clear_sky(ray);
    if ray.z <= 0.0 {
        return mix(clear, light_from_below(), smoothstep(0.0, 0.15, -ray.z));
    }
    let disc = smoothstep(0.99986, 0.99994, dot(ray, View.DirectionalLightDirection));
    return with_clouds(clear, ray) + View.DirectionalLightColor.rgb * (14.0 * disc);
}
