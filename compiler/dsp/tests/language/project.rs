//! A made-up project for pipelines to refer to.

use std::sync::Arc;

use passlab_dsp::{Domain, Layers, MaterialFacts, MaterialLookup, ProjectFacts};
use passlab_model::pipeline::Usage;
use passlab_model::source::Span;

#[derive(Default)]
pub struct Project {
    pub has_open_layers: bool,
}

impl ProjectFacts for Project {
    fn material(&self, written: &str) -> MaterialLookup {
        let location = Span::default().in_file(&format!("{written}.dss").into());
        let post = MaterialFacts {
            object: format!("/Game/{written}.{written}"),
            location: location.clone(),
            domain: Domain::PostProcess,
            user_scene_textures: Vec::new(),
            post_process_inputs: 0,
            disables_pre_exposure_scale: false,
            expects_tonemapped: false,
            pass_outputs: None,
            usage: Usage::DEFAULT.to_vec(),
            uses_new_hlsl_generator: false,
            parameters: crate::pipeline("uniform float Gain;").parameters,
        };
        let five =
            MaterialFacts { user_scene_textures: ["A", "B", "C", "D", "E"].map(String::from).to_vec(), ..post.clone() };
        let mask =
            MaterialFacts { domain: Domain::Surface, pass_outputs: Some([true, false, false, false]), ..post.clone() };
        MaterialLookup::Found(match written {
            "Post" => post,
            "Data" => MaterialFacts { disables_pre_exposure_scale: true, ..post },
            "Five" => five,
            "FiveAndScene" => MaterialFacts { post_process_inputs: 1, ..five },
            "Mask" => mask,
            "Plain" => MaterialFacts { pass_outputs: None, ..mask },
            "Rigid" => MaterialFacts { usage: Vec::new(), ..mask },
            "New" => MaterialFacts { uses_new_hlsl_generator: true, ..mask },
            "Twice" => return MaterialLookup::Ambiguous(vec![location; 2]),
            "Widget" => {
                return MaterialLookup::UnrealOnly {
                    cause: "`Domain = UI` exists only inside Unreal".into(),
                    place: location,
                };
            }
            "Broken" => return MaterialLookup::Broken(location),
            _ => return MaterialLookup::Missing { known: vec!["Post".into()] },
        })
    }

    fn read(&self, path: &str) -> Option<Arc<str>> {
        let text = match path {
            "Lib/Pixel.usf" => "#include \"/Engine/Private/Common.ush\"\nfloat4 Draw() : SV_Target0 { return 1; }",
            "Lib/Outer.usf" => "#include \"Sub\\Inner.ush\"",
            "Lib/Sub/Inner.ush" => "#include \"../Outer.usf\"\n[numthreads(16, 4, 1)]\nvoid Fill() { }",
            "Lib/Sized.usf" => "#include \"Old.ush\"",
            "Lib/Old.ush" => "#if 0\n[numthreads(2, 2, 1)]\n#else\n[numthreads(4, 4, 1)]\n#endif\nvoid Fill() { }",
            "Lib/Holed.usf" => "#include \"Missing.ush\"",
            _ => return None,
        };
        Some(text.into())
    }

    fn has_folder(&self, folder: &str) -> bool {
        folder == "Plugins/Toon/Shaders/"
    }

    fn layers(&self) -> Layers {
        Layers { names: vec!["Highlight".into(), "X Ray".into()], declared: !self.has_open_layers }
    }
}
