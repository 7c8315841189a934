// Projects that go far past one limit each, and projects that stay just inside one.

import type { Files } from "./playground";

function series(count: number, each: (number: number) => string): string {
  return Array.from({ length: count }, (_, index) => each(index + 1)).join("");
}

function numberedFiles(count: number, each: (number: number) => [string, string]): Files {
  return Object.fromEntries(Array.from({ length: count }, (_, index) => each(index + 1)));
}

const nested = (depth: number, open: string, inner: string, close: string): string => open.repeat(depth) + inner + close.repeat(depth);

const pipeline = (text: string): Files => ({ "A.dsp": text, "scene.toml": "" });

const scene = (text: string): Files => ({ "A.dsp": "", "scene.toml": text });

function hlsl(declarations: string, body: string): Files {
  return pipeline(`hlsl {\n${declarations}\n}
pass P : fullscreen { write Out = SceneColor; hlsl {\nfloat x = UV.x;\n${body}\nOut = x;\n} }`);
}

function sharing(code: string): Files {
  return pipeline(`hlsl {\n${code}\n}\n${series(1000, (n) => `pass P${n} : fullscreen { write Out = SceneColor; hlsl { Out = ${n}; } }\n`)}`);
}

function material(declarations: string, body: string): Files {
  const text = `uniform float U;\n${declarations}\nexport void M(inout material m) {\nfloat x = U;\n${body}\nm.Metallic = x;\n}`;
  return { ...scene('[[object]]\nmesh = "cube"\nmaterial = "M"'), "M.dss": text };
}

/** `F<count>` calls the function before it as `call` says. */
function calls(count: number, call: (inner: string) => string): [string, string] {
  const functions = series(count, (n) => `float F${n}(float v) { ${call(`F${n - 1}`)} }\n`);
  return [`float F0(float v) { return sin(v); }\n${functions}`, `x = F${count}(x);`];
}

const macros = (count: number, body: (inner: string) => string): string => `#define M0 x\n${series(count, (n) => `#define M${n} ${body(`M${n - 1}`)}\n`)}`;

const filter = (factors: number): Files => pipeline(`pass P : mesh { Filter = List(A)${" & (List(A) | List(B))".repeat(factors)}; write Output0 = SceneColor; }`);

/** Each with the words by which its error names the limit. */
export const PAST_A_LIMIT: [name: string, limit: string, files: () => Files][] = [
  ["pipeline: file size", "limit of 2 MB", () => pipeline("uniform float A;\n".repeat(130_000))],
  ["pipeline: passes", "1000 passes", () => pipeline(`buffer B : R8;\n${series(50_000, (n) => `pass P${n} : clear { write B; }\n`)}`)],
  ["pipeline: buffers", "1000 buffers", () => pipeline(series(50_000, (n) => `buffer B${n} : R8;\n`))],
  ["pipeline: parentheses", "128 deep", () => pipeline(`uniform float A = ${nested(500_000, "(", "1", ")")};`)],
  ["pipeline: a long sum", "256 operations", () => pipeline(`uniform float A = 1${" + 1".repeat(400_000)};`)],
  ["pipeline: #if in #if", "64 deep", () => pipeline(nested(100_000, "#if 1\n", "", "#endif\n"))],
  ["pipeline: filter terms", "4096 terms", () => filter(60)],
  ["HLSL: parentheses", "256 deep", () => hlsl("", `x = ${nested(400_000, "(", "x", ")")};`)],
  ["HLSL: a long sum", "400 operations", () => hlsl("", `x = x${" + x".repeat(400_000)};`)],
  ["HLSL: blocks", "128 deep", () => hlsl("", nested(400_000, "{", "", "}"))],
  ["HLSL: branches", "56 levels", () => hlsl("", `${"if (x > 0) ".repeat(100)}x = 2;`)],
  ["HLSL: initializer lists", "256 deep", () => hlsl("", `float a[1] = ${nested(400_000, "{", "1", "}")};`)],
  ["HLSL: parentheses in #if", "128 deep", () => hlsl(`#if ${nested(400_000, "(", "1", ")")}\n#endif`, "")],
  ["HLSL: doubling macros", "1000000 tokens", () => hlsl(macros(60, (inner) => `${inner} + ${inner}`), "x = M60;")],
  ["HLSL: macro calls in arguments", "1000000 tokens", () => hlsl("#define F(a) a", `x = ${nested(100_000, "F(", "x", ")")};`)],
  ["HLSL: doubling pastes", "1000000 tokens", () => hlsl("#define J(a) a##a\n#define T(a) J(a)", `x = ${nested(60, "T(", "x", ")")};`)],
  ["HLSL: an include of itself", "64 deep", () => ({ ...hlsl('#include "H.ush"', ""), "H.ush": '#include "H.ush"' })],
  ["HLSL: doubling includes", "1000000 tokens", () => ({
    ...hlsl('#include "H50.ush"', ""),
    "H0.ush": "",
    ...numberedFiles(50, (n) => [`H${n}.ush`, `#include "H${n - 1}.ush"\n`.repeat(2)]),
  })],
  ["HLSL: array size", "32000 scalars", () => hlsl("", "float a[100000][100000];")],
  ["HLSL: many large constants", "1000000 operations", () =>
    hlsl(series(10_000, (n) => `static const float A${n}[30000] = (float[30000])${n};\n`), series(10_000, (n) => `x += A${n}[int(x)];\n`))],
  ["HLSL: doubling structs", "12 levels", () => hlsl(`struct S0 { float a; };\n${series(60, (n) => `struct S${n} { S${n - 1} a, b; };\n`)}`, "")],
  ["HLSL: doubling calls", "1000000 operations", () => hlsl(...calls(60, (inner) => `return ${inner}(${inner}(v));`))],
  ["HLSL: a chain of calls", "600 levels", () => hlsl(...calls(20_000, (inner) => `return ${inner}(v) + 1;`))],
  ["HLSL: endless templates", "2000 instances", () => hlsl("template<int N> float F() { return F<2 * N>() + F<2 * N + 1>(); }", "x = F<1>();")],
  ["HLSL: overloads", "256 overloads", () => hlsl(series(20_000, (n) => `float F(float v[${n}]) { return 0; }\n`), "")],
  ["HLSL: cases", "1000 cases", () => hlsl("", `switch (int(x)) { ${series(50_000, (n) => `case ${n}: x++; break;\n`)} }`)],
  ["HLSL: used namespaces", "64 used namespaces", () => hlsl(`namespace N0 { }\n${series(20_000, (n) => `namespace N${n} { using namespace N${n - 1}; } using namespace N${n};\n`)}`, "")],
  ["passes: each with doubling macros", "1000000 tokens", () => sharing(`${macros(60, (inner) => `${inner} + ${inner}`)}float F(float x) { return M60; }`)],
  ["passes: each with many functions", "2000000 tokens", () => sharing(series(20_000, (n) => `float G${n}(float x) { return sin(x) * ${n}; }\n`))],
  ["passes: each with a long comment", "2000000 tokens", () => sharing(`/* ${"x ".repeat(900_000)} */`)],
  ["passes: each with code that is cut", "2000000 tokens", () => sharing(`#if 0\n${"x ".repeat(900_000)}\n#endif`)],
  ["material: blocks", "128 deep", () => material("", nested(400_000, "{", "", "}"))],
  ["material: unrolling", "1000000 steps", () => material("", `${series(5, (n) => `for (int i${n} = 0; i${n} < 64; i${n}++) `)}x = sin(x);`)],
  ["material: unrolling to nothing", "1000000 steps", () => material("", `${series(5, (n) => `for (int i${n} = 0; i${n} < 64; i${n}++) `)}{ }`)],
  ["material: unrolling array copies", "1000000 steps", () => material("", `float a[1024], b[1024];\n${series(5, (n) => `for (int i${n} = 0; i${n} < 64; i${n}++) `)}if (U > 0) a = b;`)],
  ["material: doubling calls", "1000000 steps", () => material(...calls(60, (inner) => `return ${inner}(v) + ${inner}(v);`))],
  ["material: a chain of calls", "320 levels", () => material(...calls(20_000, (inner) => `if (v > 0) { return ${inner}(v); } return 0;`))],
  ["material: array size", "1 to 1024", () => material("", "float a[1000000000];")],
  ["material: a chain of headers", "32 deep", () => ({ ...material('#include "H1"', ""), ...numberedFiles(1000, (n) => [`H${n}.dsh`, `#include "H${n + 1}"\n`]) })],
  ["scene: objects", "50000 objects", () => scene('[[object]]\nmesh = "cube"\n'.repeat(140_000))],
  ["scene: arrays in arrays", "32 levels", () => scene(`layers = ${nested(400_000, "[", "", "]")}`)],
  ["scene: dotted keys", "150000 tables", () => scene(series(50_000, (n) => `k${n}${".a".repeat(60)} = 1\n`))],
  ["scene: values", "600000 values", () => scene(`layers = [${"1,".repeat(3_000_000)}]`)],
];

/** Each compiles. Most need as much stack as a valid project can. */
export const WITHIN_THE_LIMITS: Record<string, () => Files> = {
  "pipeline: calls": () => pipeline(`uniform float A = ${nested(127, "abs(", "1", ")")};`),
  "pipeline: a long sum": () => pipeline(`uniform float A = 1${" + 1".repeat(255)};`),
  "pipeline: passes": () => sharing(""),
  "HLSL: a long sum": () => hlsl("", `x = x${" + x".repeat(390)};`),
  "HLSL: calls in arguments": () => hlsl("float Same(float v) { return v; }", `x = ${nested(240, "Same(", "x", ")")};`),
  "HLSL: branches": () => hlsl("", `${"if (x > 0) ".repeat(56)}x = 2;`),
  "HLSL: else if": () => hlsl("", `${series(200, (n) => `if (x == ${n}) x = ${n} + 1; else `)}x = -1;`),
  "HLSL: macro calls in arguments": () => hlsl("#define F(a) a", `x = ${nested(127, "F(", "x", ")")};`),
  "HLSL: a chain of calls": () => hlsl(...calls(60, (inner) => `return ${inner}(v) + 1;`)),
  "material: calls": () => material("", `x = ${nested(120, "sin(", "x", ")")};`),
  "material: a chain of calls": () => material(...calls(60, (inner) => `return ${inner}(v) + 1;`)),
  "material: unrolling": () => material("", "for (int i = 0; i < 64; i++) for (int j = 0; j < 64; j++) x = sin(x);"),
};
