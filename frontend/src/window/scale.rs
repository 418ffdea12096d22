//! Sharp scaling without a GPU: pixels stay flat blocks, blended only where two share a pixel of
//! the window. The GPU's renderer does the same.

use zztbox_devices::video::{Picture, Rgb};

const WHOLE: usize = 256;

/// The picture's pixel under one of the window's, and the share of the next one in it.
type Source = (usize, u32);

/// A part of the window, in its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Area {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

impl Area {
    /// The largest of this shape in the middle of the window.
    pub fn fitting(
        (wide, high): (usize, usize),
        (window_width, window_height): (usize, usize),
        is_whole: bool,
    ) -> Self {
        let times = (window_width / wide).min(window_height / high);
        let (width, height) = match is_whole && times > 0 {
            true => (wide * times, high * times),
            false => (
                window_width.min(window_height * wide / high).max(1),
                window_height.min(window_width * high / wide).max(1),
            ),
        };
        Self { left: (window_width - width) / 2, top: (window_height - height) / 2, width, height }
    }
}

/// The window's pixels are 0RGB.
pub fn scale(picture: &Picture, border: Rgb, area: Area, window: &mut [u32], window_width: usize) {
    let Area { left, top, width, height } = area;
    let columns = sources(picture.width, width);
    let widen = |row: &[Rgb]| -> Vec<u32> {
        columns.iter().map(|&source| sample(source, |x| pack(row[x]))).collect()
    };
    let rows: Vec<_> = picture.pixels.chunks(picture.width).map(widen).collect();
    if width * height != window.len() {
        window.fill(pack(border));
    }
    for (line, (y, share)) in
        window.chunks_mut(window_width).skip(top).zip(sources(picture.height, height))
    {
        let line = &mut line[left..][..width];
        match share {
            0 => line.copy_from_slice(&rows[y]),
            _ => (0..).zip(line).for_each(|(x, pixel)| *pixel = sample((y, share), |y| rows[y][x])),
        }
    }
}

fn sources(from: usize, to: usize) -> Vec<Source> {
    let source = |pixel: usize| {
        let first = pixel * from / to;
        let overlap = ((pixel + 1) * from).saturating_sub((first + 1) * to);
        (first, (overlap * WHOLE / from) as u32)
    };
    (0..to).map(source).collect()
}

fn sample((first, share): Source, pixel: impl Fn(usize) -> u32) -> u32 {
    if share == 0 {
        return pixel(first);
    }
    let (a, b) = (pixel(first), pixel(first + 1));
    let mix = |mask: u32| {
        (((a & mask) * (WHOLE as u32 - share) + (b & mask) * share) / WHOLE as u32) & mask
    };
    mix(0xFF00FF) | mix(0x00FF00)
}

fn pack([red, green, blue]: Rgb) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scaled(width: usize, height: usize) -> Vec<u32> {
        let picture = Picture { width: 2, height: 1, pixels: vec![[0, 0, 0], [200, 100, 50]] };
        let mut window = vec![u32::MAX; width * height];
        scale(
            &picture,
            [1, 2, 3],
            Area::fitting((2, 1), (width, height), false),
            &mut window,
            width,
        );
        window
    }

    #[test]
    fn a_whole_multiple_is_not_blended() {
        assert_eq!(scaled(4, 2), [0, 0, 0xC86432, 0xC86432].repeat(2));
    }

    #[test]
    fn only_a_shared_pixel_is_blended() {
        assert_eq!(scaled(5, 3)[..5], [0, 0, 0x643219, 0xC86432, 0xC86432]);
    }

    #[test]
    fn whole_numbers_leave_a_margin_unless_the_window_is_too_small() {
        let area = Area::fitting((640, 350), (1400, 800), true);
        assert_eq!(area, Area { left: 60, top: 50, width: 1280, height: 700 });
        assert_eq!(Area::fitting((640, 350), (320, 800), true).width, 320);
    }

    #[test]
    fn the_border_fills_the_rest() {
        assert_eq!(scaled(4, 1), [0x010203, 0, 0xC86432, 0x010203]);
        assert_eq!(scaled(1, 1).len(), 1);
    }
}
