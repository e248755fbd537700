//! Calling the agent: the page script that runs in an isolated world of each document. See `page/agent/`.

pub mod calls;
#[cfg(test)]
mod declarations;
mod scripts;
pub mod types;

pub use scripts::{clock_script, page_scripts};

use std::marker::PhantomData;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use teachreplay_engine::Trouble;

use super::driver::{ElementRef, FrameId, Pending, Refusal};
use super::running::Browser;

/// The arguments of one of the agent's functions. `calls.rs` lists them all.
pub trait Call: Serialize {
    const NAME: &str;
    type Reply;
}

/// A call that is on its way.
pub struct SentCall<C> {
    frame: FrameId,
    reply: Pending<Value>,
    call: PhantomData<C>,
}

/// The agent's name for a call: `takeLook` for `TakeLook`.
fn function_name(call_name: &str) -> String {
    let (first, rest) = call_name.split_at(1);
    first.to_lowercase() + rest
}

fn expression<C: Call>(call: &C) -> String {
    format!("teachreplay(\"{}\", {})", function_name(C::NAME), json!(call))
}

impl Browser {
    /// Calls the agent of a frame. `None` if the frame has no document, or loses it first.
    pub fn call_agent<C>(&mut self, frame: &FrameId, call: C, timeout: Duration) -> Result<Option<C::Reply>, Trouble>
    where
        C: Call<Reply: DeserializeOwned>,
    {
        let sent = self.send_to_agent(frame, call);
        self.agent_reply(sent, timeout)
    }

    /// Calls the agent without waiting.
    pub fn send_to_agent<C: Call>(&mut self, frame: &FrameId, call: C) -> SentCall<C> {
        let mut reply = Pending::gone();
        if self.state.has_agent(frame) {
            let expression = self.expression_for(frame, &call);
            reply = self.driver.evaluate(frame, &expression);
        }
        SentCall { frame: frame.clone(), reply, call: PhantomData }
    }

    /// Calls the agent of each frame of the current page, without waiting.
    pub fn send_to_all_frames<C: Call + Clone>(&mut self, call: &C) {
        for frame in self.state.page_frames() {
            self.send_to_agent(&frame, call.clone());
        }
    }

    /// A call, with the moment of the trace that is due in its frame.
    fn expression_for<C: Call>(&mut self, frame: &FrameId, call: &C) -> String {
        let document = self.state.document_of(frame);
        match self.trace.as_mut().and_then(|tracing| tracing.take_due(document?)) {
            Some(moment) => {
                format!("teachreplay(\"{}\", {}, undefined, {})", function_name(C::NAME), json!(call), json!(moment))
            }
            None => expression(call),
        }
    }

    pub fn agent_reply<C>(&mut self, sent: SentCall<C>, timeout: Duration) -> Result<Option<C::Reply>, Trouble>
    where
        C: Call<Reply: DeserializeOwned>,
    {
        let Some(json) = self.script_result(&sent.frame, sent.reply, timeout)? else { return Ok(None) };
        match serde_json::from_value(json) {
            Ok(reply) => Ok(Some(reply)),
            Err(error) => Err(Trouble::Failed(format!("a page script answered wrongly: {error}"))),
        }
    }

    /// Like [`Self::call_agent`], for a call that gives an element itself.
    pub fn get_element<C>(&mut self, frame: &FrameId, call: C, timeout: Duration) -> Result<Option<ElementRef>, Trouble>
    where
        C: Call<Reply = Option<ElementRef>>,
    {
        if !self.state.has_agent(frame) {
            return Ok(None);
        }
        let expression = self.expression_for(frame, &call);
        let reply = self.driver.evaluate_to_element(frame, &expression);
        Ok(self.script_result(frame, reply, timeout)?.flatten())
    }

    /// Tells the agent of `parent` which of its elements holds each of the frames `children`.
    pub fn name_frames(&mut self, parent: &FrameId, children: &[FrameId], timeout: Duration) -> Result<(), Trouble> {
        let name = function_name(calls::NameFrame::NAME);
        let mut all_sent = Vec::new();
        for child in children {
            let call = json!(calls::NameFrame { frame: child.clone() });
            let function = format!("(element) => teachreplay(\"{name}\", {call}, element)");
            all_sent.push(self.driver.call_with_frame_element(parent, child, function));
        }
        for sent in all_sent {
            self.script_result(parent, sent, timeout)?;
        }
        Ok(())
    }

    /// Gives the agent of a frame the closed shadow roots of the elements that it can see, and says how many there are.
    pub fn hand_over_closed_roots(&mut self, frame: &FrameId, timeout: Duration) -> Result<usize, Trouble> {
        if !self.state.has_agent(frame) {
            return Ok(0);
        }
        let call = json!(calls::OpenRoot {});
        let function = format!("(root) => teachreplay(\"{}\", {call}, root)", function_name(calls::OpenRoot::NAME));
        let sent = self.driver.call_with_shadow_roots(frame, &expression(&calls::ListPossibleHosts {}), function);
        Ok(self.script_result(frame, sent, timeout)?.unwrap_or(0))
    }

    fn script_result<T>(
        &mut self,
        frame: &FrameId,
        reply: Pending<T>,
        timeout: Duration,
    ) -> Result<Option<T>, Trouble> {
        match self.reply_from_frame(frame, reply, timeout)? {
            Ok(result) => Ok(Some(result)),
            Err(Refusal::Threw(error)) => Err(Trouble::Failed(format!("a page script failed: {error}"))),
            Err(Refusal::Gone | Refusal::Refused(_) | Refusal::Unsupported(_)) => Ok(None),
        }
    }
}
