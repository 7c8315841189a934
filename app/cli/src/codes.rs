//! The diagnostics that only the command line gives.

passlab_model::codes! {
    REGISTRY_BLOCKS_COMPILE = Dsh 8315, Error, "A compile found the slot registry unreadable. `dsc pass-registry -Rebuild` starts it again.";
    NO_FREE_SLOT = Dsh 8316, Error, "Every shader slot is taken. Unreal has 32 for compute passes and 16 for fullscreen HLSL passes.";
    CODE_UNREADABLE = Dsh 8319, Error, "A pass's shader file could not be read for its snapshot.";
    REGISTRY_UNWRITABLE = Dsh 8326, Error, "A file of the slot registry could not be written or deleted.";
    SLOT_RELEASED = Dsh 8327, Info, "A compile freed the slot of a pass that no longer needs one.";
    REGISTRY_BLOCKS_REPAIR = Dsh 8335, Error, "`pass-registry -Gc` or `-Rebuild` could not read the registry.";
    REGISTRY_IMMOVABLE = Dsh 8336, Error, "`pass-registry -Rebuild` could not move a broken registry aside.";
    SLOT_RESERVED = Dsh 8337, Warning, "`pass-registry -Rebuild` kept a slot whose snapshot is missing.";
    NO_HLSL_PASS = Dsh 8339, Info, "`check -Shaders` was given a pipeline that has no HLSL pass.";
    DUMP_UNWRITABLE = Dsh 9022, Error, "`dump-ir` or `index` could not write its file.";
    DIAGNOSTICS_UNWRITABLE = Dsh 9036, Error, "The file for `-DiagnosticsOut` could not be written.";
    NOT_FORMATTED = Dsh 9046, Error, "`fmt -Check` found a file that `fmt` would change.";
    BAD_FLAG = Dsh 9110, Error, "A switch was given a value that is neither true nor false.";
    REGISTRY_UNREADABLE = Dsh 9200, Error, "`pass-registry` could not read the registry.";
    ASSET_WITHOUT_SOURCE = Dsh 9201, Warning, "A compiled pipeline holds slots, but no source builds it.";
    SLOT_COLLECTED = Dsh 9202, Info, "`pass-registry -Gc` freed a slot.";
    REGISTRY_MOVED_ASIDE = Dsh 9203, Warning, "`pass-registry -Rebuild` renamed a broken registry.";
    REBUILD_FAILED = Dsh 9204, Error, "A pipeline failed to compile during `pass-registry -Rebuild`.";
    SLOTS_LOST = Dsh 9205, Warning, "A pipeline that failed to rebuild no longer has the slots that it was compiled with.";
    NOTHING_TO_REBUILD = Dsh 9206, Info, "`pass-registry -Rebuild` found no pipeline.";
    SNAPSHOT_MISSING = Dsh 9208, Warning, "A slot's snapshot files are missing.";
    SLOT_STATE_UNKNOWN = Dsh 9209, Warning, "A slot's source has errors, so it is not known whether its pass still exists.";
    BAD_DECOMPILE_TARGET = Dsh 9210, Error, "The `-Out` of `decompile` does not end in `.dsp`.";
    FILE_UNREADABLE = Pl 6001, Error, "A file is missing, or cannot be read.";
    WRONG_KIND_OF_FILE = Pl 6002, Error, "A command was given a kind of file that it does not take.";
    FILE_UNWRITABLE = Pl 6003, Error, "A file could not be written.";
    BROKEN_MEDIA = Pl 6004, Error, "A model or an image could not be loaded. The scene is drawn without it.";
    NOT_SEARCHED = Pl 6005, Error, "A folder cannot be read, a link leads nowhere, two plugins have one name, or the source root that the settings name is missing, so sources may have been missed.";
    NO_SOURCES = Pl 6006, Error, "`-All` found no file that the command takes.";
    READ_ONLY = Pl 6007, Warning, "`fmt` left a read-only file alone. That is how Perforce marks a file that is not checked out.";
    PICTURE_DIFFERS = Pl 6008, Error, "The result is not the reference that `--compare` names, to within the tolerance.";
    NOT_VERIFIED = Pl 6009, Error, "`verify` could not run a pipeline with the options that it was given, or on this adapter.";
    BAD_BLOCK = Pl 6010, Error, "A code block of a Markdown page has an unknown option, or does not fit into its project.";
    FAULT_NOT_FOUND = Pl 6011, Error, "`verify` found nothing wrong with a Markdown example that is marked `faulty`.";
    NO_POSTER = Pl 6012, Error, "`render` could not make the poster that a Markdown example names.";
}

#[cfg(test)]
mod tests {
    /// Each code is a heading, so that the page can link to it. `UPDATE_DOCS=1` writes the file.
    #[test]
    fn the_manual_lists_every_code() {
        let mut rules = [&passlab_compiler::rules(), super::ALL].concat();
        rules.sort_by_key(|rule| rule.code);
        assert_eq!(rules.windows(2).find(|pair| pair[0].code == pair[1].code), None);

        let mut page = "# Diagnostic codes\n\n\
            `DSH` codes are DreamShader's and mean what they mean there. `PL` codes are Passlab's own. Only errors fail a\n\
            check. This page is generated from the compiler's tables.\n"
            .to_owned();
        for rule in rules {
            page += &format!("\n### {}\n\n*{}* · {}\n", rule.code, rule.severity, rule.summary);
        }
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/codes.md");
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(file, &page).unwrap();
        }
        assert!(std::fs::read_to_string(file).unwrap() == page, "docs/codes.md is out of date: run with UPDATE_DOCS=1");
    }
}
