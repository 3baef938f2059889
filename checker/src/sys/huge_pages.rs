//! The system's allocator, asking for huge pages under large arrays.

use std::alloc::{GlobalAlloc, Layout, System};

/// A global allocator for programs that fill arrays of many megabytes once. Page faults are most of
/// that cost, and many distributions give huge pages only on request. Small allocations do not
/// change, so the launcher stays small.
pub struct HugePages;

#[cfg(not(target_os = "linux"))]
fn advised(block: *mut u8, _size: usize) -> *mut u8 {
    block
}

#[cfg(target_os = "linux")]
fn advised(block: *mut u8, size: usize) -> *mut u8 {
    const HUGE_PAGE: usize = 2 << 20;
    if size >= HUGE_PAGE && !block.is_null() {
        // The advice covers the whole mapping. Advice on a part would split it, and then `realloc`
        // would have to copy.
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
