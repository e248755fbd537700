//! Gets the style sheets, pictures and fonts of a trace, once the case has ended.
//!
//! They come from the browser's memory or its cache. Only a style sheet that is in neither is asked of the app again:
//! the address of a picture may do something, such as count a visit.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use teachreplay_engine::Trouble;
use teachreplay_engine::computer::trace::Asset;

use crate::browser::agent::calls;
use crate::browser::driver::FrameId;
use crate::browser::running::Browser;

/// For all assets together.
const TIMEOUT: Duration = Duration::from_secs(5);
const MAX_BYTES: usize = 16 << 20;
const MAX_ASSETS: usize = 300;

/// One that a frame has asked for.
pub(super) struct UsedAsset {
    pub frame: FrameId,
    pub url: String,
    pub is_style_sheet: bool,
}

impl Browser {
    pub(super) fn read_assets(&mut self, used: &[UsedAsset]) -> Result<Vec<Asset>, Trouble> {
        // Style sheets matter most, and then what the last pages have used.
        let mut wanted: Vec<&UsedAsset> = used.iter().rev().collect();
        wanted.sort_by_key(|asset| !asset.is_style_sheet);
        let mut seen = HashSet::new();
        wanted.retain(|asset| seen.insert(&asset.url));
        wanted.truncate(MAX_ASSETS);

        let deadline = Instant::now() + TIMEOUT;
        let mut room = MAX_BYTES;
        let mut assets = Vec::new();
        for used in wanted {
            let Some(time_left) = deadline.checked_duration_since(Instant::now()) else { break };
            let Some(bytes) = self.read_asset(used, time_left)?.filter(|bytes| bytes.len() <= room) else { continue };
            room -= bytes.len();
            let mut asset = Asset::default();
            asset.url.clone_from(&used.url);
            asset.is_style_sheet = used.is_style_sheet;
            asset.bytes = bytes;
            assets.push(asset);
        }
        Ok(assets)
    }

    fn read_asset(&mut self, used: &UsedAsset, timeout: Duration) -> Result<Option<Vec<u8>>, Trouble> {
        let frame = if self.state.has_agent(&used.frame) { Some(&used.frame) } else { self.state.tabs.last() };
        let Some(frame) = frame.cloned() else { return Ok(None) };
        let in_memory = self.driver.resource(&frame, &used.url);
        if let Some(Ok(Some(bytes))) = self.reply_in_time(in_memory, timeout)? {
            return Ok(Some(bytes));
        }
        let call = calls::ReadAsset { url: used.url.clone(), may_fetch: used.is_style_sheet };
        let cached = self.call_agent(&frame, call, timeout).ok().flatten().flatten();
        Ok(cached.and_then(|encoded| BASE64_STANDARD.decode(encoded).ok()))
    }
}
