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

/// Ends with the test, however that ends.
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
    /// Software rendering needs all the cores there are.
    _turn: MutexGuard<'static, ()>,
}

#[track_caller]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(90), "waited in vain for {what}");
        thread::sleep(Duration::from_millis(50));
    }
}

impl Screen {
    /// Only with `GANAS_WINDOW_TESTS` set, since it needs Xvfb, xdotool and a software Vulkan driver.
    pub fn start() -> Option<Self> {
        static TURN: Mutex<()> = Mutex::new(());
        if std::env::var_os("GANAS_WINDOW_TESTS").is_none() {
            skip("set GANAS_WINDOW_TESTS=1 to open real windows under Xvfb");
            return None;
        }
        let turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let framebuffer = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nocursor",
            "-noreset",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            "1280x720x24",
            "-fbdir",
        ]);
        let mut server = Process(
            server
                .arg(framebuffer.path())
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("Xvfb"),
        );
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Some(Self { display: format!(":{number}"), _server: server, framebuffer, _turn: turn })
    }

    pub fn xdotool(&self, line: &str) -> bool {
        let mut command = Command::new("xdotool");
        command
            .args(line.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .expect("xdotool")
            .status
            .success()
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
        let mut left: HashSet<Pixel> = matching.map(|(_, index)| [index % WIDTH, index / WIDTH]).collect();
        let mut discs = Vec::new();
        while let Some(&seed) = left.iter().next() {
            let mut blob = Vec::from_iter(left.take(&seed));
            let mut next = 0;
            while let Some(&[x, y]) = blob.get(next) {
                blob.extend(
                    [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]]
                        .iter()
                        .filter_map(|side| left.take(side)),
                );
                next += 1;
            }
            let [xs, ys] = [0, 1].map(|axis| {
                (blob.iter().map(|at| at[axis]).min().unwrap(), blob.iter().map(|at| at[axis]).max().unwrap())
            });
            if (xs.1 - xs.0).min(ys.1 - ys.0) >= 7 && blob.len() >= 50 {
                discs.push([(xs.0 + xs.1) / 2, (ys.0 + ys.1) / 2]);
            }
        }
        discs.sort_unstable();
        discs
    }
}
