//! An HLSL 2021 front end for naga.
