//! Creating, renaming and deleting files.

use passlab_model::editor::FileEdits;
use passlab_model::pipeline::Value;
use passlab_model::source::{FileKind, FilePath, stem};
use passlab_protocol::query;

use super::names::{TakenNames, is_within};
use super::{asset_path, is_text, model_links};
use crate::catalog::Template;
use crate::documents::{Change, Content, Contents, Transaction, Tuning, is_pipeline};
use crate::edits::Snapshot;
use crate::notices::Notice;
use crate::state::App;

const TEXT_ENDINGS: &str = "End the name in .dsp, .dss, .dsi, .dsh, .usf, .ush or .toml.";

type Moves = Vec<(FilePath, FilePath)>;

pub fn create_file(app: App, path: &str) -> Result<(), String> {
    TakenNames::of(app.documents.contents().paths()).check_free(path)?;
    if !is_text(path) {
        return Err(TEXT_ENDINGS.to_owned());
    }
    let changes = vec![Change::Put(path.into(), Some(Content::Text("".into())))];
    app.documents
        .apply(Transaction { shows: Some(path.into()), ..Transaction::new(format!("adding {path}"), changes) });
    Ok(())
}

pub fn add_template(app: App, template: &Template) {
    let taken = TakenNames::of(app.documents.contents().paths());
    let files = template.instantiate(|path| taken.check_free(path).is_err());
    let shows = files.keys().find(|path| is_pipeline(path)).cloned();
    let changes = files.into_iter().map(|(path, text)| Change::Put(path, Some(Content::Text(text)))).collect();
    app.documents.apply(Transaction { shows, ..Transaction::new(format!("adding {}", template.title), changes) });
}

/// Deletes a file or a folder.
pub fn delete_path(app: App, target: &str) {
    let contents = app.documents.contents();
    let delete = |path: &FilePath| [Change::Put(path.clone(), None), Change::Tune(path.clone(), Tuning::default())];
    let changes = contents.paths().filter(|path| is_within(path, target)).flat_map(delete).collect();
    let announcement = Some(format!("Deleted {target}."));
    app.documents.apply(Transaction { announcement, ..Transaction::new(format!("deleting {target}"), changes) });
}

/// Renames or moves a file or a folder, and rewrites the text that refers to it.
pub fn rename_path(app: App, from: FilePath, to: String) -> Result<(), String> {
    plan_moves(&app.documents.contents(), &from, &to)?;
    app.edits.submit(async move |snapshot: &Snapshot| {
        let contents = &snapshot.contents;
        let moves = plan_moves(contents, &from, &to)
            .map_err(|reason| Notice::error(format!("{from} was not renamed. {reason}")))?;
        let query = query::MoveFiles { assets: contents.blobs.keys().cloned().collect(), moves: moves.clone() };
        let files = snapshot.ask(query).await?;
        let edits = files.into_iter().map(|FileEdits { path, edits }| Change::Edit(path, edits));
        let mut changes: Vec<Change> = edits.chain(model_links::follow(contents, &moves)).collect();
        let announcement = match &changes[..] {
            [] => None,
            [only] => Some(format!("Renamed {from}, and updated {}.", only.paths()[0])),
            several => Some(format!("Renamed {from}, and updated {} files.", several.len())),
        };
        changes.extend(retuned_textures(contents, &moves));
        changes.push(Change::Move(moves));
        Ok(Transaction { announcement, ..Transaction::new(format!("renaming {from}"), changes) })
    });
    Ok(())
}

fn plan_moves(contents: &Contents, from: &str, to: &str) -> Result<Moves, String> {
    let (moving, staying): (Vec<_>, Vec<_>) = contents.paths().partition(|path| is_within(path, from));
    let taken = TakenNames::of(staying);
    // A folder may join another of that name, so there only its files can clash.
    if !taken.is_folder(to) {
        taken.check_free(to)?;
    }
    let mut moves = Moves::new();
    for old in moving {
        let new = FilePath::from(format!("{to}{}", &old[from.len()..]));
        taken.check_unused(&new)?;
        match contents.content(old) {
            Some(Content::Text(_)) if is_text(old) && !is_text(&new) => return Err(TEXT_ENDINGS.to_owned()),
            Some(Content::Blob(_)) if FileKind::of(old) != FileKind::of(&new) => {
                return Err("A model or an image keeps its ending.".to_owned());
            }
            _ => moves.push((old.clone(), new)),
        }
    }
    Ok(moves)
}

/// A texture value means the image whose name it ends in.
fn retuned_textures<'a>(contents: &'a Contents, moves: &'a Moves) -> impl Iterator<Item = Change> + 'a {
    contents.tunings.iter().map(|(path, tuning)| {
        let mut tuning = tuning.clone();
        for value in tuning.values.values_mut() {
            if let Value::Texture(Some(asset)) = value
                && let Some((_, new)) =
                    moves.iter().find(|(old, _)| FileKind::of(old) == Some(FileKind::Image) && stem(old) == stem(asset))
            {
                *asset = asset_path(new);
            }
        }
        Change::Tune(path.clone(), tuning)
    })
}
