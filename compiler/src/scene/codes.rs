//! The diagnostics of `scene.toml`.

passlab_model::codes! {
    SYNTAX = Pl 4001, Error, "The scene file is not valid TOML.";
    UNKNOWN_KEY = Pl 4002, Error, "A table of the scene file has a key that it does not take.";
    WRONG_TYPE = Pl 4003, Error, "A key of the scene file has the wrong kind of value.";
    OUT_OF_RANGE = Pl 4004, Error, "A value in the scene file is outside its range.";
    UNKNOWN_WORD = Pl 4005, Error, "The scene file names a base, mesh, effect, pattern or view kind that does not exist.";
    MISSING_KEY = Pl 4006, Error, "A table of the scene file lacks a key that it needs, such as a new object's mesh.";
    UNKNOWN_VERSION = Pl 4007, Error, "The scene file is written for another version of the format.";
    TOO_LARGE = Pl 4008, Error, "The scene file is past a limit on its size, objects, lights or instances.";
    REPEATED_NAME = Pl 4009, Warning, "Two objects, lights or images have the same name.";
    UNLISTED_LAYER = Pl 4010, Warning, "An object is in a layer that the scene's own list of layers lacks.";
    UNKNOWN_MATERIAL = Pl 4011, Error, "An object's material does not exist, or is not the only one of its name.";
    MATERIAL_WITHOUT_SOURCE = Pl 4012, Warning, "An object's material is an asset with no source here, so it is drawn grey.";
    NOT_A_SURFACE = Pl 4013, Error, "An object's material is not a surface material.";
    UNKNOWN_PIPELINE = Pl 4014, Error, "An activation names a pipeline that does not exist.";
    UNKNOWN_PARAMETER = Pl 4015, Warning, "The scene sets a parameter that its pipeline or material does not have.";
    PARAMETER_MISMATCH = Pl 4016, Warning, "The scene gives a parameter a value of another type.";
    MISSING_FILE = Pl 4017, Error, "A model, an image or a panorama that the scene names is not in the project. The scene is drawn without it.";
    IGNORED_SCENE = Pl 4018, Warning, "Two files at the source root are `scene.toml` but for their case, and this one is not used.";
    UNREAL_ONLY_MATERIAL = Pl 4030, Error, "An object needs a material that only Unreal can build. It is drawn grey.";
}
