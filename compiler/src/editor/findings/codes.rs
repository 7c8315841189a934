//! The diagnostics of the check under Unreal's conditions.

passlab_model::codes! {
    MISPLACED = Pl 5001, Error, "A pass gives another result when the view is only a part of the scene's textures.";
    READS_FAR_OUTSIDE = Pl 5002, Error, "Much of a pass's result comes from far outside the view.";
    READS_JUST_OUTSIDE = Pl 5003, Warning, "A pass reads outside the view, as a blur does at the border.";
    UNSET_VARIABLE = Pl 5004, Error, "A pass's result depends on a variable that was never set.";
    UNCLEARED_BUFFER = Pl 5005, Error, "A buffer with `Clear = None` keeps or passes on what it held before.";
    NOT_A_NUMBER = Pl 5006, Error, "A pass makes a NaN.";
    LOOP_CUT_SHORT = Pl 5007, Error, "A pass's loops ran out of their budget, so its result is not Unreal's.";
    UNSTABLE = Pl 5008, Warning, "A pass gives different results from the same inputs, so it could not be checked.";
    NOT_RUN = Pl 5009, Info, "A pass did not run, so it was not checked.";
}
