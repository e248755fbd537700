//! The released items of `teachreplay_mock_computer`.

use super::{PlainData, implements};
use std::fmt::Debug;
use std::path::Path;
use std::sync::Arc;
use teachreplay_engine::source::Source;
use teachreplay_engine::{Computer, Diagnostic};
use teachreplay_mock_computer::Mock;

fn mock() {
    let _: fn(&Path) -> Result<Arc<Mock>, Diagnostic> = Mock::load;
    let _: fn(&Arc<Source>) -> Result<Arc<Mock>, Diagnostic> = Mock::parse;
    let _: fn(&Arc<Mock>) -> Computer = Mock::computer;
    implements!(Mock: Debug + PlainData);
}

fn constants_and_functions() {
    const _: &str = teachreplay_mock_computer::APP_URL;
}
