//! Expanded memory's pages, and the frame that shows four of them.
//!
//! Mapping copies a page into the frame and back, so memory accesses need no indirection. The
//! price is that a page mapped twice at once does not show one window's writes in the other.

use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};
use zztbox_cpu::Memory;

pub const PAGE_SIZE: usize = 0x4000;
pub const FRAME_SEGMENT: u16 = 0xD000;
pub const WINDOWS: usize = 4;

/// A handle and one of its logical pages.
pub type PageId = (u16, u16);
pub type Mapping = [Option<PageId>; WINDOWS];

/// Shared until written, so that unused pages and snapshots cost nothing.
type Page = Arc<[u8; PAGE_SIZE]>;

#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct Handle {
    pages: Vec<Page>,
    pub name: [u8; 8],
    pub saved: Option<Mapping>,
}

impl Handle {
    pub fn page_count(&self) -> u16 {
        self.pages.len() as u16
    }
}

#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub struct Pages {
    /// Handle 0 is the operating system's.
    pub handles: Vec<Option<Handle>>,
    mapping: Mapping,
}

impl Default for Pages {
    fn default() -> Self {
        Self { handles: vec![Some(Handle::default())], mapping: Mapping::default() }
    }
}

impl Pages {
    pub fn open(&self) -> impl Iterator<Item = (u16, &Handle)> {
        (0..).zip(&self.handles).filter_map(|(number, handle)| Some((number, handle.as_ref()?)))
    }

    /// Each page's size, and how many share it.
    pub fn parts(&self) -> impl Iterator<Item = (usize, usize)> {
        let pages = self.open().flat_map(|(_, handle)| &handle.pages);
        pages.flat_map(|page| [(PAGE_SIZE, Arc::strong_count(page)), (size_of::<Page>(), 1)])
    }

    pub fn handle(&mut self, number: u16) -> Option<&mut Handle> {
        self.handles.get_mut(usize::from(number))?.as_mut()
    }

    pub fn mapping(&self) -> Mapping {
        self.mapping
    }

    /// Pages that no longer exist leave their windows unmapped.
    pub fn remap(&mut self, memory: &mut Memory, mapping: Mapping) {
        let changed: Vec<_> =
            (0..WINDOWS).filter(|&window| self.mapping[window] != mapping[window]).collect();
        // An unchanged window may hold the newest bytes of a page that is now mapped again.
        let is_wanted = |id: &Option<PageId>| changed.iter().any(|&window| mapping[window] == *id);
        for window in (0..WINDOWS)
            .filter(|window| changed.contains(window) || is_wanted(&self.mapping[*window]))
            .collect::<Vec<_>>()
        {
            self.store(memory, window);
        }
        for window in changed {
            self.mapping[window] = mapping[window].filter(|&id| self.page(id).is_some());
            self.load(memory, window);
        }
    }

    /// Runs `work` with every page's bytes up to date, and shows the result in the frame.
    pub fn while_unmapped<T>(
        &mut self,
        memory: &mut Memory,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mapping = self.mapping;
        self.remap(memory, Mapping::default());
        let result = work(self);
        self.remap(memory, mapping);
        result
    }

    pub fn resize(&mut self, memory: &mut Memory, number: u16, count: u16) {
        self.while_unmapped(memory, |pages| {
            pages
                .handle(number)
                .into_iter()
                .for_each(|handle| handle.pages.resize(count.into(), Arc::new([0; PAGE_SIZE])));
        });
    }

    /// A handle's byte, counting from its first page. Call this only while unmapped.
    pub fn byte(&mut self, handle: u16, offset: usize) -> Option<&mut u8> {
        let page = self.page((handle, (offset / PAGE_SIZE).try_into().ok()?))?;
        Some(&mut Arc::make_mut(page)[offset % PAGE_SIZE])
    }

    fn page(&mut self, (handle, page): PageId) -> Option<&mut Page> {
        self.handle(handle)?.pages.get_mut(usize::from(page))
    }

    fn store(&mut self, memory: &Memory, window: usize) {
        let bytes = &memory.bytes()[window_start(window)..][..PAGE_SIZE];
        if let Some(page) = self.mapping[window].and_then(|id| self.page(id))
            && **page != *bytes
        {
            Arc::make_mut(page).copy_from_slice(bytes);
        }
    }

    fn load(&mut self, memory: &mut Memory, window: usize) {
        if let Some(page) = self.mapping[window].and_then(|id| self.page(id)) {
            memory.write_linear(window_start(window), &page[..]);
        }
    }
}

pub fn window_segment(window: usize) -> u16 {
    FRAME_SEGMENT + (window * PAGE_SIZE / 16) as u16
}

fn window_start(window: usize) -> usize {
    usize::from(window_segment(window)) * 16
}
