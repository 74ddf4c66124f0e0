//! An extract is read on a thread of its own, and handed over in packets.
//!
//! A cancel does not wait for that thread: a source query or a pipe may be silent for hours.

use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread::JoinHandle;

use super::extract::Extract;
use super::layouts::Layouts;
use super::packet::{PACKET_BYTES, Packet};
use crate::backend::tables::transaction::Tx;
use crate::error::{Error, Result};
use crate::model::definition::Feed;
use crate::progress::Cancel;
use crate::read::Input;
use crate::thread;

pub struct BackgroundRead {
    packets: Receiver<Packet>,
    reader: JoinHandle<Result<Extract>>,
    cancel: Cancel,
}

impl BackgroundRead {
    /// The thread runs ahead of [`Self::finish`] by up to a quarter of the memory budget.
    pub fn start(tx: &Tx<'_>, feed: &Feed, input: Input, layouts: Layouts, empty: Extract) -> Result<Self> {
        let (sender, packets) = sync_channel((tx.memory(4) / PACKET_BYTES).min(1 << 16));
        let (config, watch) = (tx.layout.config.clone(), tx.store.watch.clone());
        let feed = feed.index;
        let send = move |packet: Packet| {
            // A packet of long rows takes as many places in the queue as its size is worth.
            let fillers = (1..packet.size() / PACKET_BYTES).map(|_| Packet::default());
            [packet]
                .into_iter()
                .chain(fillers)
                .try_for_each(|packet| sender.send(packet).map_err(|_| Error::cancelled()))
        };
        let reader = thread::spawn(move || {
            empty.read(&config.definition, &config.definition.feeds[feed], &input, &layouts, &watch, &send)
        })?;
        Ok(Self { packets, reader, cancel: tx.store.watch.cancel.clone() })
    }

    /// Gives the packets to `each`, in the order of the extract.
    pub fn finish(self, mut each: impl FnMut(&Packet) -> Result<()>) -> Result<Extract> {
        loop {
            self.cancel.check()?;
            match self.packets.recv_timeout(thread::LOOK_FOR_CANCEL) {
                Ok(packet) => each(&packet)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return thread::join(self.reader),
            }
        }
    }
}
