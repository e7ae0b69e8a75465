//! A virtual display to click on and to read pixels from.

use std::{
    collections::HashSet,
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    sync::{Mutex, MutexGuard},
    thread,
    time::{Duration, Instant},
};

use tempfile::TempDir;

use crate::commands::skip;

const WIDTH: i32 = 1280;
const HEIGHT: i32 = 720;

pub type Pixel = [i32; 2];

/// A child process that is killed when the test ends, whether it passes or panics.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Screen {
    pub display: String,
    _server: Process,
    framebuffer: TempDir,
    /// Software rendering needs every core, so only one test has a screen at a time.
    _lock: MutexGuard<'static, ()>,
}

/// Polls until `probe` returns a value.
#[track_caller]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(90), "timed out waiting for {what}");
        thread::sleep(Duration::from_millis(50));
    }
}

/// Polls until a condition holds.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    wait_for(what, || condition().then_some(()));
}

impl Screen {
    /// Starts a display, but only with `GANAS_WINDOW_TESTS` set, since it needs Xvfb, xdotool and a software Vulkan driver.
    pub fn start() -> Option<Self> {
        static LOCK: Mutex<()> = Mutex::new(());
        if std::env::var_os("GANAS_WINDOW_TESTS").is_none() {
            skip("set GANAS_WINDOW_TESTS=1 to open real windows under Xvfb");
            return None;
        }
        let lock = LOCK.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let framebuffer = tempfile::tempdir().unwrap();
        let mut command = Command::new("Xvfb");
        command.args("-displayfd 1 -nocursor -noreset -nolisten tcp -screen 0 1280x720x24".split(' '));
        command.arg("-fbdir").arg(framebuffer.path());
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Process(command.spawn().expect("Xvfb"));

        // Xvfb prints the number of its display once it is ready.

        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Some(Self { display: format!(":{number}"), _server: server, framebuffer, _lock: lock })
    }

    /// Runs an `xdotool` command on this display, and returns whether it succeeded.
    pub fn xdotool(&self, line: &str) -> bool {
        let mut command = Command::new("xdotool");
        command.args(line.split(' ')).env("DISPLAY", &self.display);
        command.output().expect("xdotool").status.success()
    }

    /// The pixels, as blue, green, red and a spare byte. Xvfb keeps them at the end of an XWD file.
    pub fn pixels(&self) -> Vec<u8> {
        let mut file = fs::read(self.framebuffer.path().join("Xvfb_screen0")).unwrap();
        file.split_off(file.len() - (4 * WIDTH * HEIGHT) as usize)
    }

    /// The centres of the discs of exactly this colour that are at least 8 pixels across, from left to right.
    pub fn discs(&self, [red, green, blue]: [u8; 3]) -> Vec<Pixel> {
        let pixels = self.pixels();
        let matching = pixels.chunks(4).zip(0..).filter(|(pixel, _)| pixel[..3] == [blue, green, red]);
        let mut unvisited: HashSet<Pixel> =
            matching.map(|(_, index)| [index % WIDTH, index / WIDTH]).collect();

        let mut centres = Vec::new();
        while let Some(&start) = unvisited.iter().next() {
            let region = take_connected(&mut unvisited, start);
            let (left, right) = extent(&region, 0);
            let (top, bottom) = extent(&region, 1);
            if right - left >= 7 && bottom - top >= 7 && region.len() >= 50 {
                centres.push([(left + right) / 2, (top + bottom) / 2]);
            }
        }
        centres.sort_unstable();
        centres
    }
}

/// Removes and returns the pixels that a flood fill reaches from `start`.
fn take_connected(pixels: &mut HashSet<Pixel>, start: Pixel) -> Vec<Pixel> {
    let mut region = Vec::new();
    let mut to_visit = vec![start];
    while let Some([x, y]) = to_visit.pop() {
        if pixels.remove(&[x, y]) {
            region.push([x, y]);
            to_visit.extend([[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]]);
        }
    }
    region
}

/// The lowest and highest coordinate of a region on one axis.
fn extent(region: &[Pixel], axis: usize) -> (i32, i32) {
    let coordinates = region.iter().map(|pixel| pixel[axis]);
    (coordinates.clone().min().unwrap(), coordinates.max().unwrap())
}
