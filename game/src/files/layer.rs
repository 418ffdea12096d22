//! Files in memory.

use std::collections::BTreeMap;

use zztbox_dos::drive::{Change, Contents, Entry, Name, Path, Stamp};

use super::Item;

#[derive(Clone, Default)]
pub(super) struct Layer(pub BTreeMap<Path, (Item, Contents)>);

impl Layer {
    pub fn insert(&mut self, path: Path, long_name: String, contents: Contents) -> &mut Item {
        let item = Item::new(long_name, Entry::file(contents.len() as u64, Stamp::EARLIEST));
        &mut self.0.entry(path).insert_entry((item, contents)).into_mut().0
    }

    pub fn insert_named(&mut self, path: Path, contents: Contents) -> &mut Item {
        let long_name = path.name().map(|name| name.to_string()).unwrap_or_default();
        self.insert(path, long_name, contents)
    }

    /// As [`Folder::apply`](super::Folder::apply), but it holds no empty directories.
    pub fn apply(&mut self, change: &Change) {
        match change {
            Change::Written { path, abandoned: true, .. } if self.0.contains_key(path) => {}
            Change::Written { path, contents, .. } => {
                self.insert_named(path.clone(), contents.clone());
            }
            Change::Removed(path) => _ = self.0.remove(path),
            Change::Renamed { from, to, contents } => {
                for (path, (_, contents)) in std::mem::take(&mut self.0) {
                    self.insert_named(path.moved(from, to).unwrap_or(path), contents);
                }
                contents.iter().for_each(|file| _ = self.insert_named(to.clone(), file.clone()));
            }
            Change::DirectoryMade(_) | Change::DirectoryRemoved(_) => {}
        }
    }

    pub fn contents(&self, path: &Path) -> Option<Contents> {
        self.0.get(path).map(|(_, contents)| contents.clone())
    }

    pub fn items<'a>(&'a self, directory: &'a Path) -> impl Iterator<Item = (Name, Item)> + 'a {
        let inside = self.0.range(directory..).map_while(|(path, (item, _))| {
            Some((path.names().strip_prefix(directory.names())?, item))
        });
        inside.filter_map(|(names, item)| match *names {
            [] => None,
            [name] => Some((name, item.clone())),
            [name, ..] => {
                Some((name, Item::new(name.to_string(), Entry::directory(Stamp::EARLIEST))))
            }
        })
    }
}
