//! Declares a worker's messages so that each one's type names its answer's.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// One of the messages that the enum `Message` carries.
pub trait Call<Message>: Into<Message> {
    type Answer: Serialize + DeserializeOwned;
}

/// Makes a struct for each call, an enum of them all, and a trait with a method for each, which the worker implements.
macro_rules! calls {
    (
        $(#[$enum_doc:meta])* enum $message:ident;
        $(#[$trait_doc:meta])* trait $handler:ident;
        $($(#[$doc:meta])* $method:ident: $name:ident { $($field:ident: $ty:ty),* $(,)? } -> $answer:ty;)+
    ) => {
        $(
            $(#[$doc])*
            #[derive(serde::Serialize, serde::Deserialize)]
            pub struct $name { $(pub $field: $ty),* }

            impl From<$name> for $message {
                fn from(call: $name) -> Self {
                    Self::$name(call)
                }
            }

            impl $crate::Call<$message> for $name {
                type Answer = $answer;
            }
        )+

        $(#[$enum_doc])*
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum $message { $($name($name)),+ }

        $(#[$trait_doc])*
        pub trait $handler {
            $(fn $method(&mut self, call: $name) -> $answer;)+

            /// Returns the answer, encoded.
            fn answer(&mut self, message: $message) -> Vec<u8> {
                match message {
                    $($message::$name(call) => $crate::encode(&self.$method(call))),+
                }
            }
        }
    };
}

pub(crate) use calls;
