//! A worker of the playground, driven through JSON as the page drives it.

use crate::page::{Playground, job};
use crate::timeline::Capacity;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::rc::Rc;

pub struct Worker {
    playground: Playground,
    updates: Rc<RefCell<Vec<Value>>>,
    pub job: Value,
    /// That of the latest recording, or null.
    pub summary: Value,
}

impl Worker {
    pub fn new(script: &str, input: &str, capacity: Capacity) -> Worker {
        let updates: Rc<RefCell<Vec<Value>>> = Rc::default();
        let received = updates.clone();
        let listener = move |json: &str| received.borrow_mut().push(json.parse().unwrap());
        Worker {
            playground: Playground::with_capacity(Rc::new(listener), capacity),
            updates,
            job: json!({ "script": script, "input": input, "line": 1, "entries": [] }),
            summary: Value::Null,
        }
    }

    /// Runs a script and surveys it, with a window of the usual size.
    pub fn record(script: &str, input: &str) -> Worker {
        Worker::new(script, input, job::WINDOW).run()
    }

    pub fn run(mut self) -> Worker {
        let end = self.ask("answer", self.job.clone())["end"].take();
        self.survey(end, true);
        self
    }

    pub fn survey(&mut self, end: Value, is_from_start: bool) {
        self.summary = self.ask(
            "survey",
            json!({ "job": self.job, "end": end, "isFromStart": is_from_start }),
        );
    }

    pub fn ask(&mut self, name: &str, params: Value) -> Value {
        let request = json!({ "name": name, "params": params }).to_string();
        self.playground.handle(&request).unwrap().parse().unwrap()
    }

    /// Makes a request that runs the job again.
    pub fn replay(&mut self, name: &str, mut params: Value) -> Value {
        params["job"] = self.job.clone();
        params["outline"] = self.summary["outline"].clone();
        self.ask(name, params)
    }

    pub fn refill(&mut self, focus: u64) {
        self.summary = self.replay("refill", json!({ "focus": focus }));
    }

    pub fn last(&self) -> u64 {
        self.summary["outline"]["moments"].as_u64().unwrap() - 1
    }

    /// Shows a moment, after refilling the window if the page would.
    pub fn view(&mut self, moment: u64, mut request: Value) -> Value {
        let [start, end] = ["start", "end"].map(|it| self.summary["windowWithFrames"][it].as_u64());
        if !(start..end).contains(&Some(moment)) {
            self.refill(moment);
        }
        request["moment"] = moment.into();
        if request["unfolded"].is_null() {
            request["unfolded"] = json!([]);
        }
        self.ask("view", request)
    }

    pub fn map(&mut self, moment: u64, camera: Value) -> Value {
        self.view(moment, json!({ "viewport": viewport(camera) }))["map"].take()
    }

    pub fn picture(&mut self, moment: u64, camera: Value) -> Value {
        self.map(moment, camera)["picture"].take()
    }

    /// A pointer over the cell that shows `label` at the last moment.
    pub fn pointer(&mut self, label: &str) -> Value {
        let picture = self.picture(self.last(), Value::Null);
        let figures = picture["figures"].as_array().unwrap().iter();
        let labels = figures.filter(|figure| figure["class"] == "labels");
        let mut texts = labels.flat_map(|figure| figure["texts"].as_array().unwrap());
        let spot = &texts.find(|text| text["text"] == label).expect(label)["spot"];
        json!({ "moment": self.last(), "spot": spot })
    }

    /// A pointer over the cell of a small map whose description contains `text`.
    pub fn pointer_at(&mut self, text: &str) -> Value {
        let (moment, picture) = (self.last(), self.picture(self.last(), Value::Null));
        let camera = &picture["camera"];
        let along = |axis: &str, pixels: i32| {
            let pixel = camera["pixel"].as_f64().unwrap();
            camera["centre"][axis].as_f64().unwrap() + f64::from(20 * pixels) * pixel
        };
        let spots = (-15..15).flat_map(|x| (-10..10).map(move |y| (x, y)));
        let mut pointers = spots.map(|(x, y)| {
            json!({ "moment": moment, "spot": { "x": along("x", x), "y": along("y", y) } })
        });
        let is_there = |pointer: &Value| {
            self.ask("point", pointer.clone())["text"]
                .to_string()
                .contains(text)
        };
        pointers.find(is_there).expect(text)
    }

    /// The request to enter `text` at the last moment.
    pub fn entry(&self, text: &str, replaces_last: bool) -> Value {
        json!({ "text": text, "frame": { "moment": self.last() }, "replacesLast": replaces_last })
    }

    /// Enters `text` in the console, in a frame.
    pub fn enter_in(&mut self, text: &str, moment: u64, depth: Option<u32>) -> String {
        self.updates.take();
        let mut entry = self.entry(text, false);
        entry["frame"] = json!({ "moment": moment, "depth": depth });
        let mut result = self.ask("enter", entry.clone());
        if result["kind"] == "inThePast" {
            assert_eq!(self.replay("evaluate", json!({ "entry": entry })), true);
            self.refill(moment);
        } else if result["kind"] == "done" {
            self.summary = result["summary"].take();
            self.job["entries"] = self.summary["entries"].clone();
        }
        self.take_output()
    }

    /// The text of all the output that has not been taken yet.
    pub fn take_output(&mut self) -> String {
        let items = self.take_updates("output").into_iter();
        let items = items.flat_map(|update| update["items"].as_array().unwrap().clone());
        items
            .map(|item| item["text"].as_str().unwrap().to_owned())
            .collect()
    }

    pub fn enter(&mut self, text: &str) -> String {
        self.enter_in(text, self.last(), None)
    }

    pub fn take_updates(&mut self, kind: &str) -> Vec<Value> {
        let updates = self.updates.take().into_iter();
        updates.filter(|update| update["kind"] == kind).collect()
    }
}

pub fn viewport(camera: Value) -> Value {
    json!({ "size": { "x": 600, "y": 400 }, "camera": camera, "isDark": false, "glide": 1 })
}
