use base64::Engine;
use passlab_link::{Error, Link};

/// Made with Python's zlib. Links like it are out in the world: never change it.
const FROZEN_V1: &str = "#v1=eJxtjjELwjAUhP9KyCxJq1ar0qE4uFZwDEhoXyWQvoQm7VL6333RxcHl4O47jlt4bywEfmYLV9Oh2Jekx1Mrr82zFl3wRLiUjNIWiJ3yVpPpyl1HClmmRoUTmt6NA-ut05HdtEFWse1FId8wHlpAENENNk3NMAbjEs8Jr8SdB0zkp0epNx6sQUjk_y8q6RAgfr8_hMdXKtfNLOt7VX22oxnSQi6K9Q3b60aG";

fn fragment_of(json: &str) -> String {
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(json.as_bytes(), 1);
    format!("#v1={}", base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(packed))
}

fn one_file(text: String) -> Link {
    Link { files: [("A.dsp".to_owned(), text)].into(), open: "A.dsp".to_owned(), ..Link::default() }
}

#[test]
fn a_version_1_link_opens_whole() {
    let link = Link::parse(FROZEN_V1).unwrap();
    assert_eq!(link.files["效果/CP_A.dsp"], "// 注释 😀\r\nuniform float Gain = 2;\n");
    assert_eq!(link.files["scene.toml"], "version = 1\n");
    assert_eq!(link.open, "scene.toml");
    assert_eq!(link.pipeline.as_deref(), Some("效果/CP_A.dsp"));
    assert_eq!(link.assets["T.png"], [0, 251, 255, 1]);
    assert_eq!(link.view["time"], 1.5);
    assert_eq!(Link::parse(&link.to_fragment().unwrap()), Ok(link));
}

#[test]
fn links_survive_mail_chat_and_markdown() {
    let expected = Link::parse(FROZEN_V1).unwrap();
    let (head, tail) = FROZEN_V1.split_at(60);
    for passed_on in [
        format!("https://example.com/passlab/?a=b{FROZEN_V1})."),
        format!("{head}\r\n{tail}\n"),
        FROZEN_V1.replace('=', "%3D").replace('_', "%5F"),
        FROZEN_V1.replace('_', "\\_").replace('-', "\\-"),
    ] {
        assert_eq!(Link::parse(&passed_on).as_ref(), Ok(&expected), "{passed_on}");
    }
}

#[test]
fn a_link_of_any_length_opens_with_anything_after_it() {
    for number in [1, 22, 333, 4444, 55555, 666666] {
        let link = one_file(format!("// {number}"));
        let fragment = link.to_fragment().unwrap();
        for end in ["`", "_", "__", "~~", "|", "/", "}", "。", "）", "”", "…", " and then"] {
            assert_eq!(Link::parse(&format!("{fragment}{end}")).as_ref(), Ok(&link), "{end}");
        }
        let (head, tail) = fragment.split_at(30);
        assert_eq!(Link::parse(&format!("> {head}\r\n> > {tail}")).as_ref(), Ok(&link));
        assert!(Link::parse(&format!("{head}…")).is_err());
    }
}

#[test]
fn a_link_never_ends_in_punctuation() {
    for number in 0..600 {
        let link = one_file(format!("// {}", number * 7919));
        let fragment = link.to_fragment().unwrap();
        assert!(fragment.ends_with(|last: char| last.is_ascii_alphanumeric()), "{fragment}");
        assert_eq!(Link::parse(&fragment), Ok(link));
    }
}

#[test]
fn a_link_cut_anywhere_is_damaged() {
    for length in "#v1".len()..FROZEN_V1.len() {
        assert!(matches!(Link::parse(&FROZEN_V1[..length]), Err(Error::Damaged(_))), "cut at {length}");
    }
}

#[test]
fn each_refusal_names_its_cause() {
    assert_eq!(Link::parse("#v2=abc"), Err(Error::Newer(2)));
    assert_eq!(Link::parse("https://example.com/#intro"), Err(Error::NotALink));
    assert_eq!(Link::parse(&fragment_of(&" ".repeat(9 << 20))), Err(Error::UnpacksTooLarge));
    assert_eq!(Link::parse(&fragment_of(r#"{"files":{"../a":""}}"#)), Err(Error::PathOutsideProject("../a".into())));
    assert!(Link::parse(&fragment_of(r#"{"open":"a"}"#)).unwrap_err().to_string().contains("files"));
    assert_eq!(one_file(" ".repeat(9 << 20)).to_fragment(), Err(Error::ProjectTooLarge { largest: "A.dsp".into() }));
}
