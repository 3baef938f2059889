//! The system's allocator, asking for huge pages under large arrays.

use std::alloc::{GlobalAlloc, Layout, System};

const HUGE_PAGE: usize = 2 << 20;

/// A global allocator for programs that fill arrays of many megabytes once. Page faults are most of
/// the cost of that, and many distributions give huge pages only to those who ask. Small
/// allocations are untouched, so the launcher stays as small as it must be.
pub struct HugePages;

fn advised(block: *mut u8, size: usize) -> *mut u8 {
    if size >= HUGE_PAGE && !block.is_null() {
        // Advice on a part would split the mapping, and `realloc` could no longer move it for free.
        let before = block.addr() % rustix::param::page_size();
        // SAFETY: this advice changes no content, and a refusal only costs time.
        unsafe {
            libc::madvise(
                block.wrapping_sub(before).cast(),
                size + before,
                libc::MADV_HUGEPAGE,
            )
        };
    }
    block
}

// SAFETY: every call goes to `System` with the caller's own guarantees, and its result comes back.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        advised(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
