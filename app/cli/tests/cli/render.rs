use crate::project::Project;

const CLOCK: &str = "uniform float2 Offset = float2(0, 0);
buffer Data : RGBA32F(Size = int2(4, 2), Export = true);
pass Fill : compute { Injection = BeginView; write Out = Data; param Shift = Offset;
    hlsl { Out[Id.xy] = float4(Id.xy + Shift, DP_Time.x, DP_Time.w); } }";

const SCENE: &str = "[view]\neffects = []\n[[object]]\nmesh = \"cube\"\nvelocity = [0, 120, 0]\n";

fn project() -> Project {
    Project::new(&[("A.dsp", CLOCK), ("scene.toml", SCENE)])
}

fn numbers(probe_line: &str) -> Vec<f64> {
    probe_line.split_whitespace().skip(4).map(|number| number.parse().unwrap()).collect()
}

#[test]
fn probes_print_the_last_frame_with_nine_digits() {
    let run = project().succeeds(
        "render A.dsp --size 16x16 --frames 3 --fps 20 --set Offset=-0.5,10 --probe Data:3,1 --probe Data:0,0",
    );
    assert_eq!(run.stdout, "probe Data 3 1 2.5 11 0.100000001 2\nprobe Data 0 0 -0.5 10 0.100000001 2\n");
    assert!(run.stderr.lines().all(|line| line.starts_with("dsc: note: ")), "{}", run.stderr);
}

#[test]
fn a_moving_cube_has_the_depth_and_velocity_worked_out_by_hand() {
    let run =
        project().succeeds("render A.dsp --size 64x64 --frames 2 --probe SceneDepth:32,32 --probe Velocity:32,32");
    let [depth, velocity] = [0, 1].map(|line| numbers(run.stdout.lines().nth(line).unwrap()));
    // The near face is 450 cm away and moves 2 cm a frame; at 90 degrees, that is 2/450 of half the view.
    assert!((depth[0] - 10.0 / 450.0).abs() < 1e-7, "{depth:?}");
    let root = (velocity[0] - 32767.0 / 65535.0) / 0.2495;
    assert!((root * root.abs() / 2.0 - 2.0 / 450.0).abs() * 32.0 < 0.01, "{velocity:?}");
}

#[test]
fn pictures_are_opaque_and_sequences_are_numbered() {
    let project = project();
    project.succeeds("render A.dsp --size 24x16 --frames 2 --fps 2 --out Out/f_###.png");
    project.succeeds("render A.dsp --size 24x16 --frames 2 --fps 2");
    assert_eq!(project.bytes("A.png"), project.bytes("Out/f_001.png"));
    assert_ne!(project.bytes("A.png"), project.bytes("Out/f_000.png"));
    let picture = passlab_media::decode_image(&project.bytes("A.png")).unwrap();
    assert_eq!(picture.size, [24, 16]);
    assert!(picture.rgba.chunks(4).all(|texel| texel[3] == 255));

    project.succeeds("render A.dsp --size 8x8 --buffer Data --out data_%02d.exr");
    assert_eq!(project.bytes("data_00.exr")[..4], [0x76, 0x2F, 0x31, 0x01]);
}

#[test]
fn mistakes_are_named() {
    let project = project();
    for (options, cause) in [
        ("--probe Dat:0,0", "no buffer `Dat`; it has Data, "),
        ("--probe Data:4,0", "outside Data, which is 4x2"),
        ("--set Offset=1,2,3", "float2"),
        ("--set Gain=1", "no uniform `Gain`"),
        ("--out A.jpg", ".png or .exr"),
        ("--frames 0", "--frames"),
        ("--scene Missing.toml", "Missing.toml"),
    ] {
        project.fails(&format!("render A.dsp --size 8x8 {options}")).says(cause);
    }
    project.fails("render A.dsp --size 9000x8").says("9000x8");
    project.write("Bad.toml", "[camera]\nfov = \"wide\"\n");
    project.fails("render A.dsp --scene Bad.toml").says("Bad.toml(2,");
}

#[test]
fn the_scene_is_drawn_without_a_broken_model() {
    let project = project();
    project.write("scene.toml", format!("{SCENE}[[object]]\nname = \"Statue\"\nmesh = \"Statue.glb\"\n"));
    project.write("Statue.glb", "glTF");
    let run = project.fails("render A.dsp --size 16x16 --probe SceneDepth:8,8").says("Statue.glb(1,1): PL6004");
    assert!(numbers(&run.stdout)[0] > 0.02, "{run:?}");
}

#[test]
fn a_missing_model_is_reported_on_its_line() {
    let project = project();
    project.write("scene.toml", "[[object]]\nmesh = \"Statue.glb\"\n[[object]]\nmesh = \"Statu.glb\"\n");
    project.write("Statue.glb", "glTF");
    let run =
        project.fails("check scene.toml").says("scene.toml(4,8): PL4017: error: the project has no model `Statu.glb`");
    assert!(!format!("{run:?}").contains("scene.toml(2,"), "{run:?}");
}

/// Renders an object with `keys` that glows in `color`, and gives that colour as the base pass wrote it.
fn glow(project: &Project, globals: &str, color: &str, keys: &str) -> Vec<f64> {
    project.write("M.dss", format!("{globals}\nexport void M(inout material m) {{ m.EmissiveColor = {color}; }}"));
    project.write("scene.toml", format!("{SCENE}material = \"M\"\n{keys}"));
    project.write(
        "Peek.dsp",
        "buffer Glow : RGBA16F; pass Take : copy { Injection = AfterBasePass; read SceneColor; write Glow; }",
    );
    numbers(&project.succeeds("render Peek.dsp --size 16x16 --probe Glow:8,8").stdout)[..3].to_vec()
}

#[test]
fn an_objects_texture_parameter_finds_its_image() {
    let project = project();
    let green = passlab_model::assets::Image::new([1, 1], vec![0, 255, 0, 255]);
    project.write("T_Green.png", passlab_media::encode_png(&green).unwrap());
    let color = glow(&project, "uniform Texture2D Map;", "Map.Sample(UE.TexCoord()).rgb", "parameters.Map = 'T_Green'");
    assert_eq!(color, [0.0, 1.0, 0.0]);
}

#[test]
fn the_export_of_a_pipeline_that_is_not_active_holds_its_clear_value() {
    let project = project();
    project.write("A.dsp", CLOCK.replace("Export = true", "Export = true, Clear = float3(0.25, 0.5, 2)"));
    let color = glow(&project, "", "UE.DreamPassBuffer(Pipeline = \"A\", Buffer = \"Data\").rgb", "");
    assert_eq!(color, [0.25, 0.5, 2.0]);
}

#[test]
fn code_that_only_dxc_refuses_is_drawn_and_fails_the_check() {
    let project = Project::new(&[("A.dsp", &CLOCK.replace("Id.xy + Shift", "Id.xy > 0 ? 7 : Shift"))]);
    let run = project.succeeds("render A.dsp --size 16x16 --probe Data:3,0");
    assert_eq!(numbers(&run.stdout)[..2], [7.0, 0.0]);
    assert!(run.stderr.contains("PL1102"), "{}", run.stderr);
    let check = project.fails("check A.dsp -Shaders").stdout;
    assert!(check.contains("1 error(s), 0 warning(s), 1 shader error(s)"), "{check}");
}

#[test]
fn large_tables_are_bound_to_their_pass() {
    let table = |scale: u32| (0..4096).map(|index| format!("{},", index * scale)).collect::<String>();
    let (whole, real) = (table(3), table(5));
    let pipeline = format!(
        "buffer Data : RGBA32F(Size = int2(4, 1), Export = true);
        hlsl {{ static const uint Whole[] = {{ {whole} }}; static const float2 Real[] = {{ {real} }}; }}
        pass Fill : compute {{ write Out = Data; hlsl {{ Out[Id.xy] = float4(Real[Id.x + 2044], Whole[Id.x + 4092], 0); }} }}"
    );
    let run = Project::new(&[("A.dsp", &pipeline), ("scene.toml", SCENE)])
        .succeeds("render A.dsp --size 16x16 --probe Data:3,0");
    assert_eq!(run.never_says("warning").stdout, "probe Data 3 0 20470 20475 12285 0\n");
}

#[test]
fn lavapipe_is_not_given_more_variables_than_wgsl_promises() {
    let pipeline = "buffer Data : RGBA32F(Size = int2(4, 1), Export = true);
        pass Fill : compute { write Out = Data; hlsl {
            float4 Big[600]; Big[Id.x] = 1; Out[Id.xy] = Big[Id.x]; } }";
    let project = Project::new(&[("A.dsp", pipeline), ("scene.toml", SCENE)]);
    project.succeeds("check A.dsp -Shaders").says("A.dsp(3,20): PL1111");
    project.fails("render A.dsp --size 16x16").says("but this device allows 8192");
}
