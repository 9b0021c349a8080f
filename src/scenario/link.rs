//! A scenario inside a link: its JSON, deflated, in URL-safe Base64.

use super::{NoFiles, Refusal, Scenario, limits};
use crate::text::Problem;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

const COMPRESSION_LEVEL: u8 = 9;

/// The value of a link's `s`, unless the scenario is too large for a link to open.
pub fn pack(scenario: &Scenario) -> Option<String> {
    let json = scenario.to_value().to_string();
    (json.len() <= limits::LINK_BYTES)
        .then(|| URL_SAFE_NO_PAD.encode(compress_to_vec(json.as_bytes(), COMPRESSION_LEVEL)))
}

pub fn unpack(packed: &str) -> Result<Scenario, Refusal> {
    let broken = || Refusal::new("link", Problem::BrokenLink, &[]);
    let deflated = URL_SAFE_NO_PAD.decode(packed).map_err(|_| broken())?;
    let json = decompress_to_vec_with_limit(&deflated, limits::LINK_BYTES).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => Refusal::new("link", Problem::LinkTooLarge, &[&limits::LINK_BYTES]),
        _ => broken(),
    })?;
    Scenario::from_json(str::from_utf8(&json).map_err(|_| broken())?, &NoFiles)
}
