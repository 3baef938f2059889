//! Starts a process inside a job. The standard library could add it to one only after it has started,
//! and by then it may have children.

use std::collections::BTreeMap;
use std::ffi::{OsStr, c_void};
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, BorrowedHandle, FromRawHandle, OwnedHandle};
use std::{io, ptr};

use windows_sys::Win32::Foundation::{HANDLE, HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_UNICODE_ENVIRONMENT, CreateProcessW,
    DeleteProcThreadAttributeList, EXTENDED_STARTUPINFO_PRESENT, InitializeProcThreadAttributeList,
    PROC_THREAD_ATTRIBUTE_HANDLE_LIST, PROC_THREAD_ATTRIBUTE_JOB_LIST, PROCESS_INFORMATION,
    STARTF_USESTDHANDLES, STARTUPINFOEXW, UpdateProcThreadAttribute,
};

use super::{Descriptor, checked, words};
use crate::sys::Setup;

/// The process inherits the three streams, and no other handle.
pub(super) fn in_job(
    job: BorrowedHandle,
    setup: &Setup,
    arguments: &[String],
    streams: [Descriptor; 3],
) -> io::Result<OwnedHandle> {
    let mut line = wide(words::process_line(
        &[&setup.command[..], arguments].concat(),
    )?)?;
    let (directory, environment) = (
        wide(&setup.directory)?,
        environment_block(&setup.environment)?,
    );
    let [stdin, stdout, stderr] = streams.map(inheritable);
    let streams = [stdin?, stdout?, stderr?];
    let (handles, jobs) = (
        streams.each_ref().map(AsRawHandle::as_raw_handle),
        [job.as_raw_handle()],
    );
    let mut attributes = Attributes::new(&[
        (PROC_THREAD_ATTRIBUTE_HANDLE_LIST, &handles),
        (PROC_THREAD_ATTRIBUTE_JOB_LIST, &jobs),
    ])?;
    let mut startup = STARTUPINFOEXW {
        lpAttributeList: attributes.as_pointer(),
        ..Default::default()
    };
    let plain = &mut startup.StartupInfo;
    (plain.cb, plain.dwFlags) = (size_of::<STARTUPINFOEXW>() as u32, STARTF_USESTDHANDLES);
    [plain.hStdInput, plain.hStdOutput, plain.hStdError] = handles;
    // In a process group of its own, it does not get the console's Ctrl-C.
    let flags =
        CREATE_NEW_PROCESS_GROUP | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT;
    let mut started = PROCESS_INFORMATION::default();
    // SAFETY: every string ends in a zero, and all that is pointed to outlives the call. The two
    // handles that it returns have no other owner.
    unsafe {
        // A child inherits this mode. With it, a crash or a missing DLL opens no window.
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
        checked(CreateProcessW(
            ptr::null(),
            line.as_mut_ptr(),
            ptr::null(),
            ptr::null(),
            1,
            flags,
            environment.as_ptr().cast(),
            directory.as_ptr(),
            (&raw const startup).cast(),
            &mut started,
        ))?;
        drop(OwnedHandle::from_raw_handle(started.hThread));
        Ok(OwnedHandle::from_raw_handle(started.hProcess))
    }
}

/// UTF-16, with a zero at the end.
pub(super) fn wide(text: impl AsRef<OsStr>) -> io::Result<Vec<u16>> {
    let mut units = Vec::from_iter(text.as_ref().encode_wide());
    if units.contains(&0) {
        return Err(io::Error::other("an argument holds a zero byte"));
    }
    units.push(0);
    Ok(units)
}

/// Names are sorted and compared without case. Of two values for one name, the later counts.
fn environment_block(variables: &[(String, String)]) -> io::Result<Vec<u16>> {
    let entries = variables
        .iter()
        .map(|(name, value)| (name.to_uppercase(), format!("{name}={value}")));
    let entries = BTreeMap::from_iter(entries)
        .into_values()
        .chain([String::new()]);
    Ok(entries.map(wide).collect::<io::Result<Vec<_>>>()?.concat())
}

fn inheritable(handle: Descriptor) -> io::Result<OwnedHandle> {
    let copy = handle.try_clone_to_owned()?;
    // SAFETY: the handle is open.
    checked(unsafe {
        SetHandleInformation(
            copy.as_raw_handle(),
            HANDLE_FLAG_INHERIT,
            HANDLE_FLAG_INHERIT,
        )
    })?;
    Ok(copy)
}

/// A list of attributes for a new process. It points to their values, and does not copy them.
struct Attributes<'a> {
    list: Vec<usize>,
    values: std::marker::PhantomData<&'a [HANDLE]>,
}

impl<'a> Attributes<'a> {
    fn new(all: &[(u32, &'a [HANDLE])]) -> io::Result<Attributes<'a>> {
        let (count, mut size) = (all.len() as u32, 0);
        // SAFETY: the first call only gives the size, and fails by design. The list then has that size,
        // and the values outlive it.
        unsafe {
            InitializeProcThreadAttributeList(ptr::null_mut(), count, 0, &mut size);
            let mut list = vec![0usize; size.div_ceil(size_of::<usize>())];
            checked(InitializeProcThreadAttributeList(
                list.as_mut_ptr().cast(),
                count,
                0,
                &mut size,
            ))?;
            let mut attributes = Attributes {
                list,
                values: std::marker::PhantomData,
            };
            for &(name, value) in all {
                checked(UpdateProcThreadAttribute(
                    attributes.as_pointer(),
                    0,
                    name as usize,
                    value.as_ptr().cast(),
                    size_of_val(value),
                    ptr::null_mut(),
                    ptr::null(),
                ))?;
            }
            Ok(attributes)
        }
    }

    fn as_pointer(&mut self) -> *mut c_void {
        self.list.as_mut_ptr().cast()
    }
}

impl Drop for Attributes<'_> {
    fn drop(&mut self) {
        // SAFETY: the list was initialised.
        unsafe { DeleteProcThreadAttributeList(self.as_pointer()) };
    }
}
