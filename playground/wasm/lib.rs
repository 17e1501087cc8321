//! Exports the library's `page` module to JavaScript, as a WebAssembly module.

#![cfg(target_arch = "wasm32")]

use std::rc::Rc;
use walklang::page;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ onUpdate(json: string): void }")]
    pub type Listener;

    #[wasm_bindgen(method, js_name = onUpdate)]
    fn on_update(this: &Listener, json: &str);
}

#[wasm_bindgen]
pub struct Playground(page::Playground);

#[wasm_bindgen]
impl Playground {
    #[wasm_bindgen(constructor)]
    pub fn new(listener: Listener) -> Playground {
        Playground(page::Playground::new(Rc::new(move |json| {
            listener.on_update(json)
        })))
    }

    pub fn handle(&mut self, request: &str) -> Result<String, String> {
        self.0.handle(request)
    }
}

#[wasm_bindgen]
pub fn decode(name: &str, bytes: Vec<u8>) -> Result<String, String> {
    page::decode(name, bytes)
}
