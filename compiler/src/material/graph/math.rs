//! The operations of a graph: the intrinsics, which pipelines share, and the operators and helpers of materials alone.

use passlab_dsp::math::Fold::{Never, PerLane};
use passlab_dsp::math::Shape::{Fixed, Widest};
pub(crate) use passlab_dsp::math::*;

/// Declares rows that source text cannot call by name.
macro_rules! unnamed {
    (needs_node_library: $library:literal; $($row:ident $shape:expr, $hlsl:literal, $fold:expr;)+) => {
        $(pub(crate) static $row: Math =
            Math {
                name: stringify!($row), pins: &[], shape: $shape, hlsl: $hlsl, needs_node_library: $library,
                fold: $fold, doc: "", in_pipeline: None,
            };)+
    };
}

unnamed! {
    needs_node_library: false;
    ADD Widest, "$0 + $1", PerLane(|a, b, _| a + b);
    SUBTRACT Widest, "$0 - $1", PerLane(|a, b, _| a - b);
    MULTIPLY Widest, "$0 * $1", PerLane(|a, b, _| a * b);
    DIVIDE Widest, "$0 / $1", PerLane(|a, b, _| a / b);
    NEGATE Widest, "-$0", PerLane(|a, _, _| -a);
    EQUAL Widest, "abs($0 - $1) <= 1e-5", PerLane(|a, b, _| f64::from((a - b).abs() <= 1e-5));
    NOT_EQUAL Widest, "abs($0 - $1) > 1e-5", PerLane(|a, b, _| f64::from((a - b).abs() > 1e-5));
    LESS Widest, "$0 < $1", PerLane(|a, b, _| f64::from(a < b));
    LESS_EQUAL Widest, "$0 <= $1", PerLane(|a, b, _| f64::from(a <= b));
    GREATER Widest, "$0 > $1", PerLane(|a, b, _| f64::from(a > b));
    GREATER_EQUAL Widest, "$0 >= $1", PerLane(|a, b, _| f64::from(a >= b));
    AND Widest, "and($0 != 0.0, $1 != 0.0)", PerLane(|a, b, _| f64::from(a != 0.0 && b != 0.0));
    OR Widest, "or($0 != 0.0, $1 != 0.0)", PerLane(|a, b, _| f64::from(a != 0.0 || b != 0.0));
    NOT Widest, "$0 == 0.0", PerLane(|a, _, _| f64::from(a == 0.0));
    SELECT Widest, "select($0 != 0.0, $1, $2)", Never;
    LINEAR_DEPTH Fixed(&[1], 1), "ConvertFromDeviceZ($0)", Never;
    // Takes a viewport UV and a view depth.
    UNPROJECT Fixed(&[2, 1], 3), "mul(float4(ViewportUVToScreenPos($0) * $1, $1, 1.0), View.ScreenToTranslatedWorld).xyz", Never;
}

unnamed! {
    needs_node_library: true;
    // Takes a texel of Velocity, its viewport UV and its device Z.
    MOTION Fixed(&[4, 2, 1], 2), "PL_Motion($0, $1, $2)", Never;
    BLACK_BODY Fixed(&[1], 3), "PL_BlackBody($0)", Never;
    // Each noise takes a position, and a period in cells that is 0 for none.
    CELL_NOISE Fixed(&[3, 1], 3), "PL_CellNoise(floor($0), $1)", Never;
    VALUE_NOISE Fixed(&[3, 1], 1), "PL_ValueNoise($0, $1)", Never;
    GRADIENT_NOISE Fixed(&[3, 1], 4), "PL_GradientNoise($0, $1)", Never;
    VORONOI_NOISE Fixed(&[3, 1], 4), "PL_VoronoiNoise($0, $1)", Never;
}

#[cfg(test)]
mod tests {
    use passlab_model::pipeline::Value;
    use passlab_model::source::Span;

    use super::*;
    use crate::material::graph::Graph;

    fn in_pipeline(math: &Math, operands: &[Vec<f64>], width: usize) -> Option<Vec<f64>> {
        let list = |items: Vec<String>| items.join(", ");
        let vector = |lanes: &Vec<f64>| {
            format!("float{}({})", lanes.len(), list(lanes.iter().map(|lane| format!("{lane:?}")).collect()))
        };
        let text = format!("const float{width} K = {}({});", math.name, list(operands.iter().map(vector).collect()));
        match passlab_dsp::bind(&"Test.dsp".into(), &text, &[], None).constants.pop()? {
            (_, Value::Float(lanes)) => Some(lanes),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_pipeline_and_a_material_fold_alike_unless_the_row_says_otherwise() {
        let samples: [&[f64]; 5] = [&[-2.0], &[0.0], &[2.0], &[0.25, 0.5, 0.75], &[-2.5, 3.0, 0.0]];
        let graph = Graph::new(Span::default().in_file(&"Test.dss".into()));
        let mut differing = Vec::new();
        for math in INTRINSICS {
            let mut has_folded = false;
            for choice in 0..samples.len().pow(math.pins.len() as u32) {
                let sample = |pin: usize| samples[choice / samples.len().pow(pin as u32) % samples.len()].to_vec();
                let operands: Vec<Vec<f64>> = (0..math.pins.len()).map(sample).collect();
                let terms: Vec<_> = operands.iter().map(|lanes| graph.vector(lanes)).collect();
                let term = graph.apply(math, &terms);
                let in_material = term.constant().map(|value| value.to_array()[..term.width].to_vec());
                has_folded |= in_material.is_some();
                if in_material != in_pipeline(math, &operands, term.width) && !differing.contains(&math.name) {
                    differing.push(math.name);
                }
            }
            assert_eq!(has_folded, math.folds(), "{}", math.name);
        }
        let stated = INTRINSICS.iter().filter(|math| matches!(math.in_pipeline, Some(InPipeline::OtherValue(..))));
        assert_eq!(differing, stated.map(|math| math.name).collect::<Vec<_>>());
        assert_eq!(POW.fold_in_material(&[[-2.0; 4], [2.0; 4]]), Some([0.0; 4]));
    }
}
