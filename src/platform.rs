//! Text functions with large tables. The page takes the browser's, which cost no download.

#[cfg(target_arch = "wasm32")]
pub fn lowercase(text: &str) -> String {
    js_sys::JsString::from(text).to_lower_case().into()
}

#[cfg(not(target_arch = "wasm32"))]
pub fn lowercase(text: &str) -> String {
    text.to_lowercase()
}

#[cfg(target_arch = "wasm32")]
pub fn json(value: &serde_json::Value) -> String {
    use serde::Serialize;
    use std::io::{Result, Write};

    struct BrowserFloats;

    impl serde_json::ser::Formatter for BrowserFloats {
        fn write_f64<W: Write + ?Sized>(&mut self, writer: &mut W, value: f64) -> Result<()> {
            writer.write_all(js_sys::JSON::stringify(&value.into()).map(String::from).unwrap_or_default().as_bytes())
        }
    }

    let mut bytes = Vec::new();
    // Writing a value to memory cannot fail.
    _ = value.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, BrowserFloats));
    String::from_utf8(bytes).unwrap_or_default()
}

#[cfg(not(target_arch = "wasm32"))]
pub fn json(value: &serde_json::Value) -> String {
    value.to_string()
}
