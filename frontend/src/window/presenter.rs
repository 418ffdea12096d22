//! Putting a screen in the window, with the GPU or without.

use std::num::NonZeroU32;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use pixels::{Pixels, ScalingMode, SurfaceTexture, wgpu};
use winit::dpi::PhysicalSize;
use winit::window::Window;
use zztbox_devices::video::{Picture, Rgb};

use super::scale::{Area, scale};
use crate::cli::Renderer;
use crate::session::Frame;

/// How much of a coloured border is always in view, in the picture's pixels.
const BORDER: usize = 8;

pub enum Presenter {
    Gpu { pixels: Box<Pixels<'static>>, surface_size: PhysicalSize<u32> },
    Software(softbuffer::Surface<Arc<Window>, Arc<Window>>),
}

impl Presenter {
    pub fn new(window: Arc<Window>, renderer: Renderer) -> Result<Self> {
        let surface_size = PhysicalSize::new(1, 1);
        let open_gpu = || {
            Pixels::new(
                1,
                1,
                SurfaceTexture::new(surface_size.width, surface_size.height, window.clone()),
            )
        };
        let pixels = match renderer {
            Renderer::Gpu => Some(open_gpu().context("the GPU cannot be used")?),
            // Looking for an adapter loads drivers that take more memory than all the rest.
            Renderer::Auto if cfg!(target_os = "linux") && !Path::new("/dev/dri").exists() => None,
            // An adapter that is itself software is far slower than scaling here.
            Renderer::Auto => open_gpu()
                .ok()
                .filter(|pixels| pixels.adapter().get_info().device_type != wgpu::DeviceType::Cpu),
            Renderer::Software => None,
        };
        if let Some(pixels) = pixels {
            return Ok(Self::Gpu { pixels: Box::new(pixels), surface_size });
        }
        let context = softbuffer::Context::new(window.clone()).map_err(drawing_error)?;
        Ok(Self::Software(softbuffer::Surface::new(&context, window).map_err(drawing_error)?))
    }

    /// Tells where the guest's screen is.
    pub fn draw(&mut self, window: &Window, frame: &Frame) -> Result<Area> {
        let size = window.inner_size();
        // A minimised window has no size.
        let (Some(width), Some(height)) =
            (NonZeroU32::new(size.width), NonZeroU32::new(size.height))
        else {
            return Ok(Area::default());
        };
        let (border, margin) = (frame.screen.border, margin(frame));
        let picture = framed(frame.picture(), border, margin);
        let room = (size.width as usize, size.height as usize);
        let area = Area::fitting(shape(frame), room, frame.scales_by_whole_numbers);
        let (across, down) =
            (margin * area.width / picture.width, margin * area.height / picture.height);
        match self {
            Self::Gpu { pixels, surface_size } => {
                if std::mem::replace(surface_size, size) != size {
                    pixels.resize_surface(size.width, size.height)?;
                }
                let is_whole = frame.scales_by_whole_numbers;
                pixels.set_scaling_mode(if is_whole {
                    ScalingMode::PixelPerfect
                } else {
                    ScalingMode::Fill
                });
                match frame.has_tall_pixels {
                    // The GPU's renderer keeps pixels square.
                    true => upload(pixels, &stretched(&picture, area), border)?,
                    false => upload(pixels, &picture, border)?,
                }
                window.pre_present_notify();
                pixels.render()?;
            }
            Self::Software(surface) => {
                surface.resize(width, height).map_err(drawing_error)?;
                let mut buffer = surface.buffer_mut().map_err(drawing_error)?;
                scale(&picture, border, area, &mut buffer, room.0);
                window.pre_present_notify();
                buffer.present().map_err(drawing_error)?;
            }
        }
        Ok(Area {
            left: area.left + across,
            top: area.top + down,
            width: area.width - 2 * across,
            height: area.height - 2 * down,
        })
    }
}

/// The size of what is shown, at a scale of one.
pub fn shape(frame: &Frame) -> (usize, usize) {
    let (width, height) = frame.screen.picture_size();
    let width = width + 2 * margin(frame);
    (width, if frame.has_tall_pixels { width * 3 / 4 } else { height + 2 * margin(frame) })
}

/// A black border would only make the picture smaller.
fn margin(frame: &Frame) -> usize {
    if frame.screen.border == [0; 3] { 0 } else { BORDER }
}

fn stretched(picture: &Picture, Area { width, height, .. }: Area) -> Picture {
    let mut pixels = vec![0; width * height];
    scale(picture, [0; 3], Area { left: 0, top: 0, width, height }, &mut pixels, width);
    let pixels = pixels.into_iter().map(u32::to_be_bytes).map(|[_, rgb @ ..]| rgb).collect();
    Picture { width, height, pixels }
}

fn upload(pixels: &mut Pixels, picture: &Picture, border: Rgb) -> Result<()> {
    let (width, height) = (picture.width as u32, picture.height as u32);
    if (pixels.texture().width(), pixels.texture().height()) != (width, height) {
        pixels.resize_buffer(width, height)?;
    }
    for (to, &[red, green, blue]) in
        pixels.frame_mut().as_chunks_mut().0.iter_mut().zip(&picture.pixels)
    {
        *to = [red, green, blue, 0xFF];
    }
    // The clear colour is linear, where the texture is sRGB.
    let linear = |level: f64| {
        if level <= 0.04045 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) }
    };
    let [r, g, b] = border.map(|level| linear(f64::from(level) / 255.0));
    pixels.clear_color(wgpu::Color { r, g, b, a: 1.0 });
    Ok(())
}

fn framed(picture: Picture, border: Rgb, margin: usize) -> Picture {
    if margin == 0 {
        return picture;
    }
    let (width, height) = (picture.width + 2 * margin, picture.height + 2 * margin);
    let mut pixels = vec![border; width * height];
    for (to, from) in
        pixels.chunks_mut(width).skip(margin).zip(picture.pixels.chunks(picture.width))
    {
        to[margin..][..from.len()].copy_from_slice(from);
    }
    Picture { width, height, pixels }
}

/// softbuffer's errors cannot cross threads, as anyhow's must.
fn drawing_error(error: softbuffer::SoftBufferError) -> anyhow::Error {
    anyhow!("the window cannot be drawn: {error}")
}
