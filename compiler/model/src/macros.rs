/// Declares an enum that implements [`Word`](crate::Word): `Variant = "spelling", "sentence for users";`.
#[macro_export]
macro_rules! words {
    ($(#[$meta:meta])* $vis:vis enum $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $text:literal, $doc:literal;)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        $vis enum $name {
            $($(#[$variant_meta])* #[doc = $doc] #[serde(rename = $text)] $variant,)+
        }

        impl $crate::Word for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)+ }
            }

            fn doc(self) -> &'static str {
                match self { $(Self::$variant => $doc,)+ }
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad($crate::Word::name(*self))
            }
        }
    };
}

/// Declares diagnostic codes as constants, and `ALL`, which lists them for the manual:
/// `UNKNOWN_FORMAT = Dsh 7305, Error, "A buffer has a format that does not exist.";`. The severity `Error still_drawn`
/// makes a rule [`still_drawn`](crate::diagnostic::Rule::still_drawn).
#[macro_export]
macro_rules! codes {
    ($($name:ident = $family:ident $number:literal, $severity:ident $($modifier:ident)?, $summary:literal;)+) => {
        $(
            #[doc = $summary]
            pub const $name: $crate::diagnostic::Rule = $crate::diagnostic::Rule {
                code: $crate::diagnostic::Code::$family($number),
                severity: $crate::diagnostic::Severity::$severity,
                is_still_drawn: false,
                summary: $summary,
            }$(.$modifier())?;
        )+
        pub const ALL: &[$crate::diagnostic::Rule] = &[$($name),+];
    };
}

/// Declares a block of GPU memory once: the Rust struct, and the table that its HLSL and WGSL are written from.
/// `Pod` refuses padding, and a test checks each member against the packing rules that both languages share.
#[macro_export]
macro_rules! gpu_block {
    ($(#[$meta:meta])* $vis:vis struct $name:ident { $($field:ident: $ty:ty = $text:literal, $doc:literal;)+ }) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        $vis struct $name {
            $(#[doc = $doc] pub $field: $ty,)+
        }

        impl $name {
            pub const MEMBERS: &'static [$crate::abi::Member] = &[$($crate::abi::Member {
                name: $text,
                ty: <$ty as $crate::abi::GpuType>::TYPE,
                offset: ::std::mem::offset_of!($name, $field),
                doc: $doc,
            }),+];
        }

        impl $crate::abi::Block for $name {
            const MEMBERS: &'static [$crate::abi::Member] = Self::MEMBERS;
        }
    };
}
