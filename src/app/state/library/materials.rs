//! The entries that hold a lesson or a running order. Each has the id of what it holds.

use super::entry::{Entry, MATERIAL_PREFIX};
use super::{Library, write};
use crate::app::effect::{Effect, Write};
use crate::study::lessons::{Lesson, Material, Order};
use std::rc::Rc;

impl Library {
    pub fn lessons(&self) -> impl Iterator<Item = Rc<Lesson>> {
        self.materials().filter_map(|it| if let Material::Lesson(lesson) = it { Some(lesson.clone()) } else { None })
    }

    pub fn orders(&self) -> impl Iterator<Item = Rc<Order>> {
        self.materials().filter_map(|it| if let Material::Order(order) = it { Some(order.clone()) } else { None })
    }

    fn materials(&self) -> impl Iterator<Item = &Material> {
        self.entries.iter().filter_map(|entry| entry.material())
    }

    pub fn material(&self, id: &str) -> Option<&Material> {
        self.entries.iter().find(|entry| entry.id == id)?.material()
    }

    /// Whether it can be saved under its own id, with nothing else written over.
    pub fn can_hold(&self, material: &Material) -> bool {
        let stored = self.entries.iter().find(|entry| entry.id == material.id());
        material.id().starts_with(MATERIAL_PREFIX) && stored.is_none_or(|entry| entry.material() == Some(material))
    }

    pub fn id_for_material(&self, now: u64) -> String {
        self.unused_id(MATERIAL_PREFIX, now)
    }

    /// Each keeps its place in the list, and a new one goes first.
    pub fn save_materials(&self, materials: &[Material], now: u64) -> Effect {
        let mut lines: Vec<(&str, String)> =
            self.entries.iter().map(|entry| (&*entry.id, entry.line.clone())).collect();
        for material in materials {
            let (id, stored) = (material.id(), self.entries.iter().position(|entry| entry.id == material.id()));
            let line = Entry::line(id, Some(now), stored.map_or("", |at| &self.entries[at].name), &material.to_json());
            match lines.iter_mut().find(|(other, _)| *other == id) {
                Some((_, stored)) => *stored = line,
                None => lines.insert(0, (id, line)),
            }
        }
        write(Write::Materials, lines.iter().map(|(_, line)| line.as_str()))
    }
}
