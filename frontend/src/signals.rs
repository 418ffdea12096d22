//! Signals: being asked to end, so that there is time to tidy up, and going on after a stop.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;

/// Becomes true at the first such signal. A second ends the process at once.
pub fn catch() -> io::Result<Arc<AtomicBool>> {
    let is_ending = Arc::new(AtomicBool::new(false));
    for &signal in TERM_SIGNALS {
        flag::register_conditional_default(signal, is_ending.clone())?;
        flag::register(signal, is_ending.clone())?;
    }
    #[cfg(unix)]
    {
        flag::register(signal_hook::consts::SIGHUP, is_ending.clone())?;
        // A file past its size limit is then a failed write, and not the end of the game.
        flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    }
    Ok(is_ending)
}

#[cfg_attr(not(unix), expect(unused_variables))]
pub fn on_continuing(then: impl Fn() + Send + 'static) -> io::Result<()> {
    #[cfg(unix)]
    {
        let mut signals = signal_hook::iterator::Signals::new([signal_hook::consts::SIGCONT])?;
        std::thread::spawn(move || signals.forever().for_each(|_| then()));
    }
    Ok(())
}
