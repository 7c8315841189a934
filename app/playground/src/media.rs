//! The page's end of the media worker, which is downloaded when it is first needed.

use passlab_protocol::{MediaRequest, decode, encode};
use serde::de::DeserializeOwned;

use crate::bridge;

/// `T` is the type that the request names.
pub async fn call<T: DeserializeOwned>(request: MediaRequest) -> Result<T, String> {
    decode(&bridge::call_worker("media", &encode(&request)).await?)?
}
