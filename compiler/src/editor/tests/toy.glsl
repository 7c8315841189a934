#ifdef GL_ES
precision mediump float;
#endif
#define T iTime
#define rot(a) mat2(cos(a), sin(a), -sin(a), cos(a))
#define sat(x) clamp(x, 0., 1.)

const float PI = 3.14159, TAU = 2. * PI;
const int STEPS = 48;
const vec3 SUN = normalize(vec3(1., 2., -1.));
const vec2 TAPS[3] = vec2[3](vec2(0.), vec2(1., 0.), vec2(0., 1.));
vec3 glow = vec3(0.);
float closest;

struct Hit { float t; vec3 tint; };

uint hash(uvec2 v) { v = v * 1664525u + uvec2(1013904223u); return (v.x ^ v.y) * 747796405u; }
float noise(highp vec2 p) { return float(hash(floatBitsToUint(p)) >> 8) / 16777216.; }

// Folds space.
Hit map(in vec3 p) {
    p.xz *= rot(T * .2);
    p = mod(p + 2., 4.) - vec3(2.);
    float a = mod(atan(p.y, p.x), TAU / 6.);
    return Hit(length(p) - .5 + .1 * sin(a), mix(vec3(.2), vec3(1., .5, .1), fract(a)));
}

mat3 camera(vec3 eye) {
    vec3 w = normalize(-eye), u = normalize(cross(w, vec3(0, 1, 0)));
    return mat3(u, cross(u, w), w);
}

vec3 blurred(sampler2D image, vec2 uv) {
    vec3 sum = vec3(0);
    for (int i = 0; i < 3; i++) sum += texture(image, uv + TAPS[i] / iResolution.xy).rgb;
    return sum / 3.;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (2. * fragCoord - iResolution.xy) / iResolution.y;
    vec3 eye = vec3(0., 1., -5.), ray = camera(eye) * mat3(1.) * normalize(vec3(uv, 1.5));
    float t = noise(uv.st) * .01;
    for (int i = 0; i < STEPS; i++) {
        Hit hit = map(eye + ray * t);
        closest = min(closest, hit.t);
        glow += hit.tint * inversesqrt(1. + hit.t * hit.t) * .01;
        if (any(lessThan(vec2(hit.t, 20. - t), vec2(.001)))) break;
        t += hit.t;
    }
    vec3 col = sat(glow + vec3(dot(ray, SUN) * .1)) + blurred(iChannel0, uv) * texelFetch(iChannel0, ivec2(fragCoord), 0).r;
    fragColor = vec4(pow(col, vec3(1. / 2.2)) + abs(dFdx(t)), 1.);
}

float4 Main(float4 Position : SV_Position) : SV_Target {
    float4 Color;
    mainImage(Color, Position.xy);
    return Color;
}
