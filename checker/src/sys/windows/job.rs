//! A run as a Job Object: all its processes are counted together, and end together.

use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, HandleOrNull, OwnedHandle};
use std::time::{Duration, Instant};
use std::{ptr, thread};

use windows_sys::Win32::System::JobObjects::{
    CreateJobObjectW, JOB_OBJECT_LIMIT_ACTIVE_PROCESS, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    GetExitCodeProcess, GetProcessId, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION,
    PROCESS_VM_READ, WaitForSingleObject,
};

use super::{Descriptor, Handle, checked, exits, spawn};
use crate::ByteSize;
use crate::sys::fresh::Starter;
use crate::sys::{Finished, Setup, Usage};

/// The harness stops a run that has far fewer. This is only a backstop.
const MOST_PROCESSES: usize = 256;
/// CPU time grows in steps of 16 ms. A run counts as busy for this long after a step.
const RECENT: Duration = Duration::from_millis(100);
/// How long to wait for killed processes to let go of their files.
const LONGEST_END: Duration = Duration::from_secs(5);

pub(super) struct Jobs {
    setup: Setup,
    /// None before the first run.
    run: Option<Job>,
}

struct Job {
    job: OwnedHandle,
    /// The first process.
    process: OwnedHandle,
    /// The most CPU time that was seen, and when it last grew.
    cpu: Duration,
    worked: Instant,
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for all.
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_PROCESSES],
}

impl Jobs {
    pub(super) fn new(setup: &Setup) -> Jobs {
        Jobs {
            setup: setup.clone(),
            run: None,
        }
    }
}

impl Starter for Jobs {
    fn start(&mut self, arguments: &[String], streams: [Descriptor; 3]) -> io::Result<()> {
        let job = new_job()?;
        let process = spawn::in_job(job.as_handle(), &self.setup, arguments, streams)?;
        self.run = Some(Job {
            job,
            process,
            cpu: Duration::ZERO,
            worked: Instant::now(),
        });
        Ok(())
    }

    fn handle(&self) -> Handle<'_> {
        self.run.as_ref().map_or(Handle::Ready, |run| {
            Handle::Process(run.process.as_handle())
        })
    }

    fn receive(&mut self) -> io::Result<Option<Finished>> {
        let Some(run) = &mut self.run else {
            return Ok(None);
        };
        let mut code = 0;
        // SAFETY: the handle is open, and the call writes one number.
        checked(unsafe { GetExitCodeProcess(run.process.as_raw_handle(), &mut code) })?;
        let exit = exits::exit_of(code);
        if let Some(fault) = exits::loader_fault(exit) {
            return Err(io::Error::other(fault));
        }
        // The job's time is that of all its processes, so those that are left need not be measured again.
        let usage = run.measure();
        run.end();
        Ok(Some(Finished {
            exit,
            cpu: usage.cpu,
            memory: usage.memory,
            left_processes: false,
            abandoned: false,
        }))
    }

    fn measure(&mut self) -> Usage {
        self.run.as_mut().map_or_else(Usage::default, Job::measure)
    }

    fn end(&mut self) {
        self.run.iter().for_each(Job::end);
    }
}

impl Drop for Jobs {
    fn drop(&mut self) {
        self.end();
    }
}

/// The job has no limit on memory. That would count what is reserved, where judges count what is used.
fn new_job() -> io::Result<OwnedHandle> {
    // SAFETY: the call takes no pointer, and its handle has no other owner.
    let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
    let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.ActiveProcessLimit = MOST_PROCESSES as u32;
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
        | JOB_OBJECT_LIMIT_ACTIVE_PROCESS;
    // SAFETY: the class is that of the structure, whose size is given.
    checked(unsafe {
        SetInformationJobObject(
            job.as_raw_handle(),
            JobObjectExtendedLimitInformation,
            (&raw const limits).cast(),
            size_of_val(&limits) as u32,
        )
    })?;
    Ok(job)
}

impl Job {
    /// # Safety
    /// `T` must be the structure of this class. It stays as it is if the call fails.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, mut answer: T) -> T {
        // SAFETY: as the caller promises.
        unsafe {
            QueryInformationJobObject(
                self.job.as_raw_handle(),
                class,
                (&raw mut answer).cast(),
                size_of::<T>() as u32,
                ptr::null_mut(),
            )
        };
        answer
    }

    /// The ids of its processes, but for the first.
    fn others(&self) -> Vec<u32> {
        let empty = Members {
            assigned: 0,
            listed: 0,
            ids: [0; _],
        };
        // SAFETY: the structure is that of the class, and the handle is open.
        let (members, first) = unsafe {
            (
                self.query(JobObjectBasicProcessIdList, empty),
                GetProcessId(self.process.as_raw_handle()),
            )
        };
        let ids = members.ids.into_iter().take(members.listed as usize);
        ids.map(|id| id as u32).filter(|&id| id != first).collect()
    }

    /// Memory is the highest peak of any one process.
    fn measure(&mut self) -> Usage {
        let others = Vec::from_iter(self.others().into_iter().filter_map(open));
        let memory = others
            .iter()
            .chain([&self.process])
            .map(peak_memory)
            .max()
            .unwrap_or_default();
        // SAFETY: the structure is that of the class.
        let all = unsafe {
            self.query(
                JobObjectBasicAccountingInformation,
                JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default(),
            )
        };
        // This includes the processes that have ended. It is in units of 100 ns.
        let cpu = Duration::from_micros((all.TotalUserTime + all.TotalKernelTime) as u64 / 10);
        if cpu > self.cpu {
            (self.cpu, self.worked) = (cpu, Instant::now());
        }
        Usage {
            cpu: self.cpu,
            busy: self.worked.elapsed() < RECENT,
            memory,
            processes: others.len() + 1,
            ..Usage::default()
        }
    }

    fn end(&self) {
        let started = Instant::now();
        // SAFETY: both handles are open.
        unsafe {
            TerminateJobObject(self.job.as_raw_handle(), 1);
            WaitForSingleObject(self.process.as_raw_handle(), LONGEST_END.as_millis() as u32);
        }
        while !self.others().is_empty() && started.elapsed() < LONGEST_END {
            thread::sleep(Duration::from_millis(1));
        }
    }
}

fn open(id: u32) -> Option<OwnedHandle> {
    let rights = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ;
    // SAFETY: the call takes only numbers, and its handle has no other owner.
    unsafe { HandleOrNull::from_raw_handle(OpenProcess(rights, 0, id)) }
        .try_into()
        .ok()
}

fn peak_memory(process: &OwnedHandle) -> ByteSize {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the call is told the size. On failure the counters stay zero.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    ByteSize(counters.PeakWorkingSetSize as u64)
}
