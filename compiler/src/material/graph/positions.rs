//! Differences of positions in the world, which must not lose precision far from the origin.
//!
//! Unreal computes with world positions as pairs of floats. Here each is a float, but one that comes from a node also
//! has a camera-relative form. `WorldPosition - ActorPositionWS` is the same in that form, whose numbers are small.

use super::{Graph, Op, Term, input, math};

/// How many sums and swizzles are looked through.
const DEPTH: u32 = 6;

/// A camera-relative position, and the world's axis that each of its components lies along.
type Translated<'g> = (Term<'g>, [u8; 4]);

impl Graph {
    /// Both terms relative to the camera, if both are positions in the world along the same axes.
    pub(super) fn translated_pair<'g>(&'g self, a: Term<'g>, b: Term<'g>) -> Option<Vec<Term<'g>>> {
        let ((b, axes), (a, same)) = (self.translated(b, DEPTH)?, self.translated(a, DEPTH)?);
        (axes[..a.width] == same[..a.width]).then(|| vec![a, b])
    }

    fn translated<'g>(&'g self, term: Term<'g>, depth: u32) -> Option<Translated<'g>> {
        const XYZ: [u8; 4] = [0, 1, 2, 0];
        let depth = depth.checked_sub(1)?;
        let (op, operands) = {
            let nodes = self.nodes.borrow();
            let node = &nodes[term.id];
            let operand =
                |index: usize| node.arguments.get(index).map(|&id| Term { graph: self, id, width: nodes[id].width });
            (node.op.clone(), [operand(0), operand(1)])
        };
        let is_translation = |term: Term| self.nodes.borrow()[term.id].op == Op::Input(&input::TRANSLATION);
        match (op, operands) {
            (Op::Input(read), _) if *read == input::OBJECT_ORIGIN => Some((self.input(&input::TRANSLATED_ORIGIN), XYZ)),
            (Op::Swizzle(mask), [Some(whole), _]) => {
                let (whole, axes) = self.translated(whole, depth)?;
                Some((whole.pick(&mask[..term.width]), mask.map(|component| axes[usize::from(component)])))
            }
            (Op::Math(op), [Some(a), _]) if *op == math::NEGATE && is_translation(a) => {
                Some((self.vector(&[0.0; 3]), XYZ))
            }
            (Op::Math(op), [Some(a), Some(b)]) if *op == math::SUBTRACT && is_translation(b) => Some((a, XYZ)),
            (Op::Math(op), [Some(a), Some(b)]) if *op == math::SUBTRACT => {
                self.translated(a, depth).map(|(a, axes)| (self.node(Op::Math(op), term.width, &[a, b]), axes))
            }
            (Op::Math(op), [Some(a), Some(b)]) if *op == math::ADD => [(a, b), (b, a)]
                .into_iter()
                .find_map(|(position, offset)| self.translated(position, depth).map(|(it, axes)| (it + offset, axes))),
            _ => None,
        }
    }
}
