//! SVG outlines on a grid of 16 by 16.

pub const BOOK: &str =
    "M8 4C6.5 2.8 4.5 2.5 2 2.5v10c2.5 0 4.5.3 6 1.5 1.5-1.2 3.5-1.5 6-1.5v-10c-2.5 0-4.5.3-6 1.5zv10";
pub const BUG: &str =
    "M5 6h6v4.5a3 3 0 01-6 0zM6 6V5a2 2 0 014 0v1M2 9h3m6 0h3M2.8 4.5L5 6.5m6 0l2.2-2M2.8 13.5l2.4-2m5.6 0l2.4 2";
pub const CAMERA: &str = "M1.8 4.5h8.7v7H1.8zM10.5 7l3.7-2v6l-3.7-2";
pub const CHECK: &str = "M3 8.5l3.2 3.2L13 4.8";
pub const CHEVRON_DOWN: &str = "M4.5 6.5L8 10l3.5-3.5";
pub const CLOSE: &str = "M4.5 4.5l7 7m0-7l-7 7";
pub const CODE: &str = "M5.5 4.5L2 8l3.5 3.5m5-7L14 8l-3.5 3.5";
pub const COPY: &str = "M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1";
pub const CUBE: &str = "M8 1.8l5.5 3v6.4l-5.5 3-5.5-3V4.8zM2.5 4.8L8 7.8l5.5-3M8 7.8v6.4";
pub const DOWNLOAD: &str = "M8 2.5v8M4.8 7.5L8 10.7l3.2-3.2M2.5 11v2.5h11V11";
pub const ERROR: &str = "M8 2a6 6 0 100 12A6 6 0 008 2zM6 6l4 4m0-4l-4 4";
pub const EXTERNAL: &str = "M9.5 2.5h4v4m0-4L7.5 8.5M11.5 9.5v4h-9v-9h4";
pub const EYE: &str =
    "M1.5 8C3 5.2 5.2 3.8 8 3.8S13 5.2 14.5 8C13 10.8 10.8 12.2 8 12.2S3 10.8 1.5 8zM8 6a2 2 0 100 4 2 2 0 000-4z";
pub const FILE: &str = "M3.5 2h6l3 3v9h-9zM9 2v3.5h3.5";
pub const IMAGE: &str = "M2 3h12v10H2zM2 11l3.5-3.5 3 3 2-2L14 12M10.5 5.8v.1";
pub const INFO: &str = "M8 2a6 6 0 100 12A6 6 0 008 2zM8 7.5V11M8 5.2v.1";
pub const LINK: &str = "M6.5 9.5l3-3M7.2 4.3l1-1a3.2 3.2 0 014.5 4.5l-1 1M8.8 11.7l-1 1a3.2 3.2 0 01-4.5-4.5l1-1";
pub const MATERIAL: &str = "M8 2a6 6 0 100 12A6 6 0 008 2zM4.8 7.5a3.2 3.2 0 012.7-2.7";
pub const MINUS: &str = "M3 8h10";
pub const MORE: &str = "M3.5 7.5v1m0-1h.3v1h-.3M8 7.5v1m0-1h.3v1H8m4.5-1v1m0-1h.3v1h-.3";
pub const PASSES: &str = "M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3";
pub const PAUSE: &str = "M4.5 3.5H6v9H4.5zM10 3.5h1.5v9H10z";
pub const PENCIL: &str = "M2.5 13.5l.7-3.2 7.6-7.6 2.5 2.5-7.6 7.6zM9.3 4.2l2.5 2.5";
pub const PLAY: &str = "M5 3l8 5-8 5z";
pub const PLUS: &str = "M8 3v10M3 8h10";
pub const REDO: &str = "M10.5 3l3 3-3 3M13.5 6h-7a3.5 3.5 0 000 7H9";
pub const RESET: &str = "M2.8 2.8v3.4h3.4M3 6.2A5.3 5.3 0 112.8 9";
pub const SHIELD: &str = "M8 1.8l5.2 1.8v4.2c0 3-2 5.2-5.2 6.4-3.2-1.2-5.2-3.4-5.2-6.4V3.6z";
pub const SHIELD_ALERT: &str = "M8 1.8l5.2 1.8v4.2c0 3-2 5.2-5.2 6.4-3.2-1.2-5.2-3.4-5.2-6.4V3.6zM8 5v3.4M8 10.6v.1";
pub const SHIELD_CHECK: &str = "M8 1.8l5.2 1.8v4.2c0 3-2 5.2-5.2 6.4-3.2-1.2-5.2-3.4-5.2-6.4V3.6zM5.7 8l1.7 1.7 3-3.4";
pub const SHIELD_OFF: &str = "M8 1.8l5.2 1.8v4.2c0 3-2 5.2-5.2 6.4-3.2-1.2-5.2-3.4-5.2-6.4V3.6zM6 7.8h4";
pub const SIDEBAR: &str = "M2 3h12v10H2zM6 3v10";
pub const STEP: &str = "M4 3.5L10 8l-6 4.5zM12.5 3.5v9";
pub const STEP_BACK: &str = "M12 3.5L6 8l6 4.5zM3.5 3.5v9";
pub const TO_START: &str = "M13.5 4L9 8l4.5 4zM8.5 4L4 8l4.5 4zM2.5 3.5v9";
pub const TRASH: &str = "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9";
pub const UNDO: &str = "M5.5 3l-3 3 3 3M2.5 6h7a3.5 3.5 0 010 7H7";
pub const UPLOAD: &str = "M8 10.7v-8M4.8 5.7L8 2.5l3.2 3.2M2.5 11v2.5h11V11";
pub const WARNING: &str = "M8 2.2l6.3 11.3H1.7zM8 6.5v3.2M8 11.5v.1";
pub const WIPE: &str = "M8 1.5v13M6 3.5H2v9h4M10 3.5h4v9h-4M10 7l3.5-3.5M10 10.5l4-4m-2.5 6L14 10";
