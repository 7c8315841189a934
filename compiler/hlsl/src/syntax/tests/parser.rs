use super::{parse, with_input};
use crate::syntax::ast::*;
use crate::syntax::{Chunk, NoIncludes, Parsed, Prelude};

fn path(out: &Parsed, path: &Path) -> String {
    let argument = |argument: &TemplateArgument| match argument {
        TemplateArgument::Type(ty) => self::path(out, &ty.path),
        TemplateArgument::Value(value) => shape(out, *value),
    };
    let qualifiers: String = path.qualifiers.iter().map(|part| format!("{}::", &out.names[part.name.symbol])).collect();
    let name = qualifiers + &out.names[path.name.symbol];
    let arguments: Vec<String> = path.arguments.iter().map(argument).collect();
    if arguments.is_empty() { name } else { format!("{name}<{}>", arguments.join(", ")) }
}

/// The expression with its structure made plain.
fn shape(out: &Parsed, id: ExprId) -> String {
    let of = |id: &ExprId| shape(out, *id);
    let all = |ids: &[ExprId]| ids.iter().map(of).collect::<Vec<_>>().join(", ");
    match &out.ast[id].kind {
        ExprKind::Int { value, unsigned, .. } => format!("{value}{}", if *unsigned { "u" } else { "" }),
        ExprKind::Float { value, .. } => format!("{value:?}"),
        ExprKind::Name(name) => path(out, name),
        ExprKind::Unary { op, operand } => format!("{op:?}({})", of(operand)),
        ExprKind::Binary { op, left, right } => format!("({} {} {})", of(left), op.spelling(), of(right)),
        ExprKind::Assign { target, value, .. } => format!("({} = {})", of(target), of(value)),
        ExprKind::Conditional { condition, then, otherwise } => {
            format!("if({})", all(&[*condition, *then, *otherwise]))
        }
        ExprKind::Call { callee, arguments } => format!("{}({})", path(out, callee), all(arguments)),
        ExprKind::MethodCall { object, method, arguments } => {
            format!("{}.{}({})", of(object), path(out, method), all(arguments))
        }
        ExprKind::Member { object, member } => format!("{}.{}", of(object), &out.names[member.symbol]),
        ExprKind::Index { object, index } => format!("{}[{}]", of(object), of(index)),
        ExprKind::Cast { ty, operand, .. } => format!("cast<{}>({})", path(out, &ty.path), of(operand)),
        other => format!("{other:?}"),
    }
}

#[track_caller]
fn reads(locals: &str, expression: &str, expected: &str) {
    reads_with_refusals(locals, expression, expected, 0);
}

/// `refusals` counts what only DXC refuses.
#[track_caller]
fn reads_with_refusals(locals: &str, expression: &str, expected: &str, refusals: usize) {
    let out = parse(&format!("struct S {{}}; template<int N> int f(); void g() {{ {locals} return {expression}; }}"));
    assert!(out.diagnostics.iter().all(|found| found.is_still_drawn), "{:?}", out.diagnostics);
    assert_eq!(out.diagnostics.len(), refusals);
    assert_eq!(shape(&out, out.ast.exprs().last().unwrap().0), expected);
}

#[test]
fn operators_bind_as_in_c() {
    reads("", "a - b - c * -d << 1 & e == f", "((((a - b) - (c * Negate(d))) << 1) & (e == f))");
    reads("", "a = b ? c : d = e || f && g", "(a = if(b, c, (d = (e || (f && g)))))");
    reads("", "-a.b[1]++", "Negate(PostIncrement(a.b[1]))");
}

#[test]
fn numbers_take_every_form() {
    reads("", "g(0x1Fu, 017, 0b11, 1., .5h, 1e2, 2.f, 'a', 1.#INF)", "g(31u, 15, 3, 1.0, 0.5, 100.0, 2.0, 97, inf)");
    reads_with_refusals("", "2f", "2.0", 1);
    reads("", "1.xx + 0.5f.rrr + 2..x", "((1.xx + 0.5.rrr) + 2.0.x)");
}

#[test]
fn what_a_name_means_decides_casts_and_templates() {
    reads("", "(S)-a", "cast<S>(Negate(a))");
    reads("int S;", "(S)-a", "(S - a)");
    reads("{ int S; }", "(S)-a", "cast<S>(Negate(a))");
    reads("", "(unsigned int2)a + (float(b)) + (S::v)", "((cast<uint2>(a) + float(b)) + S::v)");
    reads("", "f<(2 > 1)>(a) + (a<b>(c))", "(f<(2 > 1)>(a) + ((a < b) > c))");
    reads("", "b.Load<vector<float, 2>>(0) + b.S::m()", "(b.Load<vector<float, 2>>(0) + b.S::m())");
    reads_with_refusals("float sample, vector;", "sample < vector", "(sample < vector)", 1);
}

#[test]
fn every_kind_of_declaration_parses() {
    let out = parse(
        r#"
        #pragma pack_matrix(row_major)
        typedef struct { float a : A, b[2][3]; uint c : 4; } Plain, Pair[2];
        using Wide = matrix<half, 2, 3>;
        namespace A::B { enum class Mode : uint { X, Y = 1 << 2, }; static const enum { Z } z = Z; }
        using namespace A;
        struct Base;
        class Base { float f(float x = 1); static float g(void) { return 0; } Base operator+(Base o); };
        float Base::f(float) { return this.g(); }
        template<typename T, uint N = 2> struct List : Base { T at[N]; T operator[](int i) { return at[i]; } };
        template<> struct List<int, 1> {};
        template<class T> [noinline] typename T::Inner h(in out T t) { return t.template get<1>(); }
        [[vk::binding(0, 1)]] RWTexture2D<unorm float4> Image : register(u3, space1);
        StructuredBuffer<List<List<float>>> Lists;
        cbuffer Frame : register(b0) { float3 Sun : packoffset(c1.y); }
        _Static_assert(sizeof(float) == 4, "a" "b");
        [numthreads(8, 8, 1)] void main(nointerpolation sample uint3 id : SV_DispatchThreadID) {
            const static float k[] = { {1}, 2, };
            struct Local { int x; } local = (Local)0;
            [unroll(2)] for (int i = 0, j; ; i++, j--) continue;
            if (bool b = id.x) discard; else if (id.y) ; else do {} while (false);
            [branch] switch (id.x) { case B::Mode::X: default: { break; } case 2: return; }
        }"#,
    );
    assert_eq!(out.diagnostics, []);
    let image = out.ast.items.iter().find_map(|item| match item {
        Item::Variables(variables) => variables.declarators[0].register,
        _ => None,
    });
    assert!(matches!(image, Some(Register { class: 'u', index: 3, space: 1, span }) if out.ast.packs_row_major(span)));
    assert_eq!(out.ast.items.len(), 15);
}

#[test]
fn an_else_if_chain_is_flat() {
    let out = parse(&format!("void f() {{ {} ; }}", "if (a) b(); else ".repeat(1000)));
    assert_eq!(out.diagnostics, []);
    assert!(out.ast.stmts.iter().any(|stmt| matches!(&stmt.kind, StmtKind::If { arms, .. } if arms.len() == 1000)));
}

#[test]
fn a_prelude_hands_on_its_macros_and_types_and_keeps_nothing_of_a_shader() {
    let prelude = with_input("#define ONE 1\nstruct S {};", &[], Prelude::new);
    let last = |text: &str| {
        let out = prelude.parse(&[Chunk::file("a.hlsl", text)], &NoIncludes);
        (shape(&out, out.ast.exprs().last().unwrap().0), out.ast.items.len())
    };
    assert_eq!(
        last("#define TWO 2\nstruct T {}; int a = (S)-(T)-ONE;"),
        ("cast<S>(Negate(cast<T>(Negate(1))))".to_owned(), 3)
    );
    assert_eq!(last("int a = (T)-TWO;"), ("(T - TWO)".to_owned(), 2));
}

#[test]
fn a_static_member_may_get_its_value_outside_its_struct() {
    let out = parse("struct S { static const float k; }; static const float S::k = 1 + 2;");
    let [Item::Struct(Struct { members, .. })] = &out.ast.items[..] else { panic!("{:?}", out.ast.items) };
    let [Item::Variables(k)] = &members[..] else { panic!("{members:?}") };
    assert_eq!(shape(&out, k.declarators[0].initializer.unwrap()), "(1 + 2)");
}
