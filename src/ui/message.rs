//! A worker's reply as it is sent to the page. A finished join can have many megabytes, so it is sent in several parts,
//! and the page can redraw between them.

use super::turns::Turns;
use crate::app::work::{Finished, Reply};
use crate::engine::Outcome;
use js_sys::{Array, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

pub struct Message {
    /// The time since the engine began.
    pub milliseconds: f64,
    pub reply: Reply,
}

impl Message {
    /// Returns an array of the time, followed by an `ArrayBuffer` for each part.
    pub fn pack(self) -> Array {
        let parts = match self.reply {
            Reply::Ran(Ok(finished)) => {
                let Finished { tables, mut outcome, run_index } = *finished;
                // The log is bytes already, so it needs no encoding.
                let (piles, log) = (std::mem::take(&mut outcome.piles), std::mem::take(&mut outcome.log.packed));
                vec![encode(&tables), encode(&outcome), encode(&piles), encode(&run_index), log]
            }
            other => vec![encode(&other)],
        };
        let buffers = parts.into_iter().map(|part| Uint8Array::from(&part[..]).buffer().into());
        [JsValue::from(self.milliseconds)].into_iter().chain(buffers).collect()
    }

    /// Returns `None` if the message is incomplete, or if its task has been dropped.
    pub async fn unpack(packed: &Array, turns: &mut Turns) -> Option<Message> {
        let packed = packed.to_vec();
        let (time, parts) = packed.split_first()?;
        let reply = match parts {
            [reply] => decode(reply, turns).await?,
            [tables, outcome, piles, run_index, log] => {
                let mut outcome: Outcome = decode(outcome, turns).await?;
                outcome.piles = decode(piles, turns).await?;
                outcome.log.packed = copy(log, turns).await?;
                let (tables, run_index) = (decode(tables, turns).await?, decode(run_index, turns).await?);
                Reply::Ran(Ok(Box::new(Finished { tables, outcome, run_index })))
            }
            _ => return None,
        };
        Some(Message { milliseconds: time.as_f64()?, reply })
    }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).unwrap_throw()
}

async fn copy(buffer: &JsValue, turns: &mut Turns) -> Option<Vec<u8>> {
    let bytes = Uint8Array::new(buffer).to_vec();
    turns.go_on().await.map(|()| bytes)
}

async fn decode<T: DeserializeOwned>(buffer: &JsValue, turns: &mut Turns) -> Option<T> {
    let value = postcard::from_bytes(&copy(buffer, turns).await?).ok()?;
    turns.go_on().await.map(|()| value)
}
