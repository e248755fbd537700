use serde_json::Value;
#[derive(Default)]
pub(super) struct Recorder;
impl Recorder {
    pub fn is_on(&self) -> bool {
        false
    }
    pub fn claims(&self, _: &str, _: bool) -> bool {
        false
    }
    pub fn own(&mut self, _: &str) {}
    pub fn on_page(&mut self, _: &str, _: &Value) {}
    pub fn on_told(&mut self, _: Value) {}
    pub fn on_download(&mut self, _: &str) {}
}
