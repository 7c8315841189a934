//! The renderer's own post processing, on unlit cards in front of a black sky.

use passlab_model::assets::Texels;
use passlab_renderer::plan::{BufferId, Stage, StepId};

use crate::harness::{Lab, assert_near};

const FLAT: &str = "#pragma material(ShadingModel = Unlit)
    uniform float3 Color = float3(1, 1, 1);
    export void M_Flat(inout material m) { m.EmissiveColor = Color; }";
/// In cm, at X = 0.
const PIXEL: f32 = 1000.0 / 64.0;

/// A card at X = 0 with its centre and size in pixels, from the middle of the view.
fn card(y: f32, [width, height]: [f32; 2], keys: &str) -> String {
    let [y, width, height] = [y * PIXEL, width * PIXEL / 100.0, height * PIXEL / 100.0];
    format!(
        "[[object]]\nmesh = 'cube'\nmaterial = 'M_Flat'\nposition = [0, {y}, 0]\nscale = [0.0001, {width}, {height}]\n{keys}\n"
    )
}

fn lab(view: &str, objects: &str) -> Lab {
    let scene = format!("{objects}[view]\n{view}\n[sun]\ncolor = [0, 0, 0]\nsky = 0\nshadows = false");
    Lab::new(&[("scene.toml", &scene), ("M_Flat.dss", FLAT)])
}

fn after(lab: &mut Lab, stage: Stage) -> Texels {
    lab.texels_after("SceneColor", StepId::Stage(stage))
}

fn middle_row(texels: &Texels) -> Vec<f32> {
    (0..64).map(|x| texels.get(x, 32).unwrap()[0]).collect()
}

/// How many pixels of a row are neither black nor white.
fn soft_pixels(row: &[f32]) -> usize {
    row.iter().filter(|value| (0.03..0.97).contains(*value)).count()
}

#[test]
fn the_tonemapper_keeps_middle_grey_and_encodes_once() {
    let greys = [0.0, 0.02, 0.18, 1.0, 3.0, 60_000.0];
    let cards = (0..).zip(greys).map(|(index, grey)| {
        card(index as f32 * 8.0 - 20.0, [8.0, 8.0], &format!("parameters.Color = [{grey}, {grey}, {grey}]"))
    });
    let picture = lab("effects = []", &cards.collect::<String>()).texels("SceneColor");
    // The sRGB encodings of 0, 0.00806, 0.18, 0.742, 0.937 and 1.
    for (index, display) in (0..).zip([0.0, 0.0865, 0.4614, 0.8766, 0.9719, 1.0]) {
        assert_near(picture.get(12 + 8 * index, 32).unwrap(), [display, display, display, 0.0], 2e-3);
    }
}

#[test]
fn translucency_is_laid_over_what_is_behind_it() {
    let veil = "#pragma material(ShadingModel = Unlit, BlendMode = Translucent)
        export void M_Veil(inout material m) { m.EmissiveColor = float3(0, 2, 0); m.Opacity = 0.25; }";
    let scene = card(0.0, [9.0, 9.0], "") + "[[object]]\nmesh = 'cube'\nmaterial = 'M_Veil'\nposition = [-200, 0, 0]";
    let mut lab = Lab::new(&[("scene.toml", &scene), ("M_Flat.dss", FLAT), ("M_Veil.dss", veil)]);
    let [r, g, b, _] = after(&mut lab, Stage::Composite).get(32, 32).unwrap();
    assert_near([r, g, b], [0.75, 1.25, 0.75], 2e-3);
}

#[test]
fn bloom_adds_its_share_of_bright_light_and_none_of_dim_light() {
    let bloom = |brightness: f32| {
        let objects = card(0.0, [8.0, 8.0], &format!("parameters.Color = [{brightness}, 0, 0]"));
        let mut lab = lab("effects = ['bloom']\nbloom_intensity = 0.5", &objects).sized([128, 128]);
        lab.capture(BufferId::BLOOM, None).unwrap()
    };
    let bright = bloom(16.0);
    let mean = bright.values.iter().map(|texel| texel[0]).sum::<f32>() / bright.values.len() as f32;
    // The card covers a 64th of the view.
    assert_near([mean], [0.5 * 16.0 / 64.0], 2e-3);
    assert!(bright.get(20, 16).unwrap()[0] > 0.05, "it reaches past the card");
    assert!(bloom(0.9).values.iter().all(|texel| texel[0] == 0.0));
}

fn run(lab: &mut Lab, frames: usize) -> &mut Lab {
    (0..frames).fold(lab, |lab, _| lab.step())
}

#[test]
fn temporal_aa_finds_an_edge_between_pixels_also_when_it_upscales() {
    for percentage in [100, 50] {
        // Neither has an edge exactly on one of the eight jittered samples.
        for width in [20.6, 21.3] {
            // Dim, so that compressing the light changes no mean.
            let objects = card(0.0, [width, 30.0], "parameters.Color = [0.01, 0, 0]");
            let mut lab = lab(&format!("effects = ['taa']\nscreen_percentage = {percentage}"), &objects);
            let row = middle_row(&after(run(&mut lab, 24), Stage::TemporalAa));
            assert_near([row.iter().sum::<f32>() / 0.01], [width], 0.35);
            assert_near([row[32] / 0.01, row[2] / 0.01], [1.0, 0.0], 0.01);
        }
    }
}

/// The mean error of a resolved frame against stripes 8 pixels apart that slide by 2 pixels a frame.
fn stripe_error(motion: &str, camera_only_vectors: bool) -> f32 {
    let stripes = "#pragma material(ShadingModel = Unlit)
        export void M_Flat(inout material m) { m.EmissiveColor = 0.05 + 0.05 * sin(UE.LocalPosition().y * 0.16); }";
    let scene = card(0.0, [128.0, 128.0], motion) + "[view]\neffects = ['taa']";
    let mut lab = Lab::new(&[("scene.toml", &scene), ("M_Flat.dss", stripes)]);
    lab.settings.camera_only_vectors = camera_only_vectors;
    let row = middle_row(&after(run(&mut lab, 8), Stage::TemporalAa));
    let expected = |x: usize| 0.05 + 0.05 * ((x as f32 + 0.5 - 32.0 - 16.0) / 8.0 * std::f32::consts::TAU).sin();
    (20..60).map(|x| (row[x] - expected(x)).abs()).sum::<f32>() / 40.0 / 0.05
}

#[test]
fn temporal_aa_follows_objects_by_their_vectors_and_the_camera_without_any() {
    let (object, camera) = ("velocity = [0, 1875, 0]", "[camera]\nvelocity = [0, -1875, 0]");
    let errors = [stripe_error(object, false), stripe_error(camera, true), stripe_error(object, true)];
    assert!(errors[0] < 0.08 && errors[1] < 0.08 && errors[2] > 0.25, "{errors:?}");
}

#[test]
fn what_has_gone_leaves_no_ghost() {
    let mut lab = lab("effects = ['taa']", &card(0.0, [20.0, 20.0], "alive = [0, 0.09]"));
    assert_near([middle_row(&after(run(&mut lab, 5), Stage::TemporalAa))[32]], [1.0], 2e-3);
    assert!(after(lab.step(), Stage::TemporalAa).values.iter().all(|texel| texel[0] == 0.0));
}

#[test]
fn a_moving_object_leaves_no_trail_on_a_busy_background() {
    let checks = "#pragma material(ShadingModel = Unlit)
        export void M_Checks(inout material m) { m.EmissiveColor = frac(floor(UE.ScreenPosition().PixelPosition.y) * 0.5); }";
    let wall = "[[object]]\nmesh = 'cube'\nmaterial = 'M_Checks'\nposition = [200, 0, 0]\nscale = [1, 30, 30]\n";
    // Black lies within the range of every neighbourhood, so no clamp can remove it.
    let scene = card(-16.0, [8.0, 20.0], "velocity = [0, 3750, 0]\nparameters.Color = [0, 0, 0]") + wall;
    let mut lab = Lab::new(&[("scene.toml", &scene), ("M_Flat.dss", FLAT), ("M_Checks.dss", checks)]);
    let picture = after(run(&mut lab, 6), Stage::TemporalAa);
    let column = |x: u32| picture.get(x, 32).unwrap()[0] + picture.get(x, 33).unwrap()[0];
    assert_near([26, 30, 33].map(column), [column(2); 3], 0.06);
}

#[test]
fn a_nan_from_a_pass_spreads_no_further() {
    let spoil = "pass Spoil : fullscreen { Injection = BeforePostProcess; write SceneColor;
        hlsl { SceneColor = all(int2(Pixel) == 32) ? asfloat(0x7fc00000u + uint(DP_Time.w)) : 0.18; } }";
    let mut lab =
        Lab::new(&[("CP.dsp", spoil), ("scene.toml", "view.effects = ['taa', 'bloom', 'dof', 'motion_blur', 'fxaa']")]);
    let picture = run(&mut lab, 2).texels("SceneColor");
    assert!(picture.values.as_flattened().iter().all(|value| value.is_finite()));
    assert_near([picture.get(40, 32).unwrap()[0]], [0.4614], 2e-3);
}

#[test]
fn motion_blur_spreads_an_edge_over_the_path_that_the_shutter_sees() {
    // 8 pixels a frame, to the middle of the view.
    let mut lab = lab("effects = ['motion_blur']\nshutter = 1", &card(-8.0, [24.0, 24.0], "velocity = [0, 7500, 0]"));
    assert_eq!(soft_pixels(&middle_row(&after(&mut lab, Stage::MotionBlur))), 0, "the first frame has no motion");
    let picture = after(lab.step(), Stage::MotionBlur);
    for x in 36..52 {
        let mean = (24..40).map(|y| picture.get(x, y).unwrap()[0]).sum::<f32>() / 16.0;
        assert_near([mean], [((48.0 - (x as f32 + 0.5)) / 8.0).clamp(0.0, 1.0)], 0.06);
    }
    assert_near([picture.get(32, 19).unwrap()[0], picture.get(32, 20).unwrap()[0]], [0.0, 1.0], 1e-3);
}

#[test]
fn depth_of_field_blurs_by_the_distance_from_the_focus() {
    let edge = |focus: f32| {
        let objects = card(-32.0, [64.0, 99.0], "") + &card(32.0, [64.0, 99.0], "parameters.Color = [0, 0, 0]");
        let mut lab =
            lab(&format!("effects = ['dof']\naperture = 3\nfocus_distance = {focus}"), &objects).sized([256, 8]);
        let picture = after(&mut lab, Stage::DepthOfField);
        soft_pixels(&(0..256).map(|x| picture.get(x, 4).unwrap()[0]).collect::<Vec<_>>()) as f32
    };
    // The radius is 7.68 pixels times 1 - focus / 500, and an edge is soft over most of the diameter.
    assert_near([edge(500.0), edge(250.0), edge(750.0), edge(1.0)], [0.0, 7.0, 7.0, 14.0], 2.0);
}

#[test]
fn fxaa_brings_a_slanted_edge_closer_to_its_coverage() {
    let error = |effects: &str| {
        let objects = card(
            -100.0 / 8_f32.to_radians().cos(),
            [200.0, 400.0],
            "rotation = [8, 0, 0]\nparameters.Color = [999, 999, 999]",
        );
        let picture = lab(&format!("effects = [{effects}]"), &objects).texels("SceneColor");
        let error = |y: u32| {
            let edge = 32.0 + (32.0 - (y as f32 + 0.5)) * 8_f32.to_radians().tan();
            (0..64).map(|x| (picture.get(x, y).unwrap()[0] - (edge - x as f32).clamp(0.0, 1.0)).abs()).sum::<f32>()
        };
        (8..56).map(error).sum::<f32>() / 48.0
    };
    // A hard edge is off by a quarter of a pixel on average.
    assert_near([error("")], [0.25], 0.03);
    assert!(error("'fxaa'") < 0.1, "{}", error("'fxaa'"));
}
