//! The page's end of the media worker, which is downloaded when it is first needed.

use passlab_protocol::codec::MediaRequest;
use passlab_protocol::{Call, decode, encode};
use serde::de::DeserializeOwned;

use crate::bridge;

pub async fn call<T: DeserializeOwned>(
    request: impl Call<MediaRequest, Answer = Result<T, String>>,
) -> Result<T, String> {
    decode(&bridge::call_worker("media", &encode(&request.into())).await?)?
}
