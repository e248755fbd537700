//! What a browser passes for as a phone or a tablet.

use teachreplay_engine::computer::Device;

/// In CSS pixels.
pub(super) fn viewport(device: Device) -> (u32, u32) {
    match device {
        Device::Phone => (390, 844),
        Device::Tablet => (820, 1180),
    }
}

/// The user agent of Chrome on Android, in the `version` of the browser that runs, as in `156`.
pub(super) fn user_agent(device: Device, version: &str) -> String {
    let mobile = if device == Device::Phone { "Mobile " } else { "" };
    let system = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko)";
    format!("{system} Chrome/{version}.0.0.0 {mobile}Safari/537.36")
}
