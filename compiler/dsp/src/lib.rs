//! DreamShader syntax, and the checker and tools of .dsp pipelines.
