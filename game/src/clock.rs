//! Emulated time as people write it.

use std::time::Duration;

use zztbox_devices::Time;

/// Such as `1:02.35` or `1:00:00.00`.
pub fn show(time: Time) -> String {
    let hundredths = Duration::from(time).as_millis() / 10;
    let (minutes, seconds) =
        (hundredths / 6000, format!("{:02}.{:02}", hundredths / 100 % 60, hundredths % 100));
    if minutes < 60 {
        format!("{minutes}:{seconds}")
    } else {
        format!("{}:{:02}:{seconds}", minutes / 60, minutes % 60)
    }
}

pub fn seconds(time: Time) -> f64 {
    Duration::from(time).as_millis() as f64 / 1000.0
}

pub fn parse(text: &str) -> Result<Time, &'static str> {
    let text = text.trim().to_lowercase();
    let (text, unit) = text
        .strip_suffix("ms")
        .map_or((text.strip_suffix('s').unwrap_or(&text), 1.0), |text| (text, 0.001));
    let add = |sum: f64, part: &str| {
        Some(sum * 60.0 + part.trim().parse().ok().filter(|&part: &f64| part >= 0.0)?)
    };
    let seconds = text.splitn(3, ':').try_fold(0.0, add);
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds * unit).ok());
    duration.map(Time::from).ok_or("a time is like 90, 2.5s, 250ms, 1:30 or 1:00:00")
}

#[test]
fn what_is_shown_can_be_read() {
    for (text, shown) in
        [("90", "1:30.00"), ("2.5s", "0:02.50"), ("250ms", "0:00.25"), ("1:00:01.5", "1:00:01.50")]
    {
        assert_eq!(parse(text).map(|time| show(time + Time(1))), Ok(shown.into()));
    }
    assert!(["", "-1", "1:2:3:4", "nan", "3ss"].iter().all(|text| parse(text).is_err()));
}
