//! `UE.CollectionParameter`.

use super::Outputs::Channels;
use super::{Call, Node, number, text};
use crate::material::codes;
use crate::material::graph::{Op, Term, math};
use crate::material::scope::asset_name;

pub(crate) const NAME: &str = "CollectionParameter";

#[rustfmt::skip]
pub(super) const NODE: Node = Node::new(NAME,
    &[text("Collection Asset"), text("ParameterName Parameter"), text("Group"), number("SortPriority", 0.0)],
    Channels(&["RGB", "R", "G", "B", "A", "RGBA"], value),
    "A scalar or a vector of a material parameter collection. Its value comes from `scene.toml`, and is 0 without one.");

fn value<'g>(call: &Call<'g>) -> Term<'g> {
    let (collection, parameter) = (call.text("Collection"), call.text("ParameterName"));
    let value = call.collections.and_then(|collections| collections.get(collection, parameter));
    if collection.is_empty() || parameter.is_empty() {
        call.report(codes::UNNAMED_COLLECTION, format!("`UE.{NAME}` needs a `Collection` and a `ParameterName`"));
    } else if value.is_none() {
        let table = format!("[collection.{}]", asset_name(collection));
        call.report(
            codes::UNSET_COLLECTION,
            format!("this is 0 here, until the scene sets `{parameter}` under `{table}`"),
        );
    }
    // Unreal knows the value only while drawing. The sum is not folded, so the value cannot count as a constant.
    let value = call.graph.vector(value.unwrap_or(&[0.0]));
    call.graph.node(Op::Math(&math::ADD), value.width, &[value, call.graph.scalar(0.0).widen(value.width)])
}
