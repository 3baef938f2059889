//! The functions that a program built with `-fsanitize-coverage=trace-pc,trace-cmp` calls. They count
//! how often each block runs, and how close each comparison comes to equal. At exit, the counts go to
//! standard error in the form that `trace.rs` reads.
//!
//! build.rs compiles this to an object file, for x86-64. As in the shim, nothing may panic.

#![no_std]
#![no_builtins]

use core::arch::{asm, global_asm};

const MOST_SITES: usize = 4095;
const SLOTS: usize = 16 << 10;
const COMPARISON: u32 = 1 << 31;

#[repr(C)]
struct Record {
    site: u32,
    count: u32,
    equal: u32,
    _padding: u32,
    left: i64,
    right: i64,
}

/// All zeros at first.
struct Table {
    used: usize,
    /// A hash table of places in `records`, plus one.
    slots: [u16; SLOTS],
    records: [Record; MOST_SITES + 1],
}

static mut TABLE: Table = unsafe { core::mem::zeroed() };

// Each entry passes on its return address, which names the site.
global_asm!(
    ".macro entry name",
    ".globl __sanitizer_cov_trace_\\name",
    "__sanitizer_cov_trace_\\name:",
    ".endm",
    ".macro comparison size",
    "entry cmp\\size",
    "entry const_cmp\\size",
    "mov edx, [rsp]",
    ".endm",
    "entry pc",
    "mov edi, [rsp]",
    "jmp {block}",
    "comparison 1",
    "movzx edi, dil",
    "movzx esi, sil",
    "jmp {compare}",
    "comparison 2",
    "movsx rdi, di",
    "movsx rsi, si",
    "jmp {compare}",
    "comparison 4",
    "movsxd rdi, edi",
    "movsxd rsi, esi",
    "jmp {compare}",
    "comparison 8",
    "jmp {compare}",
    "entry cmpf",
    "entry cmpd",
    "entry switch",
    "ret",
    block = sym block,
    compare = sym compare,
);

/// Counts one visit. None if the table is full.
#[inline(always)]
fn visit(site: u32) -> Option<&'static mut Record> {
    // SAFETY: threads may lose counts to each other, but every index is checked.
    let table = unsafe { &mut *&raw mut TABLE };
    let mut slot = (site.wrapping_mul(0x9E37_79B9) >> 18) as usize;
    let place = loop {
        let held = table.slots.get_mut(slot % SLOTS)?;
        if *held == 0 {
            let place = Some(table.used).filter(|&used| used < MOST_SITES)?;
            table.records.get_mut(place)?.site = site;
            (table.used, *held) = (place + 1, place as u16 + 1);
            break place;
        } else if table.records.get(*held as usize - 1)?.site == site {
            break *held as usize - 1;
        }
        slot += 1;
    };
    let record = table.records.get_mut(place)?;
    record.count = record.count.saturating_add(1);
    Some(record)
}

extern "C" fn block(site: u32) {
    visit(site);
}

extern "C" fn compare(left: i64, right: i64, site: u32) {
    let Some(record) = visit(site | COMPARISON) else {
        return;
    };
    let closest = record.left.abs_diff(record.right);
    if left == right {
        record.equal = record.equal.saturating_add(1);
    } else if closest == 0 || left.abs_diff(right) < closest {
        (record.left, record.right) = (left, right);
    }
}

#[used]
#[unsafe(link_section = ".fini_array")]
static AT_EXIT: extern "C" fn() = report;

extern "C" fn report() {
    const WRITE: usize = 1;
    // SAFETY: as in `visit`. The call only reads the records.
    unsafe {
        let table = &mut *&raw mut TABLE;
        let used = table.used;
        let Some(last) = table.records.get_mut(used) else {
            return;
        };
        (last.count, last.right) = (used as u32, i64::from_le_bytes(*b"hw-trace"));
        asm!("syscall", inlateout("rax") WRITE => _, in("rdi") 2, in("rsi") table.records.as_ptr(),
            in("rdx") (used + 1) * size_of::<Record>(), lateout("rcx") _, lateout("r11") _);
    }
}
