//! The released items of `teachreplay_ground_truth`.

use super::{PlainData, implements};
use std::fmt::Debug;
use std::io::Read;
use std::time::Duration;
use teachreplay_engine::finding::Finding;
use teachreplay_engine::source::{Node, Span};
use teachreplay_engine::teach::Trace;
use teachreplay_engine::{Diagnostic, Machine, Template, Trouble, Values};
use teachreplay_ground_truth::table::{Fault, Row, Rows};
use teachreplay_ground_truth::{Baseline, Check, Reader, Snapshot};

fn build_fault(line: u64, message: String) -> Fault {
    Fault { line, message }
}

fn fault() {
    implements!(Fault: Clone + Debug + PartialEq + Eq + PlainData);
}

fn build_row(line: u64, cells: Vec<String>) -> Row {
    Row { line, cells }
}

fn row() {
    implements!(Row: Clone + Debug + PartialEq + Eq + PlainData);
}

fn rows_open(reader: impl Read + 'static, known: &[&str]) -> Result<Rows, Fault> {
    Rows::open(reader, known)
}

fn rows(value: Rows) {
    let _: &Row = &value.header;
    let _: fn(&Rows, &str) -> Result<Option<usize>, Fault> = Rows::column;
    implements!(Rows: Unpin + Iterator);
}

fn check() {
    let _: fn(&Node) -> Result<Check, Diagnostic> = Check::load;
    let _: fn(&Check) -> &Span = Check::span;
    let _: fn(&Check) -> Vec<&Template> = Check::templates;
    let _: fn(&Check) -> Check = Check::as_unchanged;
    let _: fn(&Check) -> String = Check::source_entries;
    let _: fn(&Check) -> Option<&Template> = Check::file;
    let _: fn(&Check) -> bool = Check::compares;
    implements!(Check: Clone + Debug + PlainData);
}

fn baseline(value: Baseline) {
    let _: &bool = &value.held;
    implements!(Baseline: Clone + Debug + PlainData);
}

fn build_reader<'a>(
    machine: &'a mut dyn Machine,
    values: &'a Values,
    app_url: Option<&'a str>,
    timeout: Duration,
) -> Reader<'a> {
    Reader { machine, values, app_url, timeout }
}

fn reader<'a>() {
    let _: fn(&mut Reader<'a>, &Check) -> Result<Option<Baseline>, Trouble> = Reader::before;
    let _: fn(&mut Reader<'a>, &[Check], &[Option<Baseline>]) -> Result<Vec<Finding>, Trouble> = Reader::after_all;
    let _: fn(&mut Reader<'a>, &Check, Option<&Baseline>) -> Result<Finding, Trouble> = Reader::after;
    implements!(Reader<'static>: Send + Unpin);
}

fn snapshot() {
    let _: fn(&mut dyn Machine, &[String]) -> Result<Snapshot, Trouble> = Snapshot::take;
    let _: fn(&Snapshot, &Snapshot) -> Vec<Trace> = Snapshot::changes;
    implements!(Snapshot: Debug + Default + PlainData);
}

fn constants_and_functions() {
    let _: fn(&str) -> String = teachreplay_ground_truth::table::column_key;
}
