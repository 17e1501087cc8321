//! The macro that declares the types which the page and its workers exchange.

/// Derives serde's traits for a type of the protocol, and in tests its TypeScript declaration.
macro_rules! protocol_types {
    ($($(#[$attribute:meta])* $visibility:vis $kind:ident $name:ident $body:tt)*) => {$(
        #[derive(serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase")]
        $(#[$attribute])*
        $visibility $kind $name $body
    )*};
}
pub(super) use protocol_types;
