//! The seccomp filter of a worker. The sandbox's filter still applies to what this one allows.

use core::arch::asm;
use core::mem::MaybeUninit;

use super::list::List;
use super::numbers::*;
use super::succeeds;
use crate::kernel::*;

/// A `sock_filter`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Instruction(u16, u8, u8, u32);

const LOAD: u16 = 0x20;
const JUMP_IF_EQUAL: u16 = 0x15;
const RETURN: u16 = 0x06;
const ALLOW: Instruction = Instruction(RETURN, 0, 0, 0x7FFF_0000);
const TRAP: Instruction = Instruction(RETURN, 0, 0, 0x0003_0000);
const KILL: Instruction = Instruction(RETURN, 0, 0, 0x8000_0000);

/// From now on, the program's calls raise SIGSYS unless they are harmless.
pub(super) unsafe fn install() -> Option<()> {
    const PR_SET_NO_NEW_PRIVS: usize = 38;
    const SET_MODE_FILTER: usize = 1;
    const SPEC_ALLOW: usize = 4;
    const AUDIT_ARCH: u32 = 0xC000_003E;
    /// Offsets in `seccomp_data`.
    const NUMBER: u32 = 0;
    const ARCHITECTURE: u32 = 4;
    const CALLER: u32 = 8;
    static mut PROGRAM: MaybeUninit<List<Instruction, 80>> = MaybeUninit::zeroed();
    unsafe {
        let gate: usize;
        asm!("lea {}, [rip + __hackwood_after_gate]", out(reg) gate, options(pure, nomem));
        let program = &mut *(&raw mut PROGRAM).cast::<List<Instruction, 80>>();
        program.push(Instruction(LOAD, 0, 0, ARCHITECTURE))?;
        program.push(Instruction(JUMP_IF_EQUAL, 1, 0, AUDIT_ARCH))?;
        program.push(KILL)?;
        // The numbers come first, so that the kernel can cache the answer for these.
        program.push(Instruction(LOAD, 0, 0, NUMBER))?;
        for &number in HARMLESS {
            program.push(Instruction(JUMP_IF_EQUAL, 0, 1, number))?;
            program.push(ALLOW)?;
        }
        program.push(Instruction(LOAD, 0, 0, CALLER))?;
        program.push(Instruction(JUMP_IF_EQUAL, 0, 3, gate as u32))?;
        program.push(Instruction(LOAD, 0, 0, CALLER + 4))?;
        program.push(Instruction(JUMP_IF_EQUAL, 0, 1, (gate >> 32) as u32))?;
        program.push(ALLOW)?;
        program.push(TRAP)?;
        let header = [program.items().len(), program.items().as_ptr() as usize];
        succeeds(syscall!(PRCTL, PR_SET_NO_NEW_PRIVS, 1))?;
        succeeds(syscall!(
            SECCOMP,
            SET_MODE_FILTER,
            SPEC_ALLOW,
            &raw const header
        ))
        .map(drop)
    }
}
