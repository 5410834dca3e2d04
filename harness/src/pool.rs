//! Costly things, such as consoles with their generated code, lent to tasks and made only when all are out.

use std::sync::Mutex;

pub struct Pool<T, F> {
    idle: Mutex<Vec<T>>,
    make: F,
}

impl<T, F: Fn() -> T> Pool<T, F> {
    pub fn new(make: F) -> Pool<T, F> {
        Pool { idle: Mutex::default(), make }
    }

    pub fn with<R>(&self, task: impl FnOnce(&mut T) -> R) -> R {
        let idle = self.idle.lock().expect("no holder panics").pop();
        let mut item = idle.unwrap_or_else(&self.make);
        let result = task(&mut item);
        self.idle.lock().expect("no holder panics").push(item);
        result
    }

    /// Everything that was made.
    pub fn into_items(self) -> Vec<T> {
        self.idle.into_inner().expect("no holder panics")
    }
}
