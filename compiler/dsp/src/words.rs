//! The words of a pipeline that exist only in its text. The keys are in [`passlab_model::keys`].

pub use passlab_model::pipeline::MESH_OUTPUTS;
use passlab_model::words;

words! {
    pub enum DepthWord {
        TestScene = "TestScene", "The scene hides what lies behind it.";
        None = "None", "Nothing hides a primitive: it shows through walls.";
        Own = "Own", "The pass's primitives hide only one another, by way of a Depth32 buffer.";
    }
}

words! {
    pub enum NaniteWord {
        Skip = "Skip", "Leave Nanite primitives out.";
        StencilMask = "StencilMask", "Write NaniteValue where the custom stencil meets the filter's Stencil term.";
        AssignStencil = "AssignStencil", "Give the selected Nanite primitives a stencil value from 1 to 255, then mask by it.";
    }
}

words! {
    pub enum FilterWord {
        Stencil = "Stencil", "Primitives whose custom stencil has this value, in the bits of the mask. Both are 0 to 255.";
        Layer = "Layer", "Primitives in any of these layers, which are joined by |.";
        List = "List", "Primitives that are in this list at run time.";
    }
}

words! {
    /// The doc tags that mean something in a pipeline.
    pub enum DocTag {
        Desc = "desc", "The description of a uniform, a constant, a buffer or a pass.";
        Group = "group", "The heading that a uniform is listed under.";
        Slider = "slider", "The lowest and the highest value of a uniform's slider.";
        Sort = "sort", "A uniform's place in its group: a whole number, 0 if absent.";
        Default = "default", "The asset that a texture uniform starts with, or None.";
    }
}

/// The pipeline's blend weight in the view, which a `param` can use as if it were a uniform.
pub const WEIGHT: &str = "DreamPassWeight";
