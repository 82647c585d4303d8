//! Draws refs on a picture. The page is not involved.

use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoTextStyle, ascii::FONT_7X13_BOLD};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{PrimitiveStyle, Rectangle};
use embedded_graphics::text::{Baseline, Text};

use super::image::Image;
use crate::snapshot::Labelled;

/// Neighbours differ in colour, which ties each tag to its box.
const COLOURS: [Rgb888; 4] =
    [Rgb888::new(200, 0, 40), Rgb888::new(0, 80, 200), Rgb888::new(0, 120, 50), Rgb888::new(140, 40, 180)];
const PADDING: u32 = 2;

/// Boxes and tags the controls that are in the picture, and returns those.
pub fn draw(image: &mut Image, controls: impl Iterator<Item = Labelled>) -> Vec<Labelled> {
    let whole = image.bounding_box();
    let with_box = |control: Labelled| {
        let bounds = control.bounds;
        let outline = Rectangle::new(
            Point::new(bounds.x as i32, bounds.y as i32),
            Size::new(bounds.width as u32, bounds.height as u32),
        );
        let outline = outline.intersection(&whole);
        (!outline.is_zero_sized()).then_some((control, outline))
    };
    let (controls, outlines): (Vec<_>, Vec<_>) = controls.filter_map(with_box).unzip();
    for (outline, colour) in outlines.iter().zip(COLOURS.into_iter().cycle()) {
        let Ok(()) = outline.into_styled(PrimitiveStyle::with_stroke(colour, 1)).draw(image);
    }
    let mut tags = Vec::new();
    for ((control, outline), colour) in controls.iter().zip(&outlines).zip(COLOURS.into_iter().cycle()) {
        let short_ref = control.ref_id.rsplit(':').next().unwrap_or_default();
        let glyph = FONT_7X13_BOLD.character_size;
        let size = Size::new(glyph.width * short_ref.len() as u32 + 2 * PADDING, glyph.height);
        let tag = place_tag(size, outline, &whole, &tags, &outlines);
        let Ok(()) = tag.into_styled(PrimitiveStyle::with_fill(colour)).draw(image);
        let (corner, style) = (
            tag.top_left + Point::new(PADDING as i32, 0),
            MonoTextStyle::new(&FONT_7X13_BOLD, Rgb888::WHITE),
        );
        let Ok(_) = Text::with_baseline(short_ref, corner, style, Baseline::Top).draw(image);
        tags.push(tag);
    }
    controls
}

/// The spot beside a box that is inside the picture and hides the least of other tags, then of controls.
fn place_tag(
    size: Size,
    outline: &Rectangle,
    whole: &Rectangle,
    tags: &[Rectangle],
    outlines: &[Rectangle],
) -> Rectangle {
    let (width, height) = (size.width as i32, size.height as i32);
    let offsets =
        [(0, -height), (-width, 0), (outline.size.width as i32, 0), (0, outline.size.height as i32), (0, 0)];
    let shared = |a: &Rectangle, b: &Rectangle| a.intersection(b).size.width * a.intersection(b).size.height;
    let hidden =
        |tag: &Rectangle, others: &[Rectangle]| others.iter().map(|other| shared(tag, other)).sum::<u32>();
    offsets
        .map(|offset| Rectangle::new(outline.top_left + Point::from(offset), size))
        .into_iter()
        .min_by_key(|tag| {
            (size.width * size.height - shared(tag, whole), hidden(tag, tags), hidden(tag, outlines))
        })
        .unwrap_or(*outline)
}

impl OriginDimensions for Image {
    fn size(&self) -> Size {
        Size::new(self.width, self.height)
    }
}

impl DrawTarget for Image {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        let whole = self.bounding_box();
        for Pixel(at, colour) in pixels.into_iter().filter(|pixel| whole.contains(pixel.0)) {
            self.pixels[at.y as usize * self.width as usize + at.x as usize] =
                [colour.r(), colour.g(), colour.b()].into();
        }
        Ok(())
    }
}
