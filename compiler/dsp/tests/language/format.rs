use passlab_dsp::format;

use crate::{MATERIAL, TOUR, codes_of, path};

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(format(&path(), text).as_deref(), Ok(expected));
}

#[test]
fn formatted_files_stay_as_they_are() {
    check(TOUR, TOUR);
    assert_eq!(format(&"M.dss".into(), MATERIAL).as_deref(), Ok(MATERIAL));
}

#[test]
fn a_file_without_comments_or_blank_lines_gets_a_line_between_declarations() {
    check(
        "#  pragma pipeline( Order=+1,Views=Game|Editor,Injection=\"X\" )\nconst static float A=-  -1.50f,B=(float)(A)*-A;;buffer C:R8();pass P:copy{read X=C.Previous;write C;param K=A?\"\\0\t\":f(n=1);hlsl{ x }}",
        "#pragma pipeline(Order = +1, Views = Game | Editor, Injection = \"X\")\n\nstatic const float A = - -1.50f, B = (float)(A) * -A;\n\nbuffer C : R8();\n\n\
         pass P : copy\n{\n    read X = C.Previous;\n    write C;\n    param K = A ? \"\\t\" : f(n = 1);\n    hlsl\n    { x }\n}\n",
    );
    check("", "");
}

#[test]
fn blank_lines_are_kept_single_and_never_invented() {
    check(
        "\n\nuniform int A;\nuniform int B;\n\n \n\npass P : copy {\n\n  read A;\n\n\n  write B;\n\n}\n\n",
        "uniform int A;\nuniform int B;\n\npass P : copy\n{\n    read A;\n\n    write B;\n}\n",
    );
}

#[test]
fn comments_trail_a_node_or_go_above_one() {
    check(
        "/// Doc\n// a\nbuffer A : /* b */ R8;   /* c */ // d\npass P : copy { // e\n read A; write B; // f\n/// g\n} // h\n// i",
        "// a\n/* b */\n/// Doc\nbuffer A : R8; /* c */\n// d\npass P : copy\n{\n    // e\n    read A;\n    write B; // f\n    /// g\n} // h\n\n// i\n",
    );
}

#[test]
fn defines_are_placed_as_comments_are() {
    check(
        "  #define A  1 // a\nuniform   int B;\n/*\n#define C\n*/\npass P : copy {\n#undef A\nread B; }",
        "#define A  1 // a\nuniform int B;\n/*\n#define C\n*/\npass P : copy\n{\n    #undef A\n    read B;\n}\n",
    );
}

#[test]
fn doc_lines_are_spaced_and_their_keys_lowered() {
    check(
        "///Text  @Group A|B @SORT   2\n///   \n///  indented a@b\nuniform int A;",
        "/// Text   @group A|B   @sort 2\n///\n///  indented a@b\nuniform int A;\n",
    );
}

#[test]
fn a_file_that_cannot_be_laid_out_safely_is_refused() {
    let refusal = |text| format(&path(), text).map_err(|found| codes_of(&found)[0].clone());
    assert_eq!(refusal("#if 1\nuniform int A;\n#endif"), Err("DSH9043".into()));
    assert_eq!(refusal("#define A\n# ifdef A\n#endif"), Err("DSH9043".into()));
    assert_eq!(refusal("#define DS_A"), Err("DSH1039".into()));
    assert!(refusal("hlsl {\n#if 1\n#endif\n}").is_ok());
    assert_eq!(refusal("uniform int A"), Err("DSH3216".into()));
    // With a space after `@desc`, `@b` would become a tag.
    assert_eq!(refusal("/// @desc@b\nuniform int A;"), Err("DSH9044".into()));
    assert!(refusal("/// @desc a@b\nuniform int A;").is_ok());
}
